"""An outline as arrays: all that the network knows of a page. Nothing here names a site."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from adaptive_fetch.extraction.html.blocks import Block
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.model.words import HASH_BITS, Ints, Words, leading

Array = Any  # numpy's in the product, torch's in training.

TEXT_WORDS = 10
MARKUP_WORDS = 18
EDGE_ROWS = 512  # The text table begins with a row for each first byte and each last byte.
_BYTE_KINDS = ("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789", ".!?", ",;", '|/:()[]{}<>=_#*&"')
_KIND_OF_BYTE = bytes(
    next((kind for kind, members in enumerate(_BYTE_KINDS, 1) if chr(byte) in members), 0)
    for byte in range(256)
)
_KINDS = len(_BYTE_KINDS) + 1
_KIN_BUCKETS = 1021
_TOPIC_BITS = 13
_SAMPLE = 128
_F32 = np.float32


class About(Struct, frozen=True):
    """What a page says of itself."""

    title: str
    description: str
    kind: str  # Words from its OpenGraph and JSON-LD types, and from its URL's path.


class Vocabulary(Struct, frozen=True):
    """From a word's hash to its row in the network's tables; row 0 stands for an unknown word."""

    text: Ints
    markup: Ints


class Features(Struct):
    # For each block.
    measures: Array
    size: Array  # In bytes of UTF-8, which compares fairly across scripts.
    text: Array
    markup: Array
    parent: Array  # The smallest group around it.
    page: Array  # The largest.
    opened: Array  # How many groups start at or before it,
    closed: Array  # and how many have ended.
    previous: Array  # The nearest blocks with text, and the last heading.
    following: Array
    heading: Array
    kin: Array  # Blocks with the same markup, in groups with the same markup, share a number.
    # For each group.
    group_measures: Array
    group_markup: Array
    start: Array
    end: Array
    group_parent: Array
    group_page: Array
    by_start: Array  # The groups in the order in which they start.


def features(
    blocks: Sequence[Block],
    groups: Sequence[tuple[int, int, str]],
    about: About,
    vocabulary: Vocabulary,
) -> Features:
    count, root = len(blocks), len(groups) - 1
    index = np.arange(count)
    starts, ends = [group[0] for group in groups], [group[1] for group in groups]
    start, end = np.fromiter(starts, np.intp), np.fromiter(ends, np.intp)
    parent, group_parent = _parents(count, starts, ends)

    # A long block is judged by how it starts and ends.
    whole = [block.text for block in blocks]
    texts = [text if len(text) <= _SAMPLE else text[: _SAMPLE - 1] + text[-1] for text in whole]
    length = np.fromiter(map(len, whole), _F32, count)
    words = Words([*texts, about.title.replace("\0", ""), about.description.replace("\0", "")])
    bounds = words.bounds[: count + 1]
    sampled = bounds[1:] - bounds[:-1]
    size = (sampled - 1).astype(_F32) * np.maximum(length / _SAMPLE, 1)
    text = np.empty((TEXT_WORDS + 2, count), np.intp)
    text[2:] = vocabulary.text.take(leading(words.hash, words.first[: count + 1], TEXT_WORDS))
    text[0] = words.raw[bounds[:-1] + 1]
    text[1] = words.raw[bounds[1:] - 1]
    text[1] += 256

    markups = [block.markup for block in blocks]
    group_markups = [group[2] for group in groups[:-1]]
    names = Words([*markups, *group_markups, about.kind.replace("\0", "")], markup=True)
    rows = vocabulary.markup.take(names.hash)
    known = rows.nonzero()[0]
    markup = leading(rows[known].astype(np.intp), known.searchsorted(names.first), MARKUP_WORDS)
    signature = markup[:4].sum(0) * 31 + markup[0]

    depth = np.fromiter([block.depth for block in blocks], _F32, count)
    linked = np.fromiter([block.linked for block in blocks], _F32, count)
    linked /= length + 0.01
    np.minimum(linked, 1, out=linked)
    kin = (signature[:count] + signature[count:][parent] * 7) % _KIN_BUCKETS
    group_kin = (signature[count:] + group_parent * 131) % _KIN_BUCKETS

    # For each block the index of the first with the same text.
    seen: dict[str, int] = {}
    original = np.fromiter(map(seen.setdefault, whole, range(count)), np.intp, count)
    filled = size > 0
    prose = size * (1 - linked)
    overlaps = _overlaps(words, count)
    is_heading = np.frombuffer(bytes([block.tag in HEADINGS for block in blocks]), bool)
    headline = (overlaps[1] * overlaps[2] * (1 + 2 * is_heading)).argmax()
    running = np.zeros((count + 1, 3))
    running[1:, 0], running[1:, 1], running[1:, 2] = size, prose, is_heading
    running = running.cumsum(0)
    total = running[-1] + 1
    byte_kinds = np.frombuffer(words.data.translate(_KIND_OF_BYTE), np.uint8, bounds[-1])
    kinds = np.bincount((index * _KINDS).repeat(sampled) + byte_kinds, minlength=count * _KINDS)

    measures = np.empty((23, count), _F32)
    measures[0] = size
    measures[1] = np.bincount(kin)[kin]
    measures[2] = np.bincount(original)[original] * filled
    measures[3] = np.abs(index - headline)
    measures[4] = depth
    measures[5] = words.first[1 : count + 1] - words.first[:count]
    np.log1p(measures[:6], out=measures[:6])
    measures[6:11] = np.sqrt(kinds.reshape(count, _KINDS).T[1:] / sampled)
    measures[11:15] = overlaps
    measures[15] = linked
    measures[16] = filled
    measures[17] = (original < index) & filled
    measures[18] = index / count
    measures[19] = running[:-1, 1] / total[1]
    measures[20] = np.sign(index - headline)
    measures[21] = np.sqrt(prose / total[1])
    measures[22] = np.minimum(size, 400) / 400

    held = (running[end] - running[start]).T
    group_measures = np.empty((11, root + 1), _F32)
    group_measures[:3] = held
    group_measures[3] = end - start
    group_measures[4] = np.bincount(group_kin)[group_kin]
    group_measures[5] = np.bincount(parent, minlength=root + 1)
    group_measures[6] = np.bincount(group_parent, minlength=root + 1)
    np.log1p(group_measures[:7], out=group_measures[:7])
    group_measures[7] = held[1] / total[1]
    group_measures[8] = held[1] / (held[0] + 1)
    group_measures[9] = (start <= headline) & (headline < end)
    group_measures[10] = start > headline

    with_text = filled.nonzero()[0] if filled.any() else index
    by_start = start.argsort(kind="stable")
    return Features(
        measures=measures.T,
        size=size[:, None],
        text=text,
        markup=markup[:, :count],
        parent=parent,
        page=np.full(count, root),
        opened=start[by_start].searchsorted(index, "right"),
        closed=end.searchsorted(index, "right"),
        previous=with_text.take(with_text.searchsorted(index) - 1, mode="clip"),
        following=with_text.take(with_text.searchsorted(index, "right"), mode="clip"),
        heading=np.maximum.accumulate(index * is_heading),
        kin=kin,
        group_measures=group_measures.T,
        group_markup=markup[:, count:],
        start=start,
        end=end,
        group_parent=group_parent,
        group_page=np.full(root + 1, root),
        by_start=by_start,
    )


def _parents(count: int, starts: Sequence[int], ends: Sequence[int]) -> tuple[Ints, Ints]:
    root = len(starts) - 1
    parent = [root] * count
    group_parent = [root] * (root + 1)
    for group in range(root - 1, -1, -1):  # Outer groups first.
        start, end = starts[group], ends[group]
        group_parent[group] = parent[start]
        parent[start:end] = [group] * (end - start)
    return np.fromiter(parent, np.intp), np.fromiter(group_parent, np.intp)


def _overlaps(words: Words, count: int) -> Array:
    """How much each block shares with the page's other text, its title and its description."""
    first = words.first
    body, title_end = first[count], first[count + 1]
    keys = words.hash >> HASH_BITS - _TOPIC_BITS
    source = np.zeros(1 << _TOPIC_BITS, np.uint8)
    source[keys[title_end:]] = 2
    source[keys[body:title_end]] |= 1
    found = source.take(keys[:body])
    # Short words are common to every subject.
    recurring = (np.bincount(keys).take(keys[:body]) > 2) & (words.size[:body] > 4)
    # Three counts in one integer, to sum them in one pass.
    running = np.zeros(body + 1, np.int64)
    (_PACKED.take(found) + recurring).cumsum(out=running[1:])
    packed = running[first[1 : count + 1]] - running[first[:count]]
    shared = np.empty((4, count), _F32)
    shared[0] = packed & 0xFFFFF
    shared[1] = shared[2] = packed >> 20 & 0xFFFFF
    shared[3] = packed >> 40
    in_title = np.minimum(shared[2] / max(title_end - body, 1), 1)
    shared /= np.maximum(first[1 : count + 1] - first[:count], 1)
    shared[2] = in_title
    return shared


_PACKED = np.array([0, 1 << 20, 1 << 40, (1 << 20) + (1 << 40)], np.int64)
