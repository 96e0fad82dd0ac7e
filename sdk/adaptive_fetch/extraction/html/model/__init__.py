"""The learned model that gives each block its chance of being main content.

`weights.npz` holds plain arrays. `python -m training` makes it; CREDITS.md says from what.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from adaptive_fetch.extraction.html.blocks import Outline
from adaptive_fetch.extraction.html.model.features import (
    EDGE_ROWS,
    About,
    Array,
    Vocabulary,
    features,
)
from adaptive_fetch.extraction.html.model.network import Algebra, judge_blocks
from adaptive_fetch.extraction.html.model.words import HASH_BITS

__all__ = ["FILE_NAME", "About", "Model", "shipped_model", "vocabulary"]

FILE_NAME = "weights.npz"
# A longer page is judged in parts, which bounds the memory that it takes.
_BLOCKS_AT_ONCE = 8192


def vocabulary(arrays: Mapping[str, Array]) -> Vocabulary:
    """The tables that lead from the hashes of the known words to their rows."""
    tables = {}
    for name, first_row in ("text", EDGE_ROWS), ("markup", 1):
        hashes = arrays[f"{name}.words"]
        tables[name] = np.zeros(1 << HASH_BITS, np.uint16)
        tables[name][hashes] = np.arange(len(hashes)) + first_row
    return Vocabulary(**tables)


class Model:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._vocabulary = vocabulary(arrays)
        self._algebra = Algebra({name: array.astype(np.float32) for name, array in arrays.items()})
        self._calibration = arrays["calibration"]

    def chances(self, outline: Outline, about: About) -> Array:
        blocks, groups = outline.blocks, outline.groups
        odds = []
        for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
            part = blocks[start : start + _BLOCKS_AT_ONCE]
            if len(part) < len(blocks):
                end = start + len(part)
                groups = [
                    (max(first, start) - start, min(last, end) - start, markup)
                    for first, last, markup in outline.groups
                    if first < end and last > start
                ]
            page = features(part, groups, about, self._vocabulary)
            odds.append(judge_blocks(page, self._algebra)[-1][:, 0])
        return np.tanh(np.concatenate(odds) / 2) / 2 + 0.5

    def confidence(self, expected_f1: float) -> float:
        """The F1 that pages of unseen sites reached when the model expected this one."""
        return float(np.interp(expected_f1, *self._calibration))


@cache
def shipped_model() -> Model:
    with files(__name__).joinpath(FILE_NAME).open("rb") as file:
        return Model(dict(np.load(file, allow_pickle=False)))
