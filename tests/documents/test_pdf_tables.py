"""A PDF's tables, and what only looks like one."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.pdfs import lines, pdf, text, wrapped
from documents.reading import read
from support.pages import PARAGRAPHS

HEAD = ("Mill", "County", "Built", "Sacks")
ROWS = [
    ("Eling", "Hampshire", "1785", "120"),
    ("Woodbridge", "", "1793", ""),
    ("Carew", "Pembrokeshire", "", "45"),
]


def content(*pages, format="markdown"):
    return read(pdf(*pages), format=format).content


def drawn(rows, y=600, face="plain"):
    return [
        text(cell, 72 + 110 * column, y - 20 * at, face=face)
        for at, row in enumerate(rows)
        for column, cell in enumerate(row)
        if cell
    ]


def piped(head, *rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def test_each_value_stays_under_its_head_between_two_paragraphs():
    above, below = (lines(wrapped([PARAGRAPHS[n]], 90), y=y) for n, y in enumerate((640, 515)))
    page = [*above, *drawn([HEAD, *ROWS]), *below]
    assert content(page) == "\n\n".join([PARAGRAPHS[0], piped(HEAD, *ROWS), PARAGRAPHS[1]])
    assert "\nWoodbridge\t\t1793\t\n" in content(page, format="text")


def test_a_row_may_be_one_piece_of_text():
    """As TeX sets it."""
    rows = [("10", "20", "30"), ("11", "21", "31"), ("12", "22", "32")]
    page = lines(wrapped(PARAGRAPHS[:1], 90)) + [
        f"BT /plain 10 Tf 72 {600 - 12 * at} Td [({a}) -3000 ({b}) -3000 ({c})] TJ ET"
        for at, (a, b, c) in enumerate(rows)
    ]
    assert content(page).endswith(piped(*rows))


@pytest.mark.parametrize("drop", [0, 12, 24], ids=["top", "middle", "bottom"])
def test_a_cell_wraps_however_its_neighbours_are_aligned(drop):
    note = ["Rebuilt in oak after", "the flood, and re-", "stored in 1975"]
    page = drawn([HEAD[:3]], 620, "bold")
    for at, name in enumerate(["Eling", "Carew"]):
        y = 600 - 44 * at
        page += [text(name, 72, y - drop), *lines(note, 182, y), text(f"178{at}", 292, y - drop)]
    whole = "Rebuilt in oak after the flood, and restored in 1975"
    assert content(page) == piped(HEAD[:3], ("Eling", whole, "1780"), ("Carew", whole, "1781"))


def test_a_head_to_the_left_and_figures_to_the_right_are_one_column():
    page = drawn([HEAD[:3]], face="bold")
    for at, (name, county, year) in enumerate([("Eling", "Hants", "17"), ("Carew", "Pembs", "18")]):
        page += [*drawn([(name, county)], 580 - 20 * at), text(year, 380, 580 - 20 * at)]
    assert content(page).endswith("| Eling | Hants | 17 |\n| Carew | Pembs | 18 |")


def test_a_line_over_some_rows_is_a_row():
    rows = [ROWS[0], ("In Wales", "", "", ""), ROWS[2]]
    assert content(drawn([HEAD, *rows])) == piped(HEAD, *rows)


def test_a_new_head_starts_a_new_table_but_a_bold_total_does_not():
    total = ("Total", "Two", "3578", "165")
    first = drawn([HEAD, *ROWS]) + drawn([total], 520, "bold")
    assert content(first) == piped(HEAD, *ROWS, total)
    second = drawn([HEAD[::-1]], 520, "bold") + drawn(ROWS, 500)
    assert (
        content(drawn([HEAD, *ROWS]) + second)
        == f"{piped(HEAD, *ROWS)}\n\n{piped(HEAD[::-1], *ROWS)}"
    )


def test_a_currency_joins_its_figure():
    rows = [("Flour", "$", "12", "11"), ("Tours", "", "3", "2"), ("Total", "$", "15", "13")]
    assert content(drawn(rows)) == piped(
        ("Flour", "$ 12", "11"), ("Tours", "3", "2"), ("Total", "$ 15", "13")
    )


def test_a_table_goes_on_over_the_page():
    more = [("Thorrington", "Essex", "1831", "9"), ("House", "London", "1776", "70"), ROWS[0][::-1]]
    assert content(drawn([HEAD, *ROWS], 200), drawn(more, 650)) == piped(HEAD, *ROWS, *more)


def test_two_columns_are_a_table_only_under_a_head():
    rows = [row[:3:2] for row in ROWS[:2]]
    assert content(drawn([HEAD[:3:2]], 620, "bold") + drawn(rows)) == piped(HEAD[:3:2], *rows)
    assert "|" not in content(drawn([HEAD[:3:2], *rows]))


@pytest.mark.parametrize(
    "page",
    [
        drawn([(f"{n}.", f"Step {n}", f"({n})") for n in range(1, 5)]),
        drawn([(str(n), f"Part {n} . . . . . .", f"{n}0") for n in range(1, 5)]),
        lines(wrapped(PARAGRAPHS, 90), y=760) + drawn([HEAD, *ROWS], 300, "mono"),
    ],
    ids=["numbered lines", "contents", "code"],
)
def test_what_only_stands_in_columns_is_no_table(page):
    assert "|" not in content(page)


def test_words_second_bullet_is_a_bullet():
    page = [text("o", face="mono"), text("a float gauge", 90), text("o mar", y=650)]
    assert content(page) == "- a float gauge\n\no mar"


PLACES = st.tuples(st.integers(0, 9), st.integers(0, 12), st.booleans())


# PDFium takes a second text on the same spot for a way to make it bold.
@given(st.lists(PLACES, max_size=30, unique_by=lambda place: place[:2]))
def test_no_arrangement_loses_or_repeats_a_word(places):
    pieces = [
        text(f"w{at}x", 40 + 55 * column, 600 - 9 * row, face="bold" if bold else "plain")
        for at, (column, row, bold) in enumerate([(0, -3, False), *places])
    ]
    found = re.findall(r"w(\d+)x", content(pieces))
    assert sorted(map(int, found)) == list(range(len(pieces)))
