"""Numbers that only the page's styles keep apart must not run together into another number."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch import extract
from adaptive_fetch.extraction.html import convert


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<span>4.9</span><span>2,695 reviews</span>", "4.9 2,695 reviews"),
        ("<span>1994</span><span>2h 22m</span>", "1994 2h 22m"),
        ("<span>May 2026</span><span>1h</span>", "May 2026 1h"),
        ("<span>$120</span><span>10<!---->%</span>", "$120 10%"),
        ("<li><span>1</span><span>1/2</span> cups", "- 1 1/2 cups"),
        ("<span>2</span><span>cups</span>", "2 cups"),
        ("<p><span>3</span><span>D printing</span>", "3D printing"),
        ("<p><del>$20</del><ins>$15</ins>", "$20 $15"),
        ("<span>$</span><span>12</span><span>99</span>", "$12.99"),
        ("<p>Now <span>$12</span><span class='price-cents'>99</span>", "Now $12.99"),
        ("<p>Now $<span>7</span><small>50</small>", "Now $7.50"),
    ],
)
def test_numbers_in_boxes_of_their_own_stay_apart(html, text):
    assert convert(html, format="text") == text


@pytest.mark.parametrize(
    "html",
    [
        "<p><span>In 202</span><span>5</span>",
        "<div><span>In 20</span><span>25</span>",
        '<div>In <span lang="en">20</span><span lang="en">25</span>',
        '<div>In <span style="color:red">202</span><span style="color:blue">5</span>',
        "<div>In <b>202</b><b>5</b>",
        "<div>In <span>2</span><span>0</span><span>2</span><span>5</span>",
    ],
)
def test_a_number_that_an_editor_or_an_animation_cut_stays_whole(html):
    assert convert(html, format="text") == "In 2025"


def test_a_gap_does_not_cut_a_link_or_an_emphasis():
    html = '<a href="/r"><span>4.9</span><span>35 votes</span></a> <b><i>x</i></b>'
    assert convert(html) == "[4.9 35 votes](/r) ***x***"
    assert convert("<b><span>May 2024</span><span>Yearly</span></b>") == "**May 2024 Yearly**"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>3.2</sup> x<sup>-1.5</sup> 10<sup>–3</sup>", "10^3.2 x^-1.5 10^–3"),
        ("e<sup>2x</sup> 2<sup>(n-1)</sup> 2<sup>2n + 1</sup>", "e^(2x) 2^(n-1) 2^(2n + 1)"),
        ("2<sup><i>n</i>−1</sup> 10<sup>-<i>k</i></sup>", "2^(n−1) 10^-k"),
        ("in 1990<sup>3–5</sup> mills<sup>1,2</sup>", "in 1990^(3–5) mills^(1,2)"),
        ('10<span style="vertical-align: super">6</span>', "10^6"),
        ("21<sup>st</sup> 2<sup>ème</sup> 1<sup>º</sup> 5<sup>†</sup>", "21st 2ème 1º 5†"),
        ("Ca<sup>2+</sup> M<sup>me</sup> a<sup>(when due)</sup>", "Ca2+ Mme a(when due)"),
        ("2<sup><i hidden>x</i>8</sup>", "2^8"),
    ],
)
@pytest.mark.parametrize("format", ["markdown", "text"])
def test_raised_text_does_not_join_its_number(html, text, format):
    assert convert(html, format=format) == text


@given(st.integers(0, 9999), st.from_regex(r"[0-9]{1,3}([.,–-][0-9]{1,3})?[a-z]?", fullmatch=True))
def test_no_raised_number_joins_the_one_before_it(base, raised):
    assert convert(f"{base}<sup>{raised}</sup>") in (f"{base}^{raised}", f"{base}^({raised})")


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ('<input type="checkbox" checked disabled>', "✓"),
        ('<input type="checkbox" disabled>', "✗"),
        ('<input type="checkbox">', ""),
        ('<span class="sortkey">0004</span>4', "4"),
        ('<b class="tablesaw-cell-label">Done</b>4', "4"),
    ],
)
def test_a_cell_has_the_value_that_a_reader_sees(cell, value):
    table = f"<table><tr><th>Task<th>Done<th>By<tr><td>a<td>1<td>x<tr><td>b<td>{cell}<td>y</table>"
    assert convert(table, format="text").splitlines()[-1] == f"b\t{value}\ty"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<p>Now $12<span class="cents">99</span> a bag', "Now $12.99 a bag"),
        ('<p>Now $12.<span class="cents">99</span>', "Now $12.99"),
        ('<p>Only 50<span class="cents">¢</span>', "Only 50¢"),
        ("<p>Rated <span>4.9</span><span>2,695</span>", "Rated 4.9 2,695"),
        ('<span class="counter" data-count="1,500">0</span>+ mills', "1,500+ mills"),
        ('<b class="elementor-counter-number" data-duration="900" data-to-value="25">0</b>', "25"),
        ('<span class="count" data-id="7" data-target="#votes">0</span>', "0"),
        ('<span class="count" data-count="7">12</span>', "12"),
        ('<span>1</span><span class="sr-only">/</span><span>2</span>', "1/2"),
        ('3<span class="sr-only">+</span><span>1</span>⁄<span>2</span>', "3+1⁄2"),
        (
            '<a href="/">Home</a> <span class="sr-only">/</span> <a href="/a">Mills</a>',
            "Home Mills",
        ),
    ],
)
def test_a_figure_reads_as_it_is_shown(html, text):
    assert convert(html, format="text") == text


def test_a_bar_in_a_sentence_has_its_value():
    html = "<p>It is <progress value=7 max=10>70%</progress> done.</p><p><meter>3</meter></p>"
    assert extract(html, whole_page=True).content == "It is 70% done."
