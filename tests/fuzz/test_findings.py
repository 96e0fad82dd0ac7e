"""Inputs that once broke a parser, and a quick seeded run of each fuzz target."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch.contract.text import MOST_EXPANSION
from adaptive_fetch.endpoints.rendering.rst import to_markdown
from adaptive_fetch.extraction.documents.commonmark import to_html
from adaptive_fetch.extraction.documents.feeds import parse_feed
from fuzz.seeds import SEEDS
from fuzz.targets import TARGETS, URL

FINDINGS = [
    ("url", b"https://u:p@example.com/\xff"),
    ("headers", b"a=\x00; Path=/"),
    (
        "endpoint",
        b'https://openlibrary.org/works/OL1W\0{"type":{"key":"/type/redirect"},"location":%b}'
        % (b"[" * 50_000 + b"]" * 50_000),
    ),
    ("endpoint", b"https://example.com/t/a/1/" + b"1" * 5000),
    ("endpoint", b"https://news.ycombinator.com/item?id=" + b"1" * 5000),
    ("body", b"\x05<rss><channel><title>&amp;#%b;</title></channel></rss>" % (b"1" * 5000)),
    ("captions", b"00:01.0 --> 00:02.0\n&#" + b"1" * 5000),
    ("body", b"\0<p>a<br><b>m\x1fb"),
    ("saved", b"[" * 100_000),
    ("html", b'<p>So <mjx-container><mjx-math data-mml-node="a <b"><mjx-mi>'),
    ("html", b"<html id=afph0><div id=af0 style=display:none>late</div>"),
    ("headers", b"." * 250_000),  # Took minutes.
    (
        "pdf",  # A part of a line is placed at infinity.
        b"10 Tf 1 0 0 1 72 612 Tm(x;)Tj(.)Tj 1 0 0 1 72 624 Tm(e)Tj 1 0 0 1 72 612 Tm(o)Tj"
        b" 11)1111111111111111111111111111111111111500 Tm(;)Tj",
    ),
]


@pytest.mark.parametrize(("target", "data"), FINDINGS, ids=lambda value: ascii(value)[:30])
def test_a_finding(target, data):
    TARGETS[target](data)


@pytest.mark.parametrize("target", TARGETS)
@given(data=st.binary())
def test_arbitrary_bytes(target, data):
    TARGETS[target](data)


@pytest.mark.parametrize("target", TARGETS)
def test_the_seeds(target):
    for seed in SEEDS[target]:
        TARGETS[target](seed)


@pytest.mark.parametrize("opening", ["> " * 150, "- " * 60], ids=["quotes", "lists"])
def test_markdown_that_nests_too_deep_keeps_its_text(opening):
    html = to_html(f"{opening}Deep\n\nAfter")
    assert "Deep" in html and "After" in html


def test_a_link_definition_is_not_filled_in_without_end():
    text = f"[a]: /{'b' * 10_000}\n\n" + "[a] " * 1000
    html = to_html(text)
    assert 90_000 < len(html) < 110_000
    assert html.count(">a</a>") + html.count("[a]") == 1000


def test_a_substitution_is_not_filled_in_without_end():
    text = f".. |a| replace:: {'b' * 100_000}\n\n" + "|a| " * 1000
    assert MOST_EXPANSION * 0.9 < len(to_markdown(text)) < MOST_EXPANSION * 1.1


def test_a_feed_does_not_copy_a_huge_author_or_base_into_each_entry():
    huge, item = "a" * 5000, "<item><link>b</link></item>"
    text = f'<rss xml:base="/{huge}/"><channel><author>{huge}</author>{item}</channel></rss>'
    [entry] = parse_feed(text, url=URL).entries
    assert (entry.author, entry.link) == ("", "")
