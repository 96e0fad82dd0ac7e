"""From a page's label to a target for each of its blocks."""

import re
from collections import defaultdict
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaptive_fetch.extraction.html.blocks import Outline

Floats = NDArray[np.float32]
WORD = re.compile(r"\w+")
_RUN = 3
_MAX_PLACES = 30


def from_text(outline: Outline, text: str) -> Floats:
    """The share of each block's words that are in the labelled text.

    Each labelled word is claimed once, by the longest run that holds it, so that a teaser or a
    second copy of the content does not count as content.
    """
    by_block = [WORD.findall(block.text.lower()) for block in outline.blocks]
    bounds = [0, *accumulate(map(len, by_block))]
    page, wanted = [word for words in by_block for word in words], WORD.findall(text.lower())
    matched, claimed = np.zeros(len(page), bool), np.zeros(len(wanted), bool)
    for length, here, there in sorted(_common_runs(page, wanted), key=lambda run: -run[0]):
        free = ~(matched[here : here + length] | claimed[there : there + length])
        if free.sum() >= min(_RUN, length):
            matched[here : here + length] |= free
            claimed[there : there + length] |= free

    # Blocks too short for a run match whole, those nearest to matched text first.
    places = defaultdict(list)
    for there in np.flatnonzero(~claimed).tolist():
        places[wanted[there]].append(there)
    anchors = np.flatnonzero(matched)
    short = [i for i, words in enumerate(by_block) if 0 < len(words) < _RUN and words[0] in places]
    if len(anchors):
        short.sort(key=lambda i: np.abs(anchors - bounds[i]).min())
    for i in short:
        words, span = by_block[i], slice(bounds[i], bounds[i + 1])
        far = len(anchors) and np.abs(anchors - bounds[i]).min() > 60
        if matched[span].any() or far:
            continue
        for there in places[words[0]]:
            end = there + len(words)
            if wanted[there:end] == words and not claimed[there:end].any():
                matched[span] = claimed[there:end] = True
                break
    running = np.concatenate([[0], matched.cumsum()])[bounds]
    return (np.diff(running) / np.maximum(np.diff(bounds), 1)).astype(np.float32)


def _common_runs(page: list[str], wanted: list[str]) -> list[tuple[int, int, int]]:
    places = defaultdict(list)
    for there in range(len(wanted) - _RUN + 1):
        places[tuple(wanted[there : there + _RUN])].append(there)
    runs = []
    for here in range(len(page) - _RUN + 1):
        for there in places.get(tuple(page[here : here + _RUN]), [])[:_MAX_PLACES]:
            if here and there and page[here - 1] == wanted[there - 1]:
                continue
            length, most = _RUN, min(len(page) - here, len(wanted) - there)
            while length < most and page[here + length] == wanted[there + length]:
                length += 1
            runs.append((length, here, there))
    return runs


def from_snippets(outline: Outline, label: dict[str, Any]) -> tuple[Floats, Floats]:
    """Targets, and how far each can be trusted, from snippets that must and must not appear."""
    texts = [" ".join(block.text.split()) for block in outline.blocks]
    target, trust = np.zeros(len(texts), np.float32), np.zeros(len(texts), np.float32)

    def holding(snippet: str) -> list[int]:
        snippet = " ".join(snippet.split())
        return [i for i, text in enumerate(texts) if snippet in text]

    found = [places for snippet in label["with"] if (places := holding(snippet))]
    sure = [places[0] for places in found if len(places) == 1]
    wanted = [
        min(places, key=lambda i: abs(i - float(np.median(sure or places)))) for places in found
    ]
    if len(set(wanted)) > 1:
        # The snippets come from the start, the middle and the end. Like blocks between them are
        # probably content, and what lies outside the element around them all is probably not.
        first, last = min(wanted), max(wanted)
        around = [(a, b) for a, b, _ in outline.groups if a <= first and last < b]
        start, end = around[0]
        trust[: max(start - 8, 0)] = trust[end + 3 :] = 0.05
        looks = {(outline.blocks[i].tag, outline.blocks[i].depth) for i in wanted}
        depths = {depth for _, depth in looks}
        for i in range(first, last):
            block = outline.blocks[i]
            alike = (block.tag, block.depth) in looks or (
                block.tag[0] == "h" and block.depth in depths
            )
            if alike and block.linked < len(block.text) / 2:
                target[i], trust[i] = 1, 0.15
    for snippet in label["without"]:
        places = holding(snippet)
        for i in places:
            target[i], trust[i] = 0, 1 / len(places) ** 0.5
    target[wanted] = trust[wanted] = 1
    return target, trust
