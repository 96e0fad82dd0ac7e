"""The gaps inside a line, at which a table's cells may part.

PDFium shows none inside one piece of text, which is how TeX sets a whole row. So they are measured
word by word, but only where a page looks spread out.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice, pairwise, starmap
from statistics import median

from adaptive_fetch.extraction.documents.pdf.characters import Characters
from adaptive_fetch.extraction.documents.pdf.lines import (
    CELL_GAP_EMS,
    Line,
    has_leaders,
    is_apart,
    pitch,
    steps_right,
)

_SPACE = re.compile(r"\s+")
_LEAST_GAP_EMS = 0.42
_WIDEST_JUSTIFIED_EMS = 0.9
_NARROW_EMS = 13
_SPARSE = 1.15  # Times the usual width of a character.
_REACH = 3  # Lines.


def mark_parts(lines: Sequence[Line], parts_of: Callable[[Line], tuple[Line, ...]]) -> None:
    """Measure each line that looks spread out and, where it has a gap, its neighbours in turn."""
    sparse = _SPARSE * median([*map(pitch, lines[::4])] or [0.0])
    beside = {at for at in range(1, len(lines)) if steps_right(lines[at - 1], lines[at])}
    pending = [at for at, line in enumerate(lines) if line.gapped or _is_wider(line, sparse)]
    pending += beside
    measured = set()
    while pending:
        if (at := pending.pop()) not in measured and 0 <= at < len(lines):
            measured.add(at)
            line = lines[at]
            line.parts = parts_of(line) if _may_be_a_row(line) else ()
            # One gap, as after a list's marker or a term, is no sign of a table.
            gaps = sum(starmap(is_apart, pairwise(line.parts)))
            if at in beside or gaps > (line.face != "bold"):
                pending += range(at - _REACH, at + _REACH + 1)


def _is_wider(line: Line, ems: float) -> bool:
    room = ems * line.size * (len(line.text) + 2)
    return line.right - line.left > room and line.face != "mono"


def _may_be_a_row(line: Line) -> bool:
    # Justified in a narrow cell, a line's few spaces are as wide as any gutter.
    is_wrapped = line.text[0].islower() and line.right - line.left < _NARROW_EMS * line.size
    return " " in line.text and not is_wrapped and not has_leaders(line.text)


class Gaps:
    def __init__(self, chars: Characters) -> None:
        self._chars = chars

    def within(self, line: Line, start: int, end: int) -> list[tuple[int, int, float, float]]:
        """Where each starts and ends in the page's text, and on the page."""
        box = self._chars.box
        spaces = (found.span() for found in _SPACE.finditer(self._chars.text, start, end))
        gaps = [(at, after, box(at - 1)[2], box(after)[0]) for at, after in spaces]
        least = (CELL_GAP_EMS if line.face == "mono" else _LEAST_GAP_EMS) * line.size
        if len(gaps) > 2:
            space = min(right - left for _, _, left, right in gaps)
            least = max(least, 1.7 * space) if space < _WIDEST_JUSTIFIED_EMS * line.size else least
        is_added = self._chars.is_added
        return [
            (at, after, left, right)
            for at, after, left, right in gaps
            if right - left > least or (self._draws_spaces and is_added(at))
        ]

    @cached_property
    def _draws_spaces(self) -> bool:
        """Where spaces are characters, one that PDFium made up is a gap, however narrow."""
        spaces = islice(_SPACE.finditer(self._chars.text), 0, 100, 10)
        return not all(self._chars.is_added(found.start()) for found in spaces)
