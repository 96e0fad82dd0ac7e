"""However styles, roles and boxes of code are nested, each word comes out once or more."""

import itertools
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from adaptive_fetch.extraction.html import convert

OPENINGS = [
    *(f"<div role={role}>" for role in ("table", "row", "cell", "columnheader", "heading")),
    *(f"<div class={name}>" for name in ("cm-content", "code", "line", "fragment", "mermaid")),
    *(
        f"<{tag}>"
        for tag in ("div", "p", "code", "pre", "span", "li", "h2", "q", "sub", "blockquote")
    ),
    "<span role=cell>",
    "<span class=line-through>",
    '<b style="font-weight:normal">',
    '<div style="white-space:pre-wrap">',
    '<div style="white-space:pre;font-family:monospace">',
    "<ol type=a reversed>",
    "<table><tr><td>",
]


def element(opening, children):
    return f"{opening}{''.join(children)}</{re.match(r'<([a-z0-9]+)', opening)[1]}>"


TREES = st.recursive(
    st.sampled_from([" WORD ", "\nWORD\n", "<br>", "\n", "<svg></svg>"]),
    lambda inner: st.builds(element, st.sampled_from(OPENINGS), st.lists(inner, max_size=4)),
    max_leaves=25,
)


@settings(max_examples=300)
@given(TREES, st.sampled_from(["markdown", "text"]))
def test_no_word_is_lost(tree, format):
    numbers = itertools.count()
    html = re.sub("WORD", lambda _: f"w{next(numbers)}w", tree)
    found = re.findall(r"w\d+w", convert(html, format=format))
    assert set(found) == set(re.findall(r"w\d+w", html))
