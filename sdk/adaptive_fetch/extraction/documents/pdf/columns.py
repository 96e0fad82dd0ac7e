"""Reading order. The order of drawing is usually right, and is kept unless the layout denies it."""

import re
from collections import Counter
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median, median_low

from adaptive_fetch.extraction.documents.pdf.lines import RIGHT_TO_LEFT, Line, joined
from adaptive_fetch.extraction.documents.pdf.tables import with_tables

_COLUMN_EMS = 7  # Narrower lines are a table's cells.
_MOST_RUNS = 200
_WORDS = re.compile(r"\w\W? \W?\w+\W? \W?\w|[\u0e00-\u0e7f\u3040-\u9fff]{6}")
_by_y = attrgetter("y")


def in_reading_order(lines: list[Line], depth: int = 0) -> list[list[Line]]:
    """The page as runs: lines that follow each other down one column."""
    gutter = _gutter(lines) if depth < 3 else None
    if gutter is None:
        return _runs(lines)
    drawn = {id(line): index for index, line in enumerate(lines)}

    def as_drawn(some: list[Line]) -> list[Line]:
        return sorted(some, key=lambda line: drawn[id(line)])

    # Lines that cross the gutter part the page into bands, each of which may be in columns.
    bands = groupby(sorted(lines, key=_by_y), key=lambda line: line.left < gutter < line.right)
    runs: list[list[Line]] = []
    whole: list[Line] = []
    for crossing, members in bands:
        band = list(members)
        if not crossing and whole and _ends_paragraph(whole[-1], band):
            whole.append(band.pop(0))
        left = [line for line in band if line.left < gutter]
        right = [line for line in band if line.left >= gutter]
        if crossing or _drawn_in_order(as_drawn(band), gutter) or not _are_columns(left, right):
            whole += band
            continue
        if sum(bool(RIGHT_TO_LEFT.search(line.text)) for line in band) > len(band) / 2:
            left, right = right, left
        runs += _runs(as_drawn(whole))
        whole = []
        for column in (left, right):
            runs += in_reading_order(as_drawn(column), depth + 1)
    if not runs:
        return _runs(lines)
    return runs + _runs(as_drawn(whole))


def _gutter(lines: list[Line]) -> float | None:
    """An x just left of where several long lines start, with long lines ending before it."""
    long = [line for line in lines if line.right - line.left > _COLUMN_EMS * line.size]
    if len(long) < 4:
        return None
    first_end = sorted([line.right for line in long])[1]
    starts = Counter([line.left // 3 * 3 - 1 for line in long if line.left > first_end])
    edges = [x for x, count in starts.most_common(6) if count >= 2]
    crossings = {x: sum(line.left < x < line.right for line in lines) for x in edges}
    return min(edges, key=lambda x: (crossings[x], x), default=None)


def _ends_paragraph(above: Line, band: list[Line]) -> bool:
    """The short last line of an abstract does not reach the gutter, yet is in no column."""
    line = band[0]
    alone = len(band) == 1 or band[1].y - line.y > 0.5 * line.size
    return alone and line.size == above.size and line.y - above.y < 1.5 * line.size


def _drawn_in_order(drawn: list[Line], gutter: float) -> bool:
    """Whether a stretch of the left side comes first, and the sides seldom alternate."""
    sides = [list(side) for _, side in groupby(drawn, key=lambda line: line.left < gutter)]
    first = next((side for side in sides if len(side) > 1), None)
    return first is not None and first[0].left < gutter and len(drawn) >= 3 * len(sides)


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """Whether both sides are running text. A table, or terms with meanings, is read by rows."""
    if len(left) < 2 or len(right) < 2 or right[0].y > left[-1].y or left[0].y > right[-1].y:
        return False
    pitch = median_low(line.left for line in right) - median_low(line.left for line in left)
    # Lines that run from gutter to gutter on both sides, whatever else is among them.
    if all(_full_lines(side, pitch) >= max(5, len(side) / 5) for side in (left, right)):
        return True
    narrow, wide = sorted(widths := (_measure(left), _measure(right)))
    # Terms with their meanings are unequal too, but a term is no sentence that runs on.
    least = 0.3 if all(map(_runs_on, (left, right))) else 0.75
    if narrow < _COLUMN_EMS or narrow < least * wide:
        return False
    # Text fills its column, and is set close. A table's rows are padded and its cells short.
    size = median(line.size for line in left)
    filled = widths[0] * size / pitch
    step = median(below.y - above.y for above, below in pairwise(left)) / size
    both = left + right
    if sum(line.text[-1] in ".!?。" for line in both) > 0.8 * len(both):  # A sentence a line.
        return len(left) >= 3 and filled > 0.3 and step < 2.1
    if all(sum(line.text[0].islower() for line in side) > len(side) / 3 for side in (left, right)):
        return filled > 0.5
    return len(left) >= 4 and filled > 0.4 and step < 1.65


def _runs_on(lines: list[Line]) -> bool:
    inside = sum(line.text[0].islower() and line.text.count(" ") >= 3 for line in lines)
    return inside >= max(5, len(lines) / 2)


def _full_lines(lines: list[Line], pitch: float) -> int:
    full = (line for line in lines if 0.82 * pitch < line.right - line.left < pitch)
    return sum(not line.gapped and line.text.count(" ") >= 4 for line in full)


def _measure(lines: list[Line]) -> float:
    """The width in ems that most of the lines fill with words, or 0 if there is none."""
    ems = [(line.right - line.left) / line.size for line in lines]
    width = sorted(ems)[len(ems) * 3 // 4]
    filling = [
        line for line, each in zip(lines, ems, strict=True) if 0.8 < each / max(width, 1) < 1.2
    ]
    worded = sum(not line.gapped and _WORDS.search(line.text) is not None for line in filling)
    return width if worded > 0.55 * len(lines) else 0.0


def _runs(lines: list[Line]) -> list[list[Line]]:
    """A table is a run by itself."""
    runs: list[list[Line]] = []
    lines, last = with_tables(lines), None
    for before, line in pairwise(lines[:1] + lines):
        if (
            last is None
            or not -0.8 * line.size < line.y - last.y < 6 * line.size
            or "table" in (last.face, line.face)
        ):
            runs.append([])
        elif _beside(last, line) and not _under(before, line):
            runs[-1][-1] = last = joined(last, line)
            continue
        runs[-1].append(last := line)
    if len(runs) > _MOST_RUNS:
        return runs
    # What was drawn late, such as a title, moves ahead of the runs that lie wholly below it.
    ordered: list[list[Line]] = []
    for run in runs:
        at = len(ordered)
        while at and run[-1].y < ordered[at - 1][0].y - 1 and _overlap(run, ordered[at - 1]):
            at -= 1
        ordered.insert(at, run)
    if len(ordered) > 3 and ordered == runs[::-1]:  # The page was drawn from its foot upwards.
        return [[line for run in ordered for line in run]]
    return ordered


def _beside(last: Line, line: Line) -> bool:
    return abs(line.y - last.y) < 0.6 * max(line.size, last.size) and line.left > last.left


def _under(above: Line, line: Line) -> bool:
    """Both lines of a cell are level with a neighbour of one line that is centred on them."""
    return line.y - above.y > line.size == above.size and line.left < above.right


def _overlap(one: list[Line], other: list[Line]) -> bool:
    return all(
        min(line.left for line in a) < max(line.right for line in b)
        for a, b in ((one, other), (other, one))
    )
