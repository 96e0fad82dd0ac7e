"""The markup of generated manuals: tabs, signatures and the tools beside them."""

# ruff: noqa: E501  (A sample of markup reads best on one line.)

import pytest

from adaptive_fetch import extract
from support.pages import article

ONE, TWO = "<pre>apt install mill</pre>", "<pre>brew install mill</pre>"
TABS = {
    "labels": f'<div><input type="radio"><div class="tabbed-labels"><label>Linux</label><label>macOS</label></div><div class="tabbed-content"><div>{ONE}</div><div>{TWO}</div></div></div>',
    "radio buttons": f'<div class="tab-set"><input type="radio"><label>Linux</label><div>{ONE}</div><input type="radio"><label>macOS</label><div>{TWO}</div></div>',
    "named boxes": f'<div><div class="c-tabs__nav"><div class="c-tabs__item">Linux</div><div class="c-tabs__item">macOS</div></div><div class="c-tabs__content"><div>{ONE}</div><div>{TWO}</div></div></div>',
    "buttons": f'<div class="tabs"><div class="nav-tabs"><button>Linux</button><button>macOS</button></div><div class="tab-contents"><div>{ONE}</div><div>{TWO}</div></div></div>',
    "wrapped": f'<div><div role="tablist"><div><div role="tab">Linux</div><div role="tab">macOS</div><div class="ink"></div></div></div><span></span></div><div><div><div role="tabpanel">{ONE}</div><div role="tabpanel">{TWO}</div></div></div>',
    "custom": f'<div role="tablist"><x-tab role="tab">Linux</x-tab><x-tab role="tab">macOS</x-tab></div><x-pane role="tabpanel">{ONE}</x-pane><x-pane role="tabpanel">{TWO}</x-pane>',
    "roles": f'<div><div><ul role="tablist"><li><a href="#a">Linux</a><li><a href="#b">macOS</a></ul></div><div role="tabpanel">{ONE}</div><div role="tabpanel" hidden>{TWO}</div></div>',
}


def whole(html):
    return extract(html, whole_page=True).content


@pytest.mark.parametrize("whole_page", [False, True])
@pytest.mark.parametrize("name", TABS)
def test_each_tab_heads_its_own_panel(name, whole_page):
    content = extract(
        article(extra=f"{TABS[name]}<p>Then start it.</p>"), whole_page=whole_page
    ).content
    assert "**Linux**\n\n```\napt install mill\n```\n\n**macOS**\n\n```\nbrew install" in content
    assert content.count("Linux") == 1


def test_the_one_panel_that_is_there_gets_the_chosen_label():
    row = '<a role="tab">Linux</a><a role="tab" aria-selected="true">macOS</a>'
    panels = f'<div role="tabpanel" hidden></div><div role="tabpanel">{TWO}</div>'
    content = whole(f'<div role="tablist">{row}</div>{panels}')
    assert content == "Linux\n\n**macOS**\n\n```\nbrew install mill\n```"


@pytest.mark.parametrize("panels", [f"<div>{ONE}</div>", ONE + TWO], ids=["too few", "bare code"])
def test_labels_that_cannot_move_stay(panels):
    html = f'<ul class="tabs"><li>Linux<li>macOS</ul><div class="tab-content">{panels}</div>'
    assert whole(html).startswith("- Linux\n- macOS\n\n```\napt install mill\n```")


def test_a_name_in_a_signature_is_not_parted():
    html = (
        '<dl><dt class="sig"><span>mill.</span><span>Plan</span>(<span>**</span><span>more</span>)'
    )
    assert extract(html, format="text").content == "mill.Plan(**more)"


def test_the_tools_beside_an_entry_are_no_text():
    tools = '<a class="src rightside" href="/s">Source</a><a class="anchor" href="#a">§</a>'
    assert whole(f'{tools}<h3><a class="anchor" href="#a">impl Pond</a></h3>') == "### impl Pond"


def tabs(row, panels):
    return f'<ul class="nav-tabs">{row}</ul><div class="tab-content">{panels}</div>'


def test_a_label_goes_to_the_panel_that_it_names():
    row = '<li><a href="#l">Linux<span hidden>unseen</span></a><li><a href="#m">macOS</a>'
    html = tabs(row, f'<div id="m">{TWO}</div><div id="l">{ONE}</div>')
    assert (
        whole(html)
        == "**macOS**\n\n```\nbrew install mill\n```\n\n**Linux**\n\n```\napt install mill\n```"
    )
    assert extract(html, selector=".nav-tabs", format="text").content == "- Linux\n- macOS"


@pytest.mark.parametrize(
    "html",
    [
        tabs(
            '<li><a href="/a">Linux</a><li><a href="/b">macOS</a>',
            f"<div>{ONE}</div><div>{TWO}</div>",
        ),
        tabs("<li>Linux<li>macOS", f"<div>{ONE}</div><div></div>"),
    ],
    ids=["links to other pages", "an empty panel"],
)
def test_other_rows_stay_as_they_are(html):
    assert "**" not in whole(html) and "macOS" in whole(html)


def test_a_jump_link_and_a_print_footer_are_no_text():
    html = '<a class="mw-jump-link" href="#n">Jump to navigation</a><p>Mills<div class="printfooter">From'
    assert whole(html) == "Mills"


def line(sign, code):
    return f'<td class="lines-num"><td><span data-type-marker="{sign}"></span><td class="lines-code"><code>{code}</code>'


SAME, OLD, NEW = line(" ", "if low:"), line("-", "  a = 1"), line("+", "  a = 2")
DIFFS = {
    "rows": f"<table><tr>{SAME}<tr>{OLD}<tr>{NEW}</table>",
    "side by side": f"<table><tr>{SAME}{SAME}<tr>{OLD}{NEW}</table>",
    "lines": '<div class="diff"><div class="hunk">@@</div><div> if low:</div><div>-  a = 1</div><div>+  a = 2</div></div>',
    "marked spans": '<pre><code class="language-js"><span class="line">if low:</span>\n<span class="line diff remove">  a = 1</span>\n<span class="line diff add">  a = 2</span></code></pre>',
    "marked boxes": '<pre><code><div class=ec-line><div>if low:</div></div><div class="ec-line del"><div>  a = 1</div></div><div class="ec-line ins"><div>  a = 2</div></div></code></pre>',
    "marked and signed": '<pre><code class="language-diff"><span class="line"> if low:</span>\n<span class="line deleted">-  a = 1</span>\n<span class="line inserted">+  a = 2</span></code></pre>',
}


@pytest.mark.parametrize("name", DIFFS)
def test_a_diff_is_code_with_its_signs(name):
    language = "diff" if "diff" in DIFFS[name] or "class=ec" in DIFFS[name] else ""
    code = whole(DIFFS[name]).replace("@@\n", "")
    assert code == f"```{language}\n if low:\n-  a = 1\n+  a = 2\n```"


def test_lines_that_are_only_added_stay_code_to_copy():
    lines = '<span class="line">if low:</span>\n<span class="line diff add">  a = 2</span>'
    assert (
        whole(f"<pre><code class=language-js>{lines}</code></pre>")
        == "```js\nif low:\n  a = 2\n```"
    )


def test_a_table_that_only_sets_a_mark_beside_a_text_is_none():
    note = '<div class="admonitionblock warning"><table><tr><td class=icon><i title="Warning"></i><td>Mind the gate.</table></div>'
    row = "<tr><td><i class=conum></i><b>{}</b><td>{}".format
    steps = f'<div class="colist"><table>{row(1, "It is slow.")}{row(2, "It reads.")}</table></div>'
    assert whole(note + steps) == "Warning\n\nMind the gate.\n\n1. It is slow.\n2. It reads."


def test_a_title_has_no_permalink_before_it():
    assert (
        extract('<title>Gates - Mills</title><h1><a href="#gates">#</a>Gates</h1>').title == "Gates"
    )
    assert extract("<title>#1 mill</title><h1>#1 mill</h1>").title == "#1 mill"


def test_a_diff_with_a_review_in_it_keeps_the_review_and_the_signs():
    content = whole(f"<table><tr>{OLD}<tr>{NEW}<tr><td colspan=3>Why two?</table>")
    assert "Why two?" in content and "| + | `a = 2` |" in content


def test_numbers_in_the_heads_of_rows_are_no_code():
    rows = "<tr><th>1<td>import math<tr><th>2<td>x = 1"
    assert whole(f"<pre><table>{rows}</table></pre>") == "```\nimport math\nx = 1\n```"


def test_tables_of_code_inside_each_other_give_each_line_once():
    content = whole("".join(f'<table><tr><td class="lines-code">step{n};' for n in range(6)))
    assert [content.count(f"step{n};") for n in range(6)] == [1] * 6


def grid(*cells):
    heads = '<div class="table-header">Field</div><div class="table-header">Use</div>'
    return f'<div class="summary-table">{heads}{"".join(f"<div>{it}</div>" for it in cells)}</div>'


def test_a_grid_of_cells_is_a_table():
    rows = "| Field | Use |\n| --- | --- |\n| `size` | How many. |\n| `rate` | How fast. |"
    assert whole(grid("<code>size</code>", "How many.", "<code>rate</code>", "How fast.")) == rows


def test_a_grid_whose_cells_fill_no_rows_stays_as_paragraphs():
    assert whole(grid("size", "How many.", "rate")) == "Field\n\nUse\n\nsize\n\nHow many.\n\nrate"


LONG = "The stones are dressed twice a year, " * 4 + "by hand."
HEADINGS = {
    "<h2><div>Part 2</div>The <em>stones</em></h2>": "## Part 2 The *stones*",
    '<h2>Part 2<div><a href="/s">Stones</a></div></h2>': "## Part 2 [Stones](/s)",
    f"<h2>Stones<p>{LONG}</p><p>So it goes.</p>": f"## Stones\n\n{LONG}\n\nSo it goes.",
    "<h2>Part 2</h2><h2>Stones</h2>": "## Part 2\n\n## Stones",
}


@pytest.mark.parametrize("html", HEADINGS)
def test_a_heading_with_boxes_in_it_is_one_heading(html):
    assert whole(html) == HEADINGS[html]


def test_a_folders_listing_keeps_its_links():
    rows = (
        '<a href="../">../</a>\n<img src="i.gif"> <a href="a-long-name.gz">a-lo..&gt;</a>   1.1M\n'
    )
    content = extract(
        f"<h1>Index of /pub/</h1><pre><hr style=a>{rows}</pre>", "https://a.example/pub/"
    ).content
    assert content.split("\n")[-2:] == [
        "[../](https://a.example/)  ",
        "[a-lo..>](https://a.example/pub/a-long-name.gz) 1.1M",
    ]


@pytest.mark.parametrize(
    "code",
    [
        '<a href="#L1">f</a>(1)\n<a href="#L2">g</a>(2)',
        'x = <a href="/f">f</a>(1)\ny = <a href="/g">g</a>(2)',
        '<a href="/f">f</a>(1)\n<a href="/g">g</a>(2)\n  done',
        '<a href="/f">f</a>(<b>1</b>)\n<a href="/g">g</a>(2)',
    ],
)
def test_code_with_links_stays_code(code):
    assert whole(f"<pre>{code}</pre>").startswith("```\n")
