"""Pieces of a line that were drawn apart from it.

Renderers of HTML paint list markers, and positioned or translucent words, after the page's text.
They paint floats, such as the date at the end of a line, before it.
"""

import re
from bisect import bisect_left, bisect_right
from functools import reduce
from itertools import pairwise
from typing import Protocol

from adaptive_fetch.extraction.documents.pdf.lines import BULLETS, Line, joined

_MARKER = re.compile(rf"[{BULLETS}]|(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}})[.)]")
_MARKER_EMS = 2
_SPACE_EMS = 0.6
_MOST_IN_ROW = 12
_MOST_IN_CELL = 30


class Cutter(Protocol):
    def around(self, line: Line, stray: Line) -> tuple[Line, Line] | None: ...
    def at_gaps(self, line: Line) -> list[Line]: ...


def with_strays_in_place(lines: list[Line], cutter: Cutter) -> list[Line]:
    downwards = sorted(range(len(lines)), key=lambda index: lines[index].y)
    heights = [lines[index].y for index in downwards]
    # For each line as drawn, its pieces from left to right. A stray's list is emptied.
    pieces = [[line] for line in lines]
    floats: dict[int, list[Line]] = {}
    for index, stray in enumerate(lines):
        low = bisect_left(heights, stray.y - 0.2 * stray.size)
        high = bisect_right(heights, stray.y + 0.2 * stray.size, low)
        if not 1 < high - low <= _MOST_IN_ROW:
            continue
        if index and pieces[index - 1] and _follows(lines[index - 1], stray):
            continue
        alone = len(pieces[index]) == 1 and not any(
            _follows(stray, line) for line in lines[index + 1 : index + 2]
        )
        for other in downwards[low:high]:
            if other < index and _next_cell(lines, other, index):
                continue
            if other < index and (merged := _merged(stray, pieces[other], cutter)):
                pieces[other], pieces[index] = merged, []
                break
            if other > index and alone and _leaves_room(lines, other, stray):
                floats.setdefault(other, []).append(pieces[index].pop())
                break
    rows = (each + floats.get(index, []) for index, each in enumerate(pieces))
    return [reduce(joined, row) for row in rows if row]


def _follows(last: Line, line: Line) -> bool:
    """Whether it was drawn in its turn, as the parts of a formula and the cells of a row are."""
    return abs(line.y - last.y) < 2 * line.size and line.right > last.left


def _next_cell(lines: list[Line], other: int, index: int) -> bool:
    """Whether it was drawn right after a cell that wraps, and stands clear of all of that cell."""
    if not 1 < index - other <= _MOST_IN_CELL:
        return False
    cell = lines[other:index]
    close = all(0 < below.y - above.y < 2 * above.size for above, below in pairwise(cell))
    return close and all(line.right < lines[index].left for line in cell)


def _leaves_room(lines: list[Line], index: int, stray: Line) -> bool:
    """Whether a line ends before a stray, while the text just below it runs on underneath."""
    line = lines[index]
    return line.right < stray.left and any(
        0 < below.y - line.y < 6 * line.size and below.left < line.right < stray.left < below.right
        for below in lines[index + 1 : index + 4]
    )


def _merged(stray: Line, pieces: list[Line], cutter: Cutter) -> list[Line] | None:
    """PDFium makes one line of several strays that share a baseline."""
    if not pieces or len(pieces) > _MOST_IN_ROW:
        return None
    among = stray.left < pieces[-1].right and pieces[0].left < stray.right
    merged, strays = list(pieces), cutter.at_gaps(stray) if among else [stray]
    return merged if all(_place(each, merged, cutter) for each in strays) else None


def _place(stray: Line, pieces: list[Line], cutter: Cutter) -> bool:
    before = (pieces[0].left - stray.right) / stray.size
    after = (stray.left - pieces[-1].right) / stray.size
    if -0.1 < before < (_MARKER_EMS if _MARKER.fullmatch(stray.text) else _SPACE_EMS):
        pieces.insert(0, stray)
        return True
    if -0.1 < after < _SPACE_EMS:
        pieces.append(stray)
        return True
    for at, piece in enumerate(pieces):
        inside = piece.left < stray.left and stray.right < piece.right
        if inside and (parts := cutter.around(piece, stray)):
            pieces[at : at + 1] = parts[0], stray, parts[1]
            return True
    return False
