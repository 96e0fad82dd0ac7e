"""Many short texts cut into words and hashed, all at once."""

from collections.abc import Sequence
from string import ascii_letters, digits
from typing import Any

import numpy as np

Ints = np.ndarray[Any, np.dtype[np.integer[Any]]]

HASH_BITS = 18
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(64 - HASH_BITS)
# A word counts by its first eight bytes, which also serves as stemming.
_PREFIX = np.array([2 ** (8 * size) - 1 for size in range(9)], np.uint64)


def _folding(keep: str, *, beyond_ascii: bool) -> bytes:
    """A table that lower-cases letters, makes all digits alike, and the rest NUL."""
    table = bytearray(128) + (bytes(range(128, 256)) if beyond_ascii else bytes(128))
    for character in keep:
        table[ord(character)] = ord("0" if character in digits else character.lower())
    return bytes(table)


_PROSE = _folding(ascii_letters + digits + "$%@", beyond_ascii=True)
_MARKUP = _folding(ascii_letters, beyond_ascii=False)
_MARKUP = _MARKUP[:49] + b"123456" + _MARKUP[55:]  # For h1 to h6.
_PADDING = "\0" * 9


class Words:
    """The words of `texts`: for each its `hash` and its `size` in bytes."""

    def __init__(self, texts: Sequence[str], *, markup: bool = False) -> None:
        # The HTML parser leaves no NUL in any text, so it can part them.
        self.data = data = "\0".join(("", *texts, _PADDING)).encode(errors="replace")
        self.raw = raw = np.frombuffer(data, np.uint8)
        # Text i lies between bounds[i] and bounds[i + 1].
        self.bounds: Ints = (raw == 0).nonzero()[0][: len(texts) + 1]
        folded = data.translate(_MARKUP if markup else _PROSE)
        letters = np.frombuffer(folded, np.uint8)
        inside = letters != 0
        if markup:  # camelCase
            capital = letters != raw
            hump = (capital[1:] > capital[:-1]) & inside[1:]
            starts = ((inside[1:] > inside[:-1]) | hump).nonzero()[0]
            ends = (inside[:-1] & (hump | ~inside[1:])).nonzero()[0]
        else:
            edges = (inside[1:] != inside[:-1]).nonzero()[0]
            starts, ends = edges[::2], edges[1::2]
        self.size: Ints = ends - starts
        eights = np.ndarray(len(folded) - 8, "<u8", folded, 1, (1,))
        keys = eights[starts] & _PREFIX.take(self.size, mode="clip")
        self.hash: Ints = (keys * _SPREAD >> _SHIFT).view(np.int64)
        # The words of text i are those from first[i] up to first[i + 1].
        self.first: Ints = starts.searchsorted(self.bounds)


def leading(rows: Ints, first: Ints, count: int) -> Ints:
    """Each text's first `count` rows, one text a column, filled up with row 0."""
    index = first[:-1] + np.arange(count)[:, None]
    found: Ints = rows.take(index, mode="clip") * (index < first[1:]) if len(rows) else index * 0
    return found
