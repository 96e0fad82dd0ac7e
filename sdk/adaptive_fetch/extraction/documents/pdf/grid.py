"""The rows and columns of a table, from its pieces of text in the order of their drawing."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby, pairwise, starmap

from adaptive_fetch.extraction.documents.pdf.lines import HYPHEN, WRAP_EMS, Line, is_apart, joined

Row = list[list[Line]]  # The lines of each cell.

_CURRENCIES = frozenset("$€£¥")
_MOST_COLUMNS = 60
_SPANNED = 4  # A gutter is crossed by at most one piece for so many on either side of it.


def grid(pieces: Sequence[Line]) -> list[Row]:
    gutters = _gutters([part for piece in pieces for part in piece.parts or (piece,)])
    if not 0 < len(gutters) < _MOST_COLUMNS:
        return []
    rows: list[Row] = []
    last, bottom = math.inf, 0.0
    for column, piece in (each for whole in pieces for each in _placed(whole, gutters)):
        step = (piece.y - bottom) / piece.size
        if column == last and abs(piece.y - rows[-1][column][-1].y) < 0.5 * piece.size:
            rows[-1][column][-1] = joined(rows[-1][column][-1], piece)
            continue
        if column < last or not _is_in_row(rows[-1], column, piece, step):
            rows.append([[] for _ in range(len(gutters) + 1)])
            bottom = piece.y
        elif column > last:
            _take_lines_above(rows, column, piece)
        rows[-1][column].append(piece)
        last, bottom = column, max(bottom, piece.y)
    return _without_split_columns(rows)


def _gutters(pieces: Sequence[Line]) -> list[float]:
    """Where the count of pieces that cover an x falls to none, or to a few that span columns."""
    edges = sorted([(it.left, 1) for it in pieces] + [(it.right, -1) for it in pieces])
    gutters = []
    depth, peak, low, middle = 0, 0, math.inf, 0.0
    for (x, change), (following, _) in pairwise(edges):
        depth += change
        if depth * _SPANNED <= peak and depth < low:
            low, middle = depth, (x + following) / 2
        elif depth and depth >= _SPANNED * low:
            gutters.append(middle)
            peak, low = 0, math.inf
        peak = max(peak, depth)
    return gutters


def _placed(piece: Line, gutters: list[float]) -> Iterator[tuple[int, Line]]:
    """A piece in its column. Narrow gaps part it where they are gutters."""
    for column, parts in groupby(piece.parts or (piece,), lambda it: bisect(gutters, it.left)):
        yield column, reduce(joined, parts)


def _is_in_row(row: Row, column: int, piece: Line, step: float) -> bool:
    """`step` is how far the piece lies below all of the row, in ems."""
    if not row[column]:
        return step < 0.8 or not any(row[1:]) or piece.text[0].islower()
    above = row[column][-1]
    if piece.y - above.y > WRAP_EMS * piece.size:
        return False
    # In the first column, a line by itself may as well head the rows below it.
    return column > 0 or piece.text[0].islower() or above.text[-1] in f"{HYPHEN},"


def _take_lines_above(rows: list[Row], column: int, piece: Line) -> None:
    """Lines that seemed rows of their own are the first cell's, if its neighbour reaches them."""
    cell = rows[-1][0]
    if not cell or any(rows[-1][1:]):
        return
    top = min(piece.y, 2 * piece.y - cell[-1].y) - 0.3 * piece.size
    while len(rows) > 1 and not any(rows[-2][1:]):
        above = rows[-2][0]
        if above[-1].y < top or cell[0].y - above[-1].y > WRAP_EMS * piece.size:
            return
        cell[:0] = rows.pop(-2)[0]


def _without_split_columns(rows: list[Row]) -> list[Row]:
    """A head set to the left over figures set to the right makes two columns of one."""
    columns = [list(column) for column in zip(*rows, strict=True) if any(column)]
    for at in reversed(range(len(columns) - 1)):
        one, other = columns[at : at + 2]
        shared = [(a[0], b[0]) for a, b in zip(one, other, strict=True) if a and b]
        # Or a few words stick out of their cells, after a space that looks like a gap.
        sticks_out = 2 * len(shared) < len(rows) and len(shared) == sum(map(bool, other))
        is_split = sticks_out if shared else one[0] or other[0]
        # Accounts set a currency's sign at the far side of its figure's cell.
        is_a_sign = shared and all(a.text in _CURRENCIES for a, _ in shared)
        if is_a_sign or (is_split and not any(starmap(is_apart, shared))):
            columns[at : at + 2] = [[a + b for a, b in zip(one, other, strict=True)]]
    return [list(row) for row in zip(*columns, strict=True)]
