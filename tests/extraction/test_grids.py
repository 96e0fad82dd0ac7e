"""Tables and code as the widgets of applications build them."""

import pytest

from adaptive_fetch import extract
from support.pages import PARAGRAPHS, article, page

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
