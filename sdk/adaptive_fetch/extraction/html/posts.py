"""Rules for a thread: each post keeps its writer's name, and loses the writer's signature."""

import re
from bisect import bisect_left

from adaptive_fetch.extraction.html.blocks import CODE, Block, Outline

_LONGEST_NAME = 60  # With a date, as in "ann commented 3 May".
_NAME_REACH = 15  # How many blocks from its post a name may stand.
_AUTHOR = re.compile(r"user-?name|author")
# A whole post may be marked as having one.
_SIGNATURE = re.compile(r"(?<!has[-_]|ith[-_]|.no[-_])signature")
_MOST_LINES = 20


def tidy_posts(outline: Outline, keep: list[bool]) -> None:
    blocks = outline.blocks
    marks = bytes(keep)
    begin = max(marks.find(1) - _NAME_REACH, 0)
    names = [
        index
        for index, block in enumerate(blocks[begin : marks.rfind(1) + _NAME_REACH], begin)
        if 0 < block.linked <= _LONGEST_NAME
        and ("user" in block.markup or "author" in block.markup)
        if len(block.text) <= _LONGEST_NAME and _AUTHOR.search(block.markup)
    ]
    if len(names) < 2:
        return
    signed = set()
    for start, end, _ in outline.groups:
        first = bisect_left(names, start)
        # A post holds one name, and text apart from it.
        alone = bisect_left(names, end) == first + 1
        if alone and marks.count(1, start, end) > keep[names[first]]:
            signed.add(names[first])
    if len(signed) > 1:
        _drop_signatures(outline, keep)
        for index in signed:  # Or a post would pass for the last writer's.
            keep[index] = True


def _drop_signatures(outline: Outline, keep: list[bool]) -> None:
    blocks = outline.blocks
    alone = [(index, index + 1, block.markup) for index, block in enumerate(blocks) if keep[index]]
    for start, end, markup in (*outline.groups, *alone):
        named = "signature" in markup and end - start <= _MOST_LINES and _SIGNATURE.search(markup)
        if named and not any(map(_has_code, blocks[start:end])):  # A function has one too.
            keep[start:end] = [False] * (end - start)


def _has_code(block: Block) -> bool:
    return block.tag == "pre" or any(bits & CODE for bits, _, _ in block.styles.values())
