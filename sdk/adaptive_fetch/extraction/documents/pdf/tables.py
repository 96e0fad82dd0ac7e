"""Tables, found by their text alone: rules are optional, but columns have clear space between them.

The gaps give the columns. The order of drawing gives the rows, since nearly every program draws a
table cell by cell, and so goes back to the left only for a new row.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import median_high

from adaptive_fetch.extraction.documents.pdf.grid import Row, grid
from adaptive_fetch.extraction.documents.pdf.lines import (
    BULLETS,
    RIGHT_TO_LEFT,
    TALLEST_CELL_EMS,
    WRAP_EMS,
    Line,
    Table,
    has_leaders,
    is_apart,
    steps_right,
)

_MOST_STEP_EMS = 3.5  # From one row down to the next.
_CLEAR_EMS = 1.6
_LOOK_AHEAD = 6  # Lines.
_LEAST_FILLED = 0.45  # A share of the cells.
_MARKER = re.compile(rf"[{BULLETS}*–-]|[(\[]?(?:\d{{1,3}}(?:\.\d+)*|[a-z]|[ivx]+)[.)\]]")


def with_tables(lines: list[Line]) -> list[Line]:
    """The lines as drawn, with one Table in the place of each table's."""
    result, done = [], 0
    for start, end in _stretches(lines):
        rows = grid(lines[start:end])
        if _is_a_table(rows):
            result += [*lines[done:start], _table(lines[start:end], rows)]
            done = end
    return result + lines[done:]


def _stretches(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """The runs of lines that step to the right again and again, and that no prose crosses."""
    end = 0
    for index, (above, line) in enumerate(pairwise([*lines[:1], *lines])):
        if index >= end and (line.parts or line.left > above.right):
            if steps_right(above, line):
                start = _top(lines, index, end)
            elif _first_gap(line, is_row=line.face == "bold"):
                start = index
            else:
                continue
            if (found := _end(lines, start, index)) > index + 1:
                yield start, (end := found)


def _end(lines: Sequence[Line], start: int, first: int) -> int:
    """Where the last row ends. `first` is the first line that steps to the right."""
    end, bottom, gap = first, lines[first].y, (0.0, 0.0)
    for index in range(first, len(lines)):
        above, line = lines[max(index - 1, start)], lines[index]
        inner, beside = _first_gap(line, is_row=True), steps_right(above, line)
        if index > first and not beside:
            is_prose = not inner and line.left < gap[0] and line.right > gap[1]
            coming = lines[index : index + _LOOK_AHEAD]
            is_next = above.face != "bold" and index > first + 2 and _is_a_head(coming)
            if is_prose or is_next or _is_far(lines[end - 1], coming, bottom):
                break
        if beside and (end < index or above.left < gap[1] or index == first):
            gap = above.right, line.left  # That between the row's first two cells.
        elif inner and not beside:
            gap = inner
        if beside or inner or (end == index and line.left > gap[0] and _wraps(above, line)):
            end = index + 1
        bottom = max(bottom, line.y)
    return end


def _first_gap(line: Line, *, is_row: bool) -> tuple[float, float] | None:
    """In a row whose cells are all full, narrow gaps will do."""
    gaps = list(pairwise(line.parts))
    wide = [each for each in gaps if is_apart(*each)] or (gaps if is_row and gaps[1:] else [])
    return (wide[0][0].right, wide[0][1].left) if wide else None


def _wraps(above: Line, line: Line) -> bool:
    return 0 < line.y - above.y < WRAP_EMS * line.size and line.left < above.right


def _is_a_head(coming: Sequence[Line]) -> bool:
    """A row of totals may be bold too, but has figures."""
    if coming[0].face != "bold":
        return False
    row = [coming[0], *(b for _, b in takewhile(lambda it: steps_right(*it), pairwise(coming)))]
    is_worded = all(it.face == "bold" and not any(map(str.isdigit, it.text)) for it in row)
    return is_worded and sum(len(it.parts) or 1 for it in row) > 2


def _is_far(last: Line, coming: Sequence[Line], bottom: float) -> bool:
    line = coming[0]
    # A short cell may stand at the foot of its row.
    top = min(each.y for each in coming if each is line or each.left > line.right)
    is_near = -TALLEST_CELL_EMS < (top - bottom) / line.size < _MOST_STEP_EMS
    return not is_near or abs(line.size - last.size) > 0.25 * last.size


def _top(lines: Sequence[Line], index: int, least: int) -> int:
    """Where the first cell starts, which may have several lines level with the second."""
    start, second = max(index - 1, least), lines[index]
    while start > least and lines[start - 1].y > second.y - 0.8 * second.size:
        if not _wraps(lines[start - 1], lines[start]) or lines[start - 1].right > second.left:
            break
        start -= 1
    return start


def _is_a_table(rows: list[Row]) -> bool:
    filled = [[cell for cell in row if cell] for row in rows]
    full = [row for row in filled if len(row) > 1]
    if len(full) < 2 or 2 * len(full) < len(rows):
        return False
    lines = [line for row in filled for cell in row for line in cell]
    if all(line.face == "mono" for line in lines) or any(
        has_leaders(line.text) or RIGHT_TO_LEFT.search(line.text) for line in lines
    ):
        return False
    columns = [[cell for cell in column if cell] for column in zip(*rows, strict=True)]
    if 3 * sum(map(_is_aligned, columns)) < 2 * len(columns):
        return False
    width = sum(3 * len(cells) > len(full) and _holds_values(cells) for cells in columns)
    if all(cell and cell[0].face == "bold" for cell in rows[0]) and full[1][-1][0].face != "bold":
        return width > 1  # It has a head.
    # The spaces of justified lines may fall under each other, but none of them is this wide.
    gaps = ((b[0].left - a[0].right) / a[0].size for row in full for a, b in pairwise(row))
    is_filled = sum(map(len, filled)) > _LEAST_FILLED * len(rows) * len(columns)
    return width > 2 and len(full) > 2 and is_filled and max(gaps) > _CLEAR_EMS


def _is_aligned(cells: Row) -> bool:
    """To the left, the right or the middle. Its head may be set in another way."""
    places = ((it[0].left, it[-1].right, (it[0].left + it[0].right) / 2) for it in cells)
    sides = zip(*places, strict=True)
    least = max(0.7 * len(cells), 2) - 1
    edges = ((xs, median_high(xs)) for xs in sides)
    return any(sum(abs(x - usual) < 2 for x in xs) > least for xs, usual in edges)


def _holds_values(cells: Row) -> bool:
    """A list's markers, the numbers of equations or a label on each line make no column."""
    texts = {cell[0].text for cell in cells}
    return len(texts) > 1 and not all(map(_MARKER.fullmatch, texts))


def _table(lines: list[Line], rows: list[Row]) -> Table:
    first = lines[0]
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    return Table(first.text, left, right, first.y, first.size, "table", rows=rows)
