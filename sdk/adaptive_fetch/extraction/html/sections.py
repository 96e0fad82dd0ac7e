"""A document's sections stay whole. The model takes a short one, or one of links, for a menu.

Generators of manuals give each heading an id made of its words. A site's own boxes seldom have one.
"""

import re
from bisect import bisect_left

from turbohtml import Element

from adaptive_fetch.extraction.html.blocks import Block, Outline
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.gaps import gaps
from adaptive_fetch.extraction.html.model.features import Array

_TEXT = frozenset({"p", "li", "dt", "dd", "pre", "td", "th"})
_BOX = re.compile(r" (?:aside|div|figure|footer|form|header|nav|section) (?!paragraph|[ou]list)")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_LEAST, _LEAST_WITHOUT_ID = 0.04, 0.15  # Chances.
_TITLE_REACH = 4  # Blocks.


def complete_sections(outline: Outline, chance: Array, keep: list[bool]) -> None:
    blocks = outline.blocks
    headings = [index for index, block in enumerate(blocks) if block.tag in HEADINGS]
    named = {at for at in headings if keep[at] and _has_its_id(blocks[at])}
    settings = {(blocks[at].tag, blocks[at].depth) for at in named}
    boxes: dict[int, int] = {}

    def keep_text(heading: int, start: int, end: int, least: float) -> int:
        """Keep a heading's plain text from `start` on, and say where that ends."""
        if not boxes:
            boxes.update((first, last) for first, last, it in outline.groups if _BOX.search(it))
        depth = blocks[heading].depth
        for index in range(start, end):
            block = blocks[index]
            is_plain = block.tag in _TEXT and index not in boxes and not _BOX.search(block.markup)
            goes_on = index > start and block.frame is not None  # No list is cut in half.
            if not is_plain or block.depth < depth or (chance[index] < least and not goes_on):
                return index
            keep[index] = bool(block.text)
        return end

    def is_next(index: int) -> bool:
        block = blocks[index]
        is_peer = (block.tag, block.depth) in settings or chance[index] > _LEAST_WITHOUT_ID
        return block.tag in HEADINGS and is_peer and _has_its_id(block)

    for start, end in gaps(keep):
        heading = headings[at - 1] if (at := bisect_left(headings, start)) else -1
        if heading in named:
            start = keep_text(heading, start, end, _LEAST)
        elif heading == start - 1:
            start = keep_text(heading, start, end, _LEAST_WITHOUT_ID)
        while start < end and is_next(start):
            reached = keep_text(start, start + 1, end, _LEAST)
            keep[start] = reached > start + 1
            start = reached if keep[start] else end


def _has_its_id(heading: Block) -> bool:
    if heading.frame is None or not heading.text:
        return False
    element = heading.frame.element
    name = element.attr("id")
    if name is None and isinstance(section := element.parent, Element):
        name = section.attr("id")
    if not name:
        return False
    own, words = (_NOT_LETTERS.sub("", each[:200].lower()) for each in (name, heading.text))
    # Some leave out or respell what is not ASCII.
    return own.endswith(words) if words.isascii() else own[:2] in (words[:2], "id")


def add_post_titles(outline: Outline, keep: list[bool]) -> None:
    """On a page of several articles, each keeps its title, though that is a link."""
    blocks, titles = outline.blocks, []
    for start, end, names in outline.groups:
        if " article " in names and True in keep[start:end]:
            opening = range(start, min(keep.index(True, start) + 1, start + _TITLE_REACH))
            titles += [at for at in opening if blocks[at].tag in HEADINGS and blocks[at].text][:1]
    if len(set(titles)) > 1:
        for index in titles:
            keep[index] = True
