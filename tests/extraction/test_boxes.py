"""What a layout cuts into several boxes reads as one, and what it sets apart stays apart."""

import pytest

from adaptive_fetch import extract
from adaptive_fetch.extraction.html import convert
from support.pages import PARAGRAPHS, article

HEAD = "<thead><tr><th>Mill<th>Built{}</thead>"
ROWS = "<tbody><tr><td>North<td>1785<tr><td>South<td>1793</tbody>"
TABLE = "| Mill | Built |\n| --- | --- |\n| North | 1785 |\n| South | 1793 |"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<span class="unit">dl</span><span class="name">water</span>', "dl water"),
        ('<b class="name">id</b><span class="type">string</span>', "id string"),
        ('<span class="a"><i>5</i><i>g</i></span><span class="b">Fat</span>', "5g Fat"),
        ("<span>Open daily</span><button>book</button>", "Open daily book"),
        ("<p><kbd>Ctrl</kbd><kbd>C</kbd>", "Ctrl C"),
        ('<span class="initial">W</span><span>heels turn</span>', "Wheels turn"),
        ('<span class="run">Whe</span><span class="run">els</span>', "Wheels"),
        ('<p><span class="c1">Whe</span><span class="c2">els</span>', "Wheels"),
        ('<span lang="en"><span class="a">Whe</span><span class="b">els</span></span>', "Wheels"),
    ],
)
def test_fields_that_touch_are_parted_but_no_word_is(html, text):
    assert convert(html, format="text") == text


@pytest.mark.parametrize(
    ("items", "markdown"),
    [
        (["<div>1/2 tsp.</div><p>salt", "<div>3</div><p>eggs"], "- 1/2 tsp. salt\n- 3 eggs"),
        (["<p>Flour<p>Sifted", "<p>Eggs"], "- Flour\n\n  Sifted\n- Eggs"),
        (["<p>1785", "<p>1793"], "- 1785\n- 1793"),
        (["<p>Weight<p>12<p>kg"], "- Weight\n\n  12\n\n  kg"),
        (["<p>2</p><pre>a = 1</pre>"], "- 2\n\n  ```\n  a = 1\n  ```"),
    ],
)
def test_an_amount_joins_the_text_of_its_item(items, markdown):
    assert convert("<ul>" + "".join(f"<li>{item}" for item in items)) == markdown


def test_numbers_that_count_the_steps_are_given_once():
    steps = "<ol><li><div>4.</div><p>Open the gate.<li><div>5.</div><p>Shut it.</ol>"
    assert convert(steps) == "4. Open the gate.\n5. Shut it."
    amounts = "<ol><li><div>1</div><p>egg<li><div>3</div><p>apples</ol>"
    assert convert(amounts) == "1. 1 egg\n2. 3 apples"


def test_an_article_in_a_column_of_a_list_is_no_item():
    text = "".join(f"<p>{paragraph}" for paragraph in PARAGRAPHS)
    assert convert(f"<ul><li><h1>Mills</h1>{text}</ul>") == convert(f"<h1>Mills</h1>{text}")
    assert convert(f"<ul><li><h2>Mills</h2>{text}<li>Dams</ul>").startswith("- ## Mills")


@pytest.mark.parametrize("gutter", ["", "<th>"])
@pytest.mark.parametrize("copy", ["", HEAD.format("")])
@pytest.mark.parametrize("wrapper", ["{}", "<div>\n<div>{}</div></div>\n"])
def test_a_head_in_a_table_of_its_own_heads_the_rows(gutter, copy, wrapper):
    tables = (f"<table>{HEAD.format(gutter)}</table>", f"<table>{copy}{ROWS}</table>")
    assert convert("".join(map(wrapper.format, tables))) == TABLE


@pytest.mark.parametrize(
    "after",
    [
        f"<p>None yet.</p><table>{ROWS}</table>",
        f"<div><p>Others</p><table>{ROWS}</table></div>",
        f"<table><thead><tr><th>Dam<th>Rebuilt</thead>{ROWS}</table>",
        "<table><tr><td>a<td>b<td>c<tr><td>d<td>e<td>f</table>",
    ],
)
def test_an_empty_table_does_not_head_another(after):
    empty = f"<table>{HEAD.format('')}</table>"
    assert convert(empty + after) == f"{convert(empty)}\n\n{convert(after)}"


def test_a_value_stands_under_each_head_that_it_spans():
    table = "<table><tr><th>Plan<th>Free<th>Pro<th>Team<tr><td>Help<td>No<td colspan=2>Yes</table>"
    assert convert(table).endswith("| Help | No | Yes | Yes |")
    assert convert(table, format="text").endswith("Help\tNo\tYes")
    sign = "<table><tr><th>Year<th colspan=2>Sales<tr><td>1<td>$<td>5<tr><td>2<td colspan=2>7"
    assert convert(sign).endswith("| 2 | 7 |  |")


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<p>Paste this:</p><div><textarea readonly>{}</textarea></div>", True),
        ('<p>Try it:</p>\n<textarea class="code">{}</textarea>', True),
        ("<p>Your message:</p><textarea>{}</textarea>", False),
        ("<p>Share it.</p><textarea readonly>{}</textarea>", False),
        ('<form><p>Your key:</p><textarea id="code">{}</textarea></form>', False),
        ("<p>Paste this:</p><textarea readonly hidden>{}</textarea>", False),
    ],
)
def test_a_field_is_read_only_for_the_code_that_the_text_announces(html, shown):
    code = "if tide:\n    grind()"
    assert (f"```\n{code}\n```" in convert(html.format(code))) is shown
    assert ("grind" in convert(html.format(code))) is shown


def test_a_picture_of_an_emoji_is_that_emoji():
    html = '<img alt="🎉" src="/a.svg"> <img class="wp-smiley" alt=":)" src="/b.gif">'
    assert convert(f'{html} <img alt="水車" src="/c.png">') == "🎉 :) ![水車](/c.png)"


def test_words_that_are_marked_one_by_one_are_marked_once():
    assert convert("<b>Tide</b> <b>mills</b> <i>still</i> turn") == "**Tide mills** *still* turn"


def test_an_item_that_only_indents_a_list_has_no_marker():
    assert convert("<ul><li><ol><li>Open<li>Shut</ol></ul>") == "1. Open\n2. Shut"
    assert convert("<ol><li><ul><li>Open</ul><li>Shut</ol>") == "1. - Open\n2. Shut"


@pytest.mark.parametrize("label", ["Advertisement", "ANZEIGE", "광고"])
def test_the_label_of_a_missing_advertisement_is_dropped_but_no_heading(label):
    def read(line):
        return extract(article(paragraphs=[*PARAGRAPHS[:2], line, *PARAGRAPHS[2:]])).content

    assert label not in read(label)
    assert f"## {label}" in read(f"</p><h2>{label}</h2><p>")


def test_a_head_over_other_heads_stands_over_each_of_them():
    head = "<tr><th rowspan=2>Year<th colspan=2>Flour<tr><th>Tonnes<th>Price"
    assert convert(f"<table>{head}<tr><td>2024<td>12<td>3</table>").splitlines() == [
        "| Year | Flour | Flour |",
        "| --- | --- | --- |",
        "| Year | Tonnes | Price |",
        "| 2024 | 12 | 3 |",
    ]


def test_a_small_table_in_a_cell_leaves_each_value_under_its_head():
    outer = "<table><tr><th>Mill<th>Stones<th>Open<tr><td>North<td>{}<td>Yes</table>"
    inner = "<table><tr><td>Burr<td>48<tr><td>Peak<td>52</table>"
    assert convert(outer.format(inner)).endswith("| North | Burr; 48<br>Peak; 52 | Yes |")
    assert convert(outer.format(inner), format="text").endswith("North\tBurr; 48 Peak; 52\tYes")
    post = f"<table><tr><td>{' '.join(PARAGRAPHS)}</table>"
    assert "|" not in convert(outer.format(post))


@pytest.mark.parametrize("hiding", ["hidden", "style='display: none'", "class=d-none"])
def test_a_cell_that_is_not_displayed_takes_no_column(hiding):
    rows = ROWS.replace("<tr>", f"<tr><td {hiding}>key")
    assert convert(f"<table>{HEAD.format('')}{rows}</table>") == TABLE


def test_an_empty_head_for_wide_screens_keeps_its_column():
    table = (
        "<table><tr><th class='d-none d-md-table-cell'><th>Mill<th>Built<tr><td>1<td>North<td>1785"
    )
    assert convert(table).startswith("|  | Mill | Built |")


@pytest.mark.parametrize(
    ("field", "shown"),
    [
        ("readonly", True),
        ("", False),
        ("readonly type=password", False),
        ("readonly hidden", False),
    ],
)
def test_a_line_to_copy_is_read_where_the_text_announces_it(field, shown):
    html = f'<p>Install it:</p><div><input {field} value="pip install mill"></div>'
    assert convert(html) == "Install it:" + "\n\n```\npip install mill\n```" * shown


def test_code_that_is_indented_by_hard_spaces_keeps_its_indentation():
    lines = "if tide:<br>\n&nbsp; &nbsp; grind()<br>rest()"
    assert convert(f'<p style="font-family:Courier">{lines}') == (
        "```\nif tide:\n    grind()\nrest()\n```"
    )
    assert "`" not in convert(f'<p style="font-family:Georgia">{lines}')
    prose = "<br>&nbsp;&nbsp;".join(PARAGRAPHS)
    assert "`" not in convert(f'<p style="font-family:Courier">{prose}')


@pytest.mark.parametrize("label", ["Copy", "Copy code", "<b>Copy</b><b>Copied!</b>", "复制代码"])
def test_the_button_that_copies_code_is_left_out(label):
    button = f"<button>{label}</button>"
    assert convert(f"<div><span>mill.py</span> {button}</div><pre>grind()</pre>{button}") == (
        "mill.py\n\n```\ngrind()\n```"
    )


def test_a_button_that_a_sentence_names_stays():
    assert convert("<div>Now press <button>Copy</button></div>") == "Now press Copy"


def test_a_control_amid_the_text_is_dropped_and_a_question_kept():
    first, second, *rest = (f"<p>{each}</p>" for each in PARAGRAPHS)
    body = f"{first}<button>Show more</button>{second}<button>Is it open?</button>{''.join(rest)}"
    content = extract(f"<article><h1>Mills</h1>{body}</article>").content
    assert "Show more" not in content
    assert "Is it open?" in content


def test_drawn_stars_give_only_the_numbers_of_their_label():
    stars = '<span role="img" aria-label="Obey this: 4.5 out of 5 stars"><svg></svg></span>'
    assert convert(f"<p>Our rating: {stars}") == "Our rating: 4.5/5"
    assert convert(f"<table><tr><th>Mill<th>Rating<tr><td>North<td>{stars}").endswith("| 4.5/5 |")


def test_an_object_that_is_a_picture_is_one():
    assert convert('<object type="image/svg+xml" data="/plan.svg"></object>') == "![](/plan.svg)"
    assert not convert('<object type="application/pdf" data="/plan.pdf">No plug-in</object>')


def test_an_empty_span_that_is_named_so_breaks_the_line():
    assert (
        convert('<div><b>Tides</b><span class="br"></span>They turn.') == "**Tides**  \nThey turn."
    )
    assert convert('<div>Tides <span class="br">turn</span>.') == "Tides turn."


def test_an_icon_of_a_font_is_no_paragraph():
    assert convert("<p>Tides<p>\uf074<p>Mills") == "Tides\n\nMills"
