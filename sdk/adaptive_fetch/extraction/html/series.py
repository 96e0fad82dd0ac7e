"""Like boxes in a row, such as posts or products. The model tires of them towards the end."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from adaptive_fetch.extraction.html.blocks import Outline
from adaptive_fetch.extraction.html.copies import setting_of, unnumbered
from adaptive_fetch.extraction.html.model.features import Array

_MOST_NESTING = 6  # Of series in series, on average.
_SOME = 0.3  # A share of the boxes.
_LEAST_IF_MOST, _LEAST_IF_SOME = 0.2, 0.3  # Chances.


def complete_series(outline: Outline, chance: Array, keep: list[bool]) -> None:
    """A part that is kept in many of the boxes is kept in those where it is only doubted."""
    blocks, marks = outline.blocks, bytes(keep)
    missed = ((chance > _LEAST_IF_MOST) > np.frombuffer(marks, bool)).tobytes()
    room = _MOST_NESTING * len(blocks)
    for start, end in _series(outline) if 1 in missed else ():
        if marks.find(1, start, end) < 0 or missed.find(1, start, end) < 0:
            continue
        if (room := room - (end - start)) < 0:
            return
        parts = defaultdict(list)
        for index in range(start, end):
            if blocks[index].text:
                parts[setting_of(blocks[index])].append(index)
        for places in parts.values():
            share = sum(map(marks.__getitem__, places)) / len(places)
            if _SOME < share < 1:
                least = _LEAST_IF_MOST if share > 0.5 else _LEAST_IF_SOME
                for index in places:
                    is_a_label = blocks[index].text.endswith(":")  # It goes with what follows it.
                    keep[index] |= bool(chance[index] > least) and not is_a_label


def _series(outline: Outline) -> Iterator[tuple[int, int]]:
    """The start and end of each run of two or more boxes with the same names."""
    runs: dict[tuple[int, bytes], tuple[int, bool]] = {}  # By its end and names.
    for start, end, markup in outline.groups:
        names = unnumbered(markup)
        before = runs.pop((start, names), None) or runs.pop((start - 1, names), None)
        runs[end, names] = (before[0], True) if before else (start, False)
    return ((start, end) for (end, _), (start, is_several) in runs.items() if is_several)
