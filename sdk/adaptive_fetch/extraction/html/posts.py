"""Rules for a thread: each post keeps its writer's name, and loses the writer's signature."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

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
    posts = {}  # The widest run of blocks around each name that holds no other.
    for start, end, _ in outline.groups:
        first = bisect_left(names, start)
        if bisect_left(names, end) == first + 1:
            posts[names[first]] = range(start, end)
    signed = [at for at, post in posts.items() if marks.count(1, post.start, post.stop) > keep[at]]
    if len(signed) > 1:
        signed += _add_short_posts(blocks, keep, posts, signed)
        _drop_signatures(outline, keep)
        for index in signed:  # Or a post would pass for the last writer's.
            keep[index] = True


def _add_short_posts(
    blocks: Sequence[Block], keep: list[bool], posts: dict[int, range], signed: list[int]
) -> list[int]:
    """Keep a reply such as "Thanks!", whose text is set as the others' is. Returns their names."""

    def setting(index: int) -> tuple[str, int]:
        return blocks[index].tag, blocks[index].depth

    sizes: Counter[tuple[str, int]] = Counter()
    for index in (at for name in signed for at in posts[name] if keep[at] and at != name):
        sizes[setting(index)] += len(blocks[index].text)
    [(usual, _)], writers = sizes.most_common(1), set(map(setting, signed))
    added, first = [], min(signed)
    for name in sorted(posts.keys() - signed):
        text = [at for at in posts[name] if setting(at) == usual and not blocks[at].linked]
        if text and setting(name) in writers and name > first:
            added.append(name)
            for index in text:
                keep[index] = bool(blocks[index].text)
    return added


def _drop_signatures(outline: Outline, keep: list[bool]) -> None:
    blocks = outline.blocks
    alone = [(index, index + 1, block.markup) for index, block in enumerate(blocks) if keep[index]]
    for start, end, markup in (*outline.groups, *alone):
        named = "signature" in markup and end - start <= _MOST_LINES and _SIGNATURE.search(markup)
        if named and not any(map(_has_code, blocks[start:end])):  # A function has one too.
            keep[start:end] = [False] * (end - start)


def _has_code(block: Block) -> bool:
    return block.tag == "pre" or any(bits & CODE for bits, _, _ in block.styles.values())
