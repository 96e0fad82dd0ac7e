"""What PDFium's characters become before any layout is read from them."""

import re
from typing import Literal

from msgspec import Struct

Face = Literal["plain", "bold", "mono", "table"]
# Ends a line whose last character was a hyphen, which may or may not belong to the word.
HYPHEN = "\ufffe"
BULLETS = "•◦▪■●‣∙\uf0b7\uf0a7"  # The last two are Word's, from symbol fonts.
CELL_GAP_EMS = 1.4
TALLEST_CELL_EMS = 30
WRAP_EMS = 1.7  # The longest step from one line of a cell to its next.
_WIDEST_SPACE_EMS = 0.75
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
    parts: "tuple[Line, ...]" = ()  # Its text between the gaps that could part cells.


class Table(Line, kw_only=True):
    """It takes the place of its lines."""

    rows: list[list[list[Line]]]  # The lines of each cell.


class Sheet(Struct):
    """One page. Its lines start in the order in which they were drawn."""

    lines: list[Line]
    sideways: list[Line]  # Text at an angle to the rest: a stamp, an axis label, a turned table.
    top: float
    bottom: float
    pictured: bool  # Hardly any text, and an image that fills most of the page.
    jumbled: bool = False  # PDFium gave the parts of a right-to-left line out of order.
    upright: bool = True  # Its text runs along the page's own x axis.


def is_apart(first: Line, second: Line) -> bool:
    """Whether the gap between two pieces is wider than a space."""
    ems = CELL_GAP_EMS if first.face == second.face == "mono" else _WIDEST_SPACE_EMS
    return second.left - first.right > ems * first.size


def steps_right(above: Line, line: Line) -> bool:
    """Whether a line could open the cell next to the one that `above` ends."""
    if line.left <= above.right:
        return False
    rise = (above.y - line.y) / line.size
    return -0.8 < rise < TALLEST_CELL_EMS and (not -0.3 <= rise <= 0.7 or is_apart(above, line))


def pitch(line: Line) -> float:
    """A character's width on average, in ems."""
    return (line.right - line.left) / (line.size * len(line.text))


def has_leaders(text: str) -> bool:
    """As in a table of contents."""
    return ". . . ." in text or "....." in text


def joined(first: Line, second: Line) -> Line:
    """Two pieces of one line, such as PDFium makes at a superscript, or two cells of a row."""
    # A list's marker may be larger than its item, which is no heading for that.
    main = first if first.size >= second.size and first.text not in BULLETS + "*" else second
    gap = (second.left - first.right) / main.size
    text = first.text.replace(HYPHEN, "-") + ("" if gap < 0.12 else " ") + second.text
    face = first.face if first.face == second.face else "plain"
    gapped = first.gapped or second.gapped or gap > CELL_GAP_EMS
    parts: tuple[Line, ...] = ()
    if first.parts or second.parts or is_apart(first, second):
        parts = (first.parts or (first,)) + (second.parts or (second,))
    right = max(first.right, second.right)
    return Line(text, first.left, right, main.y, main.size, face, gapped, parts)
