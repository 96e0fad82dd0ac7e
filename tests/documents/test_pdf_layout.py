from itertools import chain, zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from documents.pdfs import lines, pdf, text, wrapped
from documents.reading import read
from support.pages import PARAGRAPHS, TITLE

WHOLE = "\n\n".join(PARAGRAPHS)


def content(*pages, format="markdown", **more):
    return read(pdf(*pages, **more), format=format).content


def row_by_row(*columns):
    return [piece for piece in chain(*zip_longest(*columns)) if piece]


def test_lines_become_paragraphs_under_their_heading():
    page = read(pdf([text(TITLE, y=730, size=18), *lines(wrapped(PARAGRAPHS, 90))]))
    assert (page.title, page.content) == (TITLE, f"# {TITLE}\n\n{WHOLE}")


@pytest.mark.parametrize("step", [11, 14, 24])
def test_any_line_spacing_gives_the_same_paragraphs(step):
    assert content(lines(wrapped(PARAGRAPHS, 70), step=step)) == WHOLE


def test_an_indent_alone_starts_a_paragraph():
    rows = [(n, row) for each in PARAGRAPHS for n, row in enumerate(wrapped([each], 60))]
    drawn = [text(row, 72 if n else 87, 700 - 12 * at) for at, (n, row) in enumerate(rows)]
    assert content(drawn) == WHOLE


@pytest.mark.parametrize(
    "draw",
    [
        lambda left, right: left + right,
        lambda left, right: right + left,
        row_by_row,
        lambda left, right: row_by_row(right, left),
        lambda left, right: (left + right)[::-1],
    ],
    ids=["left first", "right first", "by rows", "by rows from the right", "backwards"],
)
@pytest.mark.parametrize("width", [32, 50])
def test_two_columns_are_read_down_each_however_they_were_drawn(draw, width):
    rows = wrapped(PARAGRAPHS, width)
    half = len(rows) // 2
    columns = draw(lines(rows[:half]), lines(rows[half:], x=320))
    title = text(f"{TITLE} on the coasts of Europe", 130, 735, size=16)
    assert content([*columns, title]) == f"# {TITLE} on the coasts of Europe\n\n{WHOLE}"


def test_three_columns_drawn_by_rows():
    rows = wrapped(PARAGRAPHS, 33)
    third = len(rows) // 3 + 1
    columns = [lines(rows[n * third :][:third], x=40 + 185 * n) for n in range(3)]
    assert content(row_by_row(*columns)).split() == WHOLE.split()


def test_text_across_the_page_stays_above_and_below_the_columns():
    first, *middle, last = PARAGRAPHS
    rows = wrapped(middle, 48)
    columns = row_by_row(lines(rows[:7], y=650), lines(rows[7:], 320, 650))
    page = [*lines(wrapped([first], 110)), *columns, *lines(wrapped([last], 110), y=520)]
    assert content(page) == WHOLE


def test_short_lines_below_the_columns_come_after_both():
    rows = wrapped(PARAGRAPHS, 50)
    page = [*lines(rows[:12]), *lines(rows[12:], x=320), *lines(["• a dam", "• a wheel"], y=520)]
    assert content(page) == f"{WHOLE}\n\n- a dam\n\n- a wheel"


def test_columns_of_separate_sentences():
    left, right = ([f"{side} column, line {n}." for n in range(8)] for side in ("Left", "Right"))
    found = content(row_by_row(lines(left, step=14), lines(right, x=320, step=14)))
    assert found.split() == " ".join(left + right).split()


@pytest.mark.parametrize("step", [12, 20])
def test_a_table_is_read_by_rows(step):
    rows = [(f"Mill on the river {name}", f"{n}50 sacks", "1790") for n, name in enumerate("ABCDE")]
    columns = [
        lines(cells, 72 + 200 * n, step=step) for n, cells in enumerate(zip(*rows, strict=True))
    ]
    found = content(row_by_row(*columns))
    assert [line for line in found.split("\n") if line] == [" ".join(row) for row in rows]


def test_a_table_of_phrases_is_not_two_columns():
    terms = ["open the sluice gate", "stop", "dress the upper stone", "wait", "shut the sea gate"]
    means = [
        "lets water to the wheel",
        "ends it",
        "cuts new furrows in it",
        "rests",
        "holds the tide",
    ]
    found = content(row_by_row(lines(terms), lines(means, x=200)))
    assert found.split("\n") == [" ".join(row) for row in zip(terms, means, strict=True)]


@pytest.mark.parametrize("count", [2, 3, 7])
def test_running_lines_go_and_paragraphs_continue_over_pages(count):
    rows = wrapped(PARAGRAPHS, 40)
    each = -(-len(rows) // count)
    pages = [
        [
            text("Journal of Milling, volume 12", y=760, size=9),
            *lines(rows[n * each :][:each]),
            text(f"Page {n + 41} of 90", 280, 40),
            text("DRAFT", 200, 300, size=60, turn="0.7 0.7 -0.7 0.7"),
        ]
        for n in range(count)
    ]
    assert content(*pages) == WHOLE


def test_a_header_that_names_each_pages_topic_goes():
    topics = ["Dams", "Gates", "Ponds", "Stones", "Wheels"]
    pages = [
        [text(topic, y=750), text(str(n + 7), 520, 750), *lines(wrapped([PARAGRAPHS[n]], 70))]
        for n, topic in enumerate(topics)
    ]
    assert content(*pages) == WHOLE


def test_numbered_headings_and_footnotes_at_the_edges_stay():
    pages = [
        [
            text(f"Chapter {n + 1}", y=720, size=16),
            *lines(wrapped([PARAGRAPHS[n]], 70), y=690),
            text(f"{n + 1} {note}", y=80, size=8),
        ]
        for n, note in enumerate(["See the survey.", "As told by a miller.", "Since rebuilt."])
    ]
    found = content(*pages)
    assert found.count("# Chapter") == 3
    assert all(note in found for note in ("the survey", "a miller", "rebuilt"))


def test_pages_that_hold_one_line_each_keep_it():
    labels = [f"Parcel number {n}" for n in range(1, 7)]
    assert content(*([text(label, y=760)] for label in labels)).split("\n\n") == labels


def test_pages_that_repeat_each_other_keep_their_text():
    assert content(*[lines(wrapped(PARAGRAPHS, 100), y=750)] * 4) == "\n\n".join([WHOLE] * 4)


def test_a_footnote_does_not_cut_a_sentence():
    rows = wrapped([" ".join(PARAGRAPHS[:2])], 60)
    first = [*lines(rows[:2]), text("1 The oldest is from the seventh century.", y=200, size=7)]
    assert content(first, lines(rows[2:])).startswith(" ".join(PARAGRAPHS[:2]))


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("unprofit-", "able", "unprofitable"),
        ("with-", "out", "without"),
        ("well-", "known", "well-known"),
        ("tide-", "powered", "tide-powered"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("1790-", "1850", "1790-1850"),
        ("state-of-", "the-art", "state-of-the-art"),
    ],
)
@pytest.mark.parametrize("next_page", [False, True])
def test_a_hyphen_at_a_lines_end_stays_only_in_a_compound(end, start, word, next_page):
    rows = [
        f"Every tide-powered mill on the coast was {end}",
        f"{start} and stayed so for many years.",
    ]
    pages = [lines(rows[:1], y=300), lines(rows[1:])] if next_page else [lines(rows)]
    assert (
        content(*pages)
        == f"Every tide-powered mill on the coast was {word} and stayed so for many years."
    )


def test_code_and_lists_keep_their_shape():
    page = [
        *lines(wrapped(PARAGRAPHS[:2], 90)),
        text("for tide in tides:", y=600, face="mono"),
        text("grind(*tide)", 96, 588, face="mono"),
        *lines(["• a dam", "• a wheel"], y=560),
    ]
    assert content(page).endswith(
        "```\nfor tide in tides:\n    grind(*tide)\n```\n\n- a dam\n\n- a wheel"
    )


def test_a_typewritten_document_is_prose():
    assert content(lines(wrapped(PARAGRAPHS, 70), face="mono")) == WHOLE


def test_a_page_turned_on_its_side():
    rows = wrapped(PARAGRAPHS, 90)
    page = [text(row, 72 + 12 * n, 72, turn="0 1 -1 0") for n, row in enumerate(rows) if row]
    assert content(page, page_entries="/Rotate 90") == WHOLE


def test_text_that_looks_like_markup_stays_text():
    words = "# 1 <script>alert(1)</script> [a](b) *c*"
    assert "<script>" not in MarkdownIt().render(content([text(words)]))
    assert content([text(words)], format="text") == words


PIECES = st.tuples(
    st.sampled_from(range(-50, 650, 67)),
    st.sampled_from(range(-50, 850, 13)),
    st.sampled_from([0, 0.01, 6, 10, 10, 10, 30]),
    st.sampled_from(["plain", "bold", "mono"]),
    st.sampled_from(["1 0 0 1"] * 6 + ["0 1 -1 0", "-1 0 0 -1", "1 1 -1 1"]),
    st.sampled_from(["", "-", " long enough to be the line of a column", ".", " • ", " 1."]),
)


@given(st.lists(PIECES, max_size=30, unique_by=lambda piece: piece[:2]))
def test_no_layout_loses_or_repeats_a_word(pieces):
    page = [text(f"w{n}x{piece[-1]}", *piece[:-1]) for n, piece in enumerate(pieces)]
    found = content([*page, *lines(wrapped(PARAGRAPHS[:1], 80), y=400)], format="text")
    for n, piece in enumerate(pieces):
        assert found.count(f"w{n}x") == 1 or piece[2] < 1


def test_columns_of_unequal_width_drawn_by_rows():
    left, right = wrapped(PARAGRAPHS[:2], 32), wrapped(PARAGRAPHS[2:], 64)
    assert content(row_by_row(lines(left, x=50), lines(right, x=230))) == WHOLE


def test_a_table_keeps_the_heading_that_each_page_repeats():
    def page(number):
        rows = [
            ("Date", "Mill", "Tons"),
            *((f"May {n}", "Eling", f"{number}{n}") for n in range(9)),
        ]
        return row_by_row(
            *(
                lines(column, 72 + 150 * n, 750, 22)
                for n, column in enumerate(zip(*rows, strict=True))
            )
        )

    assert content(*map(page, range(3))).count("| Date | Mill | Tons |\n") == 3


def test_the_close_set_rows_of_a_table_are_not_one_paragraph():
    rows = [f"Mill {n} on the north coast {n}.50" for n in range(8)]
    assert content(lines(rows)).splitlines() == rows


def test_the_header_that_a_browser_prints_goes():
    pages = [
        [*lines(wrapped([each], 80), y=758), text("5/3/24, 10:15", y=770, size=8)]
        for each in PARAGRAPHS
    ]
    assert content(*pages) == WHOLE


def test_a_first_section_is_no_title():
    drawn = [text("1 Introduction", y=730, size=14), *lines(wrapped(PARAGRAPHS, 90))]
    assert read(pdf(drawn)).title is None


@pytest.mark.parametrize("label", ["Invoice {}", "Order no. {}", "ELING MILL TAX INVOICE #{}"])
def test_a_serial_number_on_each_page_is_no_page_number(label):
    pages = [
        [text(label.format(1001 + n), y=750), *lines(wrapped([each], 70))]
        for n, each in enumerate(PARAGRAPHS)
    ]
    found = content(*pages, format="text")
    assert all(label.format(1001 + n) in found for n in range(len(pages)))


@pytest.mark.parametrize(
    "head",
    [
        lambda n: [text(f"{n}", 300, 750)],
        lambda n: [text(f"Journal of Milling, page {n}", y=750)],
        lambda n: [text("Journal of Milling", y=750), text(f"{n}", 520, 750)],
    ],
)
def test_an_offprints_page_numbers_go(head):
    pages = [[*head(1001 + n), *lines(wrapped([each], 70))] for n, each in enumerate(PARAGRAPHS)]
    assert content(*pages) == WHOLE


@pytest.mark.parametrize(
    ("base", "small", "rise", "shown"),
    [
        ("10", "6", 4, "10^6"),
        ("10", "-12", 4, "10^-12"),
        ("1850", "2", 5.5, "1850^2"),
        ("5 m", "3", 3, "5 m^3"),
        ("CO", "2", -2, "CO2"),
        ("1", "st", 4, "1st"),
        ("12", "50", 0, "1250"),
    ],
)
def test_a_raised_figure_stays_apart(base, small, rise, shown):
    line = (
        f"BT /plain 10 Tf 72 700 Td (It is {base}) Tj /plain 7 Tf {rise} Ts ({small}) Tj "
        "/plain 10 Tf 0 Ts ( in all, they say.) Tj ET"
    )
    assert content([line]) == f"It is {shown} in all, they say."


def arabic(words, x=300, y=730):
    """As Chrome draws it: from the left, with each shaped letter naming its own text."""
    return [
        f"/Span << /ActualText <FEFF{ord(char):04X}> >> BDC {text('n', x + 5.5 * n, y)} EMC"
        for n, char in enumerate(reversed(words))
        if char != " "
    ]


def test_arabic_words_are_not_reversed():
    words = "طاحونة تعمل بقوة المد"
    page = read(pdf([*arabic(words), *lines(wrapped(PARAGRAPHS, 90))]))
    assert (page.content, page.warnings) == (f"{words}\n\n{WHOLE}", ())


def test_right_to_left_text_in_pieces_is_partial():
    page = read(pdf([*arabic("طاحونة", x=289), *arabic("تعمل", x=322, y=734.5)]))
    assert page.partial and "out of order" in page.warnings[0]


def test_arabic_inside_an_english_line_is_partial():
    line = [
        text("As they say there,", 215, 730),
        *arabic("مرحبا بكم"),
        text("to one and all", 355, 730),
    ]
    page = read(pdf([*line, *lines(wrapped(PARAGRAPHS, 90))]))
    assert "مرحبا" in page.content and page.partial


def test_an_arabic_word_that_names_its_text_as_a_whole_is_left_alone():
    name = "\ufeffطاحونة".encode("utf-16-be").hex()
    word = f"/Span << /ActualText <{name}> >> BDC {text('nnnnnn', 300, 730)} EMC"
    assert content([word, *lines(wrapped(PARAGRAPHS, 90))]).startswith("طاحونة")


@pytest.mark.parametrize(("markers", "shown"), [("••", ("-", "-")), (("1.", "2."), ("1.", "2."))])
def test_list_markers_drawn_last_go_to_their_items(markers, shown):
    items = lines(["Open the gates.", "Wait for the ebb."], x=92, y=730)
    drawn = [*items, *lines(wrapped(PARAGRAPHS, 90), y=690), *lines(markers, x=80, y=730)]
    assert content(drawn) == "{} Open the gates.\n\n{} Wait for the ebb.\n\n{}".format(
        *shown, WHOLE
    )


def test_words_drawn_last_go_back_into_their_line():
    line = [text("The mill", y=730), text("on the", 138, 730)]
    late = [text("stood", 110.5, 730), text("creek.", 168.5, 730)]
    drawn = [*line, *lines(wrapped(PARAGRAPHS, 90)), *late]
    assert content(drawn) == f"The mill stood on the creek.\n\n{WHOLE}"


def test_a_date_that_floats_right_stays_with_its_line():
    dates = [text("2019", 420, 700), text("2015", 420, 500)]
    first = lines(["Miller", "", *wrapped(PARAGRAPHS[:1], 90)])
    second = lines(["Apprentice", "", *wrapped(PARAGRAPHS[1:2], 90)], y=500)
    assert content([*dates, *first, *second]).split("\n\n") == [
        "Miller 2019",
        PARAGRAPHS[0],
        "Apprentice 2015",
        PARAGRAPHS[1],
    ]


def test_a_rows_last_cell_does_not_run_into_the_next_row():
    first = [text("oats"), *lines(wrapped(PARAGRAPHS[:1], 25), x=150), text("10", 450)]
    assert "10 rye" not in content([*first, text("rye", y=500), text("20", 450, 500)])


def test_a_caption_with_a_no_break_space_does_not_cut_a_paragraph():
    rows = wrapped(PARAGRAPHS[:1], 40)
    caption = "BT /plain 10 Tf 320 700 Td /Span << /ActualText <FEFF{}> >> BDC (A wheel) Tj EMC ET"
    caption = caption.format("Figure\xa01: A wheel.".encode("utf-16-be").hex())
    assert PARAGRAPHS[0] in content([*lines(rows[:3]), caption, *lines(rows[3:], x=320, y=670)])


def test_a_page_count_right_under_the_text_is_dropped():
    rows = wrapped(PARAGRAPHS[:1], 40)
    first = [*lines(rows[:3], y=67), text("1 of 2", y=31)]
    assert content(first, [*lines(rows[3:]), text("2 of 2", y=31)]) == PARAGRAPHS[0]


@pytest.mark.parametrize(
    ("drawn", "shown"),
    [("1850\xb2", "1850^2"), ("1850.\xb2\xb2", "1850.^22"), ("all\xb2", "all^2"), ("2", "2")],
)
def test_a_fonts_own_raised_figure_stays_apart(drawn, shown):
    as_two = (
        b"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <B2> <0032> endbfchar"
    )
    body = pdf([text(f"It is in {drawn} they say.")], to_unicode=as_two)
    assert read(body).content == f"It is in {shown} they say."


def test_a_korean_word_cut_at_a_lines_end_is_whole_again():
    rows = [
        "조력 방앗간은 좁은 개울 옆에 있었고 그 오래된 방앗",
        "간은 썰물 때마다 커다란 나무 바퀴를 천천히 돌렸으며",
        "곡식을 빻았다.",
    ]
    letters = sorted(set("".join(rows)) - {" ", "."})
    codes = {ord(letter): 0xC0 + n for n, letter in enumerate(letters)}
    pairs = " ".join(f"<{code:02X}> <{letter:04X}>" for letter, code in codes.items())
    mapping = f"1 begincodespacerange <00> <FF> endcodespacerange {len(codes)} beginbfchar {pairs}"
    drawn = lines([row.translate(codes) for row in rows])
    assert content(drawn, to_unicode=f"{mapping} endbfchar".encode()) == "{}{} {}".format(*rows)


def test_the_lines_of_a_cell_beside_a_centred_one_keep_their_space():
    cell = lines(["Turns the main shaft while the", "pond drains"], x=150, y=705.8, step=11.6)
    found = content([text("race"), *cell])  # Low letters, so PDFium sees three lines.
    assert " ".join(found.split()) == "race Turns the main shaft while the pond drains"


def test_wrapped_cells_that_nearly_touch_are_not_interleaved():
    left = ["the pond fills on the flood", "the pond fills on the", "flood"]
    right = ["and its gates", "are shut", "at the ebb"]
    found = content([*lines(left), *lines(right, x=185)])
    assert found.split() == " ".join(left + right).split()


def test_a_large_marker_makes_no_heading_of_its_item():
    item = [text("*", 62, 726, size=13), text("Open the gates", y=730)]
    found = content([*item, *lines(wrapped(PARAGRAPHS, 90))])
    assert found == f"\\* Open the gates\n\n{WHOLE}"


def spread(words, ems):
    """As browsers draw letter-spaced text: each letter is moved, and a space is only a gap."""
    moves = (f"({char}) {-1000 * ems}" if char != " " else f"{-280 - 1000 * ems}" for char in words)
    return f"BT /bold 16 Tf 40 730 Td [{' '.join(moves)}] TJ ET"


@pytest.mark.parametrize("ems", [0.15, 0.3, 0.5])
@pytest.mark.parametrize("words", ["SKILLS", "WORK AT A MILL", "2. Tide mills of Wales"])
def test_a_letter_spaced_heading_has_its_words(words, ems):
    page = read(pdf([spread(words, ems), *lines(wrapped(PARAGRAPHS, 90))]))
    assert page.title == words


def test_letter_spaced_words_do_not_run_together():
    assert content(
        ["BT /plain 10 Tf 72 700 Td 1 Tc (MILL A) Tj 3 Tc (TA) Tj 1 Tc (MILL) Tj ET"]
    ) == ("MILL AT A MILL")


@pytest.mark.parametrize(
    ("drawn", "shown"),
    [
        (spread("ABCDEFG", 0.3), "A B C D E F G"),
        (spread("314159", 0.3), "3 1 4 1 5 9"),
        (spread("x+y=z-w+k", 0.3), "x + y = z - w + k"),
        (spread("YNNYNY", 0.3), "Y N N Y N Y"),
        (spread("MTWTFSS", 0.7), "M T W T F S S"),
        (text("Q W E R T Y"), "Q W E R T Y"),
    ],
    ids=["index", "figures", "formula", "marks", "cells", "typed"],
)
def test_separate_letters_stay_apart(drawn, shown):
    assert content([drawn], format="text") == shown
