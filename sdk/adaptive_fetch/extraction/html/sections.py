"""A document's sections stay whole. The model takes a short one, or one of links, for a menu.

Generators of manuals give each heading an id made of its words. A site's own boxes seldom have one.
"""

import re
from collections.abc import Sequence

from turbohtml import Element

from adaptive_fetch.extraction.html.blocks import Block, Outline
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.gaps import gaps
from adaptive_fetch.extraction.html.model.features import Array

_TEXT = frozenset({"p", "li", "dt", "dd", "pre", "td", "th"})
_BOX = re.compile(r" (?:aside|div|figure|footer|form|header|nav|section) (?!paragraph|[ou]list)")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_LEAST, _LEAST_WITHOUT_ID = 0.04, 0.15  # Chances.
_CONTENTS = re.compile(r"(?i)(?:(?:table of )?contents|on this page|in this article|inhalt\w*):?")
_TITLE_REACH = 4  # Blocks.


def complete_sections(outline: Outline, chance: Array, keep: list[bool]) -> None:
    blocks = outline.blocks
    is_heading = bytes([block.tag in HEADINGS for block in blocks])
    opened = {start: names for start, _, names in outline.groups}  # By the outermost element.

    def keep_text(heading: int, start: int, end: int, least: float) -> int:
        """Keep a heading's plain text from `start` on, and say where that ends."""
        for index in range(start, end):
            block = blocks[index]
            goes_on = index > start and block.frame is not None  # No list is cut in half.
            if block.tag not in _TEXT or (chance[index] < least and not goes_on):
                return index
            is_boxed = _BOX.search(block.markup + opened.get(index, ""))
            if is_boxed or block.depth < blocks[heading].depth:
                return index
            keep[index] = bool(block.text)
        return end

    searched, heading, is_named = 0, -1, False
    for start, end in gaps(keep):
        if not (is_heading[start] or blocks[start].tag in _TEXT):
            continue
        if (found := is_heading.rfind(1, searched, start)) >= 0:
            heading, is_named = found, keep[found] and _has_its_id(blocks[found])
        searched = start
        if is_named or heading == start - 1:
            start = keep_text(heading, start, end, _LEAST if is_named else _LEAST_WITHOUT_ID)
        while start < end and is_heading[start] and _has_its_id(blocks[start]):
            if not is_named and chance[start] < _LEAST_WITHOUT_ID:
                break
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
    return bool(words) and (
        own.endswith(words) if words.isascii() else own[:2] in (words[:2], "id")
    )


def drop_bare_contents(blocks: Sequence[Block], keep: list[bool]) -> None:
    """The heading of a table of contents goes with its links."""
    for start, _ in gaps(keep):
        if blocks[start].linked and _CONTENTS.fullmatch(blocks[start - 1].text):
            keep[start - 1] = False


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
