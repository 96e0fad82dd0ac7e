"""What PDFium's characters become before any layout is read from them."""

import re
from typing import Literal

from msgspec import Struct

Face = Literal["plain", "bold", "mono"]
# Ends a line whose last character was a hyphen, which may or may not belong to the word.
HYPHEN = "\ufffe"
BULLETS = "•◦▪■●‣∙\uf0b7\uf0a7"  # The last two are Word's, from symbol fonts.
CELL_GAP_EMS = 1.4
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Line(Struct, gc=False):
    """Text on one baseline. Lengths are in points; x runs along the text and y down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    face: Face
    gapped: bool = False  # It has a gap wider than any space, as a table's row has.


class Sheet(Struct):
    """One page. Its lines start in the order in which they were drawn."""

    lines: list[Line]
    sideways: list[Line]  # Text at an angle to the rest: a stamp, an axis label, a turned table.
    top: float
    bottom: float
    pictured: bool  # Hardly any text, and an image that fills most of the page.
    jumbled: bool = False  # PDFium gave the parts of a right-to-left line out of order.
    upright: bool = True  # Its text runs along the page's own x axis.


def joined(first: Line, second: Line) -> Line:
    """Two pieces of one line, such as PDFium makes at a superscript, or two cells of a row."""
    # A list's marker may be larger than its item, which is no heading for that.
    main = first if first.size >= second.size and first.text not in BULLETS + "*" else second
    gap = (second.left - first.right) / main.size
    text = first.text.replace(HYPHEN, "-") + ("" if gap < 0.12 else " ") + second.text
    face = first.face if first.face == second.face else "plain"
    gapped = first.gapped or second.gapped or gap > CELL_GAP_EMS
    return Line(text, first.left, max(first.right, second.right), main.y, main.size, face, gapped)
