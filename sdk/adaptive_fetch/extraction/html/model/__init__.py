"""The learned model that gives each block its chance of being main content.

`weights.msgpack` holds plain arrays. `python -m training` makes it; CREDITS.md says from what.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import msgpack, structs

from adaptive_fetch.extraction.html.blocks import MENU, Block, Outline
from adaptive_fetch.extraction.html.elements import KINDS
from adaptive_fetch.extraction.html.model.features import (
    EDGE_ROWS,
    About,
    Array,
    Vocabulary,
    features,
)
from adaptive_fetch.extraction.html.model.network import Algebra, judge_blocks
from adaptive_fetch.extraction.html.model.words import HASH_BITS

__all__ = [
    "FILE",
    "TAGS",
    "About",
    "Model",
    "from_bytes",
    "shipped_model",
    "to_bytes",
    "vocabulary",
]

FILE = Path(__file__).with_name("weights.msgpack")
# A longer page is judged in parts, which bounds the memory that it takes.
_BLOCKS_AT_ONCE = 8192
# The network is surer of itself than it should be on a site that it has not seen.
_TEMPERATURE = 1.6
_SURE = 0.35  # The mean chance of what it takes for content.
TAGS = frozenset({*KINDS, "button", MENU})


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
        chances = []
        for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
            part = blocks[start : start + _BLOCKS_AT_ONCE]
            if len(part) < len(blocks):
                end = start + len(part)
                groups = [
                    (max(first, start) - start, min(last, end) - start, markup)
                    for first, last, markup in outline.groups
                    if first < end and last > start
                ]
            chance, is_sure = self._judged(part, groups, about)
            if not is_sure:  # The page's classes may mislead, so look without them too.
                bare = [structs.replace(block, markup=_tags(block.markup)) for block in part]
                bare_groups = [(first, last, _tags(markup)) for first, last, markup in groups]
                chance = (chance + self._judged(bare, bare_groups, about)[0]) / 2
            chances.append(chance)
        return np.concatenate(chances)

    def _judged(
        self, blocks: Sequence[Block], groups: Sequence[tuple[int, int, str]], about: About
    ) -> tuple[Array, bool]:
        """The chances, and whether anything is plainly content."""
        page = features(blocks, groups, about, self._vocabulary)
        chance = np.tanh(judge_blocks(page, self._algebra)[0][:, 0] / (2 * _TEMPERATURE)) / 2 + 0.5
        content = chance * page.size[:, 0]
        return chance, content @ chance >= _SURE * content.sum()

    def confidence(self, expected_f1: float) -> float:
        """The F1 that pages of unseen sites reached when the model expected this one."""
        return float(np.interp(expected_f1, *self._calibration))


def _tags(markup: str) -> str:
    return " ".join(filter(TAGS.__contains__, markup.split()))


def to_bytes(arrays: Mapping[str, Array]) -> bytes:
    """MessagePack: for each name, an array's type, shape and bytes."""
    return msgpack.encode({name: (a.dtype.str, a.shape, a.tobytes()) for name, a in arrays.items()})


def from_bytes(data: bytes) -> dict[str, Array]:
    stored = msgpack.decode(data, type=dict[str, tuple[str, list[int], bytes]])
    return {
        name: np.frombuffer(raw, dtype).reshape(shape)
        for name, (dtype, shape, raw) in stored.items()
    }


@cache
def shipped_model() -> Model:
    return Model(from_bytes(FILE.read_bytes()))
