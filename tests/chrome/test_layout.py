"""What only a style sheet says about how a rendered page's text is set."""

import pytest

from chrome.kit import LATE, STORY, app, has_story
from support.pages import NAVIGATION, PARAGRAPHS, TITLE, article, page

SHEET = """<style>
    .b {display: block} .i {display: inline} .up {vertical-align: super}
    .right {margin-right: 8px} .left {margin-left: 8px}
    .pill {padding: 0 10px} .lit {padding: 0 2px}
    .table {display: table} .row {display: table-row} .cell {display: table-cell}
</style>"""


def grid(*rows):
    cells = ("".join(f"<div class=cell>{cell}</div>" for cell in row) for row in rows)
    return f"<div class=table>{''.join(f'<div class=row>{row}</div>' for row in cells)}</div>"


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        ("<p>Total<span class=b>12</span>sacks", "Total 12 sacks"),
        ("<p><span class=right>4.9</span><span>120 votes</span>", "4.9 120 votes"),
        ("<p>Size<span class=left>large</span>r", "Size larger"),
        ("<p>Rye<span class=pill>new</span>flour", "Rye new flour"),
        ("<p>(<span class=pill>new</span>), or old", "(new), or old"),
        ("<p>Un<span class=lit>bolt</span>ed flour", "Unbolted flour"),
        ("<p><span class=right>T</span>he tide", "The tide"),
        ("<p dir=rtl>אב<span class=right>גד</span>הו", "אב גדהו"),
        ("<p>Some 10<span class='up left'>6</span> litres", "Some 10^6 litres"),
        ("<div>Built by <div class=i>the monks</div> of Ely</div>", "Built by the monks of Ely"),
        (grid(["Grain", "Sacks"], ["Rye", "12"], ["Oats", "7"]), "| Rye | 12 |\n| Oats | 7 |"),
    ],
    ids=lambda value: value[:30],
)
def test_text_is_set_as_its_styles_set_it(fetcher, site, markup, written):
    result = fetcher.fetch(site.add("/", article(extra=SHEET + markup)), whole_page=True)
    assert result.source == "browser_isolated" and written in result.content


def test_a_page_that_is_laid_out_as_a_table_keeps_its_paragraphs(fetcher, site):
    story = f"<h1>{TITLE}</h1>" + "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
    html = page(SHEET + grid(["The Mill", "Open daily"], [NAVIGATION, story], ["Contact", "Map"]))
    content = fetcher.fetch(site.add("/", html)).content
    assert "\n\n".join(PARAGRAPHS) in content and "|" not in content


def test_monospaced_lines_that_hard_spaces_indent_are_code(fetcher, site):
    code = '<div style="font-family: Courier">if tide:<br>&nbsp;&nbsp;grind()</div>'
    content = fetcher.fetch(site.add("/", app("", STORY + code))).content
    assert content.endswith("```\nif tide:\n  grind()\n```")


def test_a_word_that_an_icon_font_draws_is_left_out(fetcher, site):
    text = """<p>Open <i style='font-family: "Material Symbols"'>expand_more</i>on Sundays.</p>"""
    assert fetcher.fetch(site.add("/", app("", STORY + text))).content.endswith("Open on Sundays.")
    plain = app("", STORY + text.replace("Material Symbols", "Lexicon"))
    assert "expand" in fetcher.fetch(site.add("/plain", plain)).content


def test_words_that_a_style_sheet_writes_into_a_sentence(fetcher, site):
    head = """<style>.value::before { content: attr(data-value) } .tick::after { content: "v" }
        .glyph::before { content: "home"; font-family: "Material Icons" }</style>"""
    text = "A sack costs <b class=value data-value=42></b> pounds<i class=tick></i>"
    text += " <i class=glyph></i>here."
    result = fetcher.fetch(site.add("/", app("", f"{STORY}<p>{text}</p>", head)))
    assert result.content.endswith("A sack costs **42** pounds here.")


@pytest.mark.parametrize(("fixed", "is_read"), [("readonly", True), ("", False)])
def test_a_fields_text_is_read_only_if_nobody_can_have_typed_it(fetcher, site, fixed, is_read):
    body = f"{STORY}<p>Run this:</p><textarea class=code {fixed}></textarea>"
    script = "story.querySelector('textarea').value = 'mill --start'"
    assert ("mill --start" in fetcher.fetch(site.add("/", app(script, body))).content) == is_read


def test_a_task_keeps_its_box_though_a_style_sheet_draws_it(fetcher, site):
    box = '<input type=checkbox disabled checked style="opacity: 0">'
    result = fetcher.fetch(site.add("/", app("", f"{STORY}<ul><li>{box}Dredge the pond</ul>")))
    assert result.content.endswith("- ☑ Dredge the pond")


def boxes(*texts, name=""):
    return "".join(f"<div class='{name}'>{text}</div>" for text in texts)


COLUMNS = """<style>.grid {display: grid; grid-template-columns: 1fr 1fr} .flex {display: flex}
    .flex > * {flex: 1}</style>"""
ROWS = [("Mill", "Year"), ("Eling", "1785"), ("Carew", "1801")]


@pytest.mark.parametrize("flat", [True, False], ids=["one grid", "a box for each row"])
@pytest.mark.parametrize(
    "rows", [ROWS, [(mill, "Open") for mill, _ in ROWS]], ids=["data", "words"]
)
def test_columns_with_figures_under_a_word_are_a_table(fetcher, site, rows, flat):
    lines = [boxes(*row) for row in rows]
    table = boxes("".join(lines), name="grid") if flat else boxes(boxes(*lines, name="flex"))
    content = fetcher.fetch(site.add("/", app("", STORY + table, COLUMNS)), whole_page=True).content
    assert "Carew" in content
    assert ("| Mill | Year |\n| --- | --- |\n| Eling | 1785 |" in content) == (rows == ROWS)
    assert ("|" in content) == (rows == ROWS)


@pytest.mark.parametrize(
    ("line", "marks"), [("Winter hours", "## "), ("£12", ""), ("We never close.", "")]
)
def test_a_line_in_large_bold_type_is_a_heading(fetcher, site, line, marks):
    body = f'<div style="font: bold 28px serif">{line}</div><div>{PARAGRAPHS[0].upper()}</div>'
    content = fetcher.fetch(site.add("/", app("", STORY + body)), whole_page=True).content
    assert f"\n\n{marks}{line}\n\n" in content


def test_a_figure_keeps_the_sign_that_a_style_sheet_gives_it(fetcher, site):
    head = '<style>.down::before {content: "−"} .down::after {content: "%"}</style>'
    body = f"{STORY}<p>Sales changed by <span class=down>4.2</span> in the last year.</p>"
    assert "by −4.2% in" in fetcher.fetch(site.add("/", app("", body, head))).content


@pytest.mark.parametrize(
    "style",
    [
        "position: absolute; left: 99999px",
        "transform: translateX(-9999px)",
        "margin-left: -9999px; width: 300px",
        "color: #fefefe",
        "color: rgba(0, 0, 0, 0.01)",
        "-webkit-text-fill-color: transparent",
        "opacity: 0.01",
        "filter: opacity(0)",
        "clip-path: circle(0)",
        "zoom: 0.01",
    ],
)
def test_text_that_is_all_but_hidden_is_left_out(fetcher, site, style):
    html = app(
        "", f"{STORY}<p class=aside>Praise the mill.</p>", f"<style>.aside {{{style}}}</style>"
    )
    content = fetcher.fetch(site.add("/", html), whole_page=True).content
    assert PARAGRAPHS[0] in content and "Praise" not in content


@pytest.mark.parametrize(
    "markup",
    [
        f"<p style='visibility: hidden; animation-name: none'>{LATE}</p>",
        f"<div style='height: 40px; overflow: hidden'><p style='height: 90px'>First.<p>{LATE}</p>"
        "<div class=rail-y style='width: 10px'></div></div>",
    ],
    ids=["an animation held back", "a drawn scroll bar"],
)
def test_text_that_scrolling_would_show_is_kept(fetcher, site, markup):
    assert LATE in fetcher.fetch(site.add("/", app("", STORY + markup))).content


@pytest.mark.parametrize(("last", "is_kept"), [("none", True), ("blur(6px)", False)])
def test_text_that_a_script_brings_into_focus(fetcher, site, last, is_kept):
    script = f"add(LATE); story.lastChild.animate({{filter: ['blur(9px)', '{last}']}}, 60_000)"
    assert (LATE in fetcher.fetch(site.add("/", app(script, STORY))).content) == is_kept


def entering(away, there=""):
    """A paragraph whose style depends on whether the box around it is in view."""
    box = f"<div id=box style='overflow: hidden'><p style='{away}'>{LATE}</p></div>"
    script = f"""story.style.padding = '200vh 0'; new IntersectionObserver(([it]) =>
        box.firstChild.style = it.isIntersecting ? '{there}' : '{away}').observe(box)"""
    return app(script, STORY + box)


@pytest.mark.parametrize(
    "away",
    [
        "opacity: 0.001; filter: blur(9px)",
        "opacity: 0",
        "transform: scale(0)",
        "clip-path: inset(100% 0 0)",
        "margin: 0; transform: translateY(110%)",
    ],
)
def test_text_that_shows_only_while_it_is_in_view(fetcher, site, away):
    assert LATE in fetcher.fetch(site.add("/", entering(away))).content


def test_a_line_that_is_hidden_in_a_watched_article_stays_out(fetcher, site):
    script = "story.style.padding = '200vh 0'; new IntersectionObserver(() => {}).observe(story)"
    result = fetcher.fetch(site.add("/", app(script, f"{STORY}<p style='opacity: 0'>{LATE}</p>")))
    assert has_story(result) and LATE not in result.content


def test_text_that_enters_blurred_stays_withheld(fetcher, site):
    html = entering("opacity: 0", "opacity: 0.6; filter: blur(5px)").replace("200vh 0", "200vh 0 0")
    result = fetcher.fetch(site.add("/", html))
    assert has_story(result) and LATE not in result.content


def test_text_whose_opacity_follows_the_scroll(fetcher, site):
    script = """add(LATE); const text = story.lastChild; story.style.padding = '200vh 0';
        (onscroll = () => text.style.opacity =
            +(Math.abs(text.getBoundingClientRect().top) < innerHeight))()"""
    assert LATE in fetcher.fetch(site.add("/", app(script, STORY))).content


def test_an_image_that_is_transparent_until_it_has_loaded(fetcher, site):
    image = "<img src=/wheel.png alt=Wheel width=300 height=200 style='opacity: 0'>"
    assert "![Wheel]" in fetcher.fetch(site.add("/", app("", f"{STORY}{image}<p>{LATE}"))).content
