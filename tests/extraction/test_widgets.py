"""Tables, code and text as the widgets of applications build them."""

import numpy as np
import pytest

from adaptive_fetch import extract
from adaptive_fetch.extraction.html import parse
from adaptive_fetch.extraction.html.gaps import fill_gaps
from adaptive_fetch.extraction.html.walk import walk
from support.pages import NAVIGATION, PARAGRAPHS, TITLE, article, page

TABLE = "| Mill | Year |\n| --- | --- |\n| Eling | 1785 |"
HEAD = "<thead><tr><th>Mill<th>Year</thead>"
HEADS = "<div role=columnheader>Mill</div><div role=columnheader>Year</div>"
CELLS = "<div role=gridcell>Eling</div><div role=gridcell>1785</div>"
GRIDS = {
    "wrapped cells": "<div role=grid>"
    + "".join(f"<div role=row><div role=presentation>{it}</div></div>" for it in (HEADS, CELLS))
    + "</div>",
    "a real head": f"<div role=grid><table role=none>{HEAD}</table><div role=row>{CELLS}</div>"
    "</div>",
    "a head and its copy": f"<div role=table><table role=none>{HEAD}</table>"
    f"<table role=none>{HEAD}<tr><td>Eling<td>1785</table></div>",
    "drawn": f"<canvas><table role=grid>{HEAD}<tr><td>Eling<td>1785</table></canvas>",
}


@pytest.mark.parametrize("name", GRIDS)
def test_a_grid_is_one_table(name):
    assert extract(GRIDS[name], whole_page=True).content == TABLE
    assert extract(article(extra=GRIDS[name])).content.endswith(TABLE)


def test_a_canvas_has_no_other_text():
    assert extract("<canvas>Your browser cannot draw.</canvas>", whole_page=True).content == ""


def test_an_editors_lines_are_code():
    lines = "<div class=view-line>if tide:</div><div class=view-line>&nbsp;&nbsp;grind()</div>"
    content = extract(page(f"<p>{PARAGRAPHS[0]}</p><div class=view-lines>{lines}</div>")).content
    assert "```\nif tide:\n  grind()\n```" in content


def amid(markup):
    text = [f"<p>{each}</p>" for each in PARAGRAPHS]
    main = f"<main><h1>{TITLE}</h1>{text[0]}{text[1]}{markup}{text[2]}</main>"
    return extract(page(NAVIGATION + main)).content


def test_an_editors_nested_blocks_amid_the_text():
    lines = ["They are dressed by hand each winter.", "Wholemeal", "Spelt", "Fill", "Grind"]
    block = "<div class=bn-block-outer role=listitem><div class=bn-block><div><p>{}" + "</div>" * 3
    blocks = "".join(map(block.format, lines))
    editor = f"<div role=document><div class=widget-group>{blocks}</div></div>"
    assert "\n\n".join(lines) in amid(editor)


def test_an_applications_boxes_of_text_amid_the_text():
    lines = [f"The stones of mill {n} are dressed by hand each winter." for n in range(3)]
    item = "<div class=v-list-item role=listitem><div class=v-list-item__content>"
    item += "<div class=v-list-item-title>Stones</div><div class=v-list-item-subtitle>{}"
    items = "".join(item.format(line) + "</div>" * 3 for line in lines)
    content = amid(f"<div><div class=v-list role=list>{items}</div></div>")
    assert all(line in content for line in lines)


@pytest.mark.parametrize(
    ("items", "written"),
    [
        ("<li>Rye<li><ul><li>Dark</ul><li>Oats", "1. Rye\n   - Dark\n2. Oats"),
        ("<li><ul><li>Rye</ul><li><ul><li>Oats</ul>", "1. - Rye\n2. - Oats"),
    ],
)
def test_an_item_that_only_holds_the_list_of_the_one_before(items, written):
    assert extract(f"<ol>{items}</ol>", whole_page=True).content == written


@pytest.mark.parametrize(
    ("button", "is_kept"),
    [("<button>Is it open?", True), ("<button class=faq-title>Post", True), ("<button>Buy", False)],
)
def test_a_kept_answer_has_its_question(button, is_kept):
    tree = parse(f"<p>{PARAGRAPHS[0]}</p>{button}</button><p>{PARAGRAPHS[1]}</p>")
    keep = [True, False, True]
    fill_gaps(walk(tree, tree), np.array([1, 0, 1]), keep)
    assert keep[1] == is_kept


def test_a_carousels_copies_are_left_out():
    slides = (
        f"<p class=slick-cloned>{PARAGRAPHS[4]}</p><p>{PARAGRAPHS[3]}</p><p>{PARAGRAPHS[4]}</p>"
    )
    assert extract(slides, whole_page=True).content == "\n\n".join(PARAGRAPHS[3:])
