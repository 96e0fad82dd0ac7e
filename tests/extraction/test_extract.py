"""The public function: its options, and input that is no proper page."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch import extract
from adaptive_fetch.contract.text import printable
from adaptive_fetch.extraction.html import read_html
from support.pages import PARAGRAPHS, article

PAGE = "<nav><a href=/>Home</a></nav><div class=a>One <div class=a>two</div></div><i>x</i><i>y</i>"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "html"}, "'markdown' or 'text'"),
        ({"whole_page": "yes"}, "True or False"),
        ({"selector": "p >"}, "CSS selector"),
        ({"selector": ""}, "CSS selector"),
        ({"selector": "p", "whole_page": True}, "contradict"),
    ],
)
def test_a_wrong_option_names_what_is_allowed(options, message):
    with pytest.raises(ValueError, match=message):
        extract(PAGE, **options)


def test_html_must_be_bytes_or_text():
    with pytest.raises(TypeError, match="bytes or str"):
        extract(None)


def test_whole_page_keeps_the_navigation():
    assert extract(PAGE, format="text", whole_page=True).content == "Home\n\nOne\n\ntwo\n\nxy"


def test_a_selector_gives_each_match_once_and_whole():
    page = read_html(PAGE, format="text", selector=".a, i")
    assert (page.content, page.selector_matched) == ("One\n\ntwo\n\nx\n\ny", True)
    assert read_html(PAGE, selector="table").selector_matched is False
    assert read_html(PAGE).selector_matched is None


def test_a_selector_keeps_the_form_of_code_and_rows():
    assert extract("<pre><code>a\n  b</code></pre>", selector="code").content == "```\na\n  b\n```"
    assert extract("<table><tr><td>a<td>b</table>", selector="tr").content.split() == ["a", "b"]


def test_a_selector_does_not_reach_into_what_is_hidden():
    assert extract("<div hidden><p>Unseen</p></div><p>Seen</p>", selector="p").content == "Seen"


def test_numpy_is_loaded_only_to_choose_content():
    script = """
import sys
from adaptive_fetch import extract
extract("<p>a", whole_page=True), extract("<p>a", selector="p")
assert "numpy" not in sys.modules
extract("<p>a")
assert "numpy" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_confidence_is_high_for_a_plain_article():
    assert read_html(article()).confidence > 0.9


TAGS = """p div a b i code pre table tr td th ul ol li blockquote h1 figure figcaption math mfrac
    sup nav span br hr img"""
ATTRIBUTES = [
    "",
    " hidden",
    " class=katex",
    " class=linenos",
    " colspan=9 rowspan=0",
    " href=#a id=a",
    " src=a",
    " start=²",
]
SOUP = st.lists(
    st.builds("<{}{}>".format, st.sampled_from(TAGS.split()), st.sampled_from(ATTRIBUTES))
    | st.sampled_from(TAGS.split()).map("</{}>".format)
    | st.text(max_size=5),
    max_size=40,
).map("".join)


@given(
    st.binary() | SOUP,
    st.sampled_from([None, "https://example.com/", "not a url"]),
    st.sampled_from(["markdown", "text"]),
    st.sampled_from([{}, {"whole_page": True}, {"selector": "td, li, b"}]),
)
def test_any_input_gives_a_result(html, url, format, options):
    page = read_html(html, url=url, format=format, **options)
    assert printable(page.content) == page.content
    assert 0 <= page.confidence <= 1


@pytest.mark.parametrize(
    "tag", ["<div>", "<blockquote>", "<ul><li>", "<b>", "<table><tr><td>", "<nav>", "<math>"]
)
def test_deep_nesting_loses_no_text(tag):
    content = extract(tag * 10_000 + PARAGRAPHS[0]).content
    assert PARAGRAPHS[0] in content
    assert len(content) < 500


def test_more_blocks_than_the_model_takes_at_once_lose_no_text():
    lines = [f"Entry {number} was ground and weighed." for number in range(20_000)]
    assert extract("<p>".join(["", *lines])).content == "\n\n".join(lines)


def test_one_long_link_around_many_blocks_does_not_blow_up_the_output():
    page = f'<a href="/{"a" * 8000}">' + "<p>x</p>" * 10_000
    content = extract(page, whole_page=True).content
    assert content.count("x") == 10_000
    assert len(content) < 21_000_000


def test_a_long_base_under_many_images_does_not_blow_up_the_output():
    page = f'<base href="/{"a" * 8000}/">' + "<p>word <img src=b alt=c>" * 8000
    content = extract(page, "https://example.com/", whole_page=True).content
    assert content.count("word") == 8000
    assert len(content) < 21_000_000


@pytest.mark.parametrize("format", ["markdown", "text"])
@pytest.mark.parametrize("control", "\v\x1c\x1d\x1e\x1f\x85")
def test_a_control_that_counts_as_white_space_is_not_written(control, format):
    content = extract(f"<p>a<br><b>m{control}b", format=format).content
    assert "m b" in content


def test_huge_spans_do_not_blow_up_a_table():
    cells = "".join(f"<tr><td colspan={n * 99999} rowspan=99999>a{n}<td>b" for n in range(1, 2000))
    content = extract(f"<table><tr><th>x<th>y{cells}</table>", whole_page=True).content
    assert "a1999" in content
    assert len(content) < 100_000
