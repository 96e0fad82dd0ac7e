"""A site's template around next to nothing: a shell, a notice or a short page.

The model looks for content on every page, and there settles for the footer's small print or a menu.
"""

from collections.abc import Iterator, Sequence

from turbohtml import Document, Element, Text

from adaptive_fetch.extraction.html.blocks import Block, Outline
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.mounts import APP_MOUNTS, MAIN, WAITING

_UNSEEN = ("script", "style", "noscript")
_MOST_MAINS = 6
_BLANK, _PARAGRAPH, _LITTLE, _SMALL_PRINT, _MOST_TEMPLATE = 30, 80, 300, 500, 3500  # Characters.
_DOUBTED, _UNSURE, _SURE = 0.7, 0.8, 0.9  # Expected F1.
_TEMPLATE = 10  # A page with no more groups than this has none.


def bare_main(
    document: Document, blocks: Sequence[Block], chosen: Sequence[Block], title: str, sure: float
) -> list[Element]:
    """The page's main part, if that says little and what was chosen beside it is the site's own."""
    if sure >= _SURE and _prose(chosen) > _SMALL_PRINT + 2 * _LITTLE:  # Most pages end here.
        return []
    mains = document.select(MAIN)
    is_guess = not mains
    if is_guess and sure < _DOUBTED:
        mains = document.select(APP_MOUNTS)
    if not 0 < len(mains) <= _MOST_MAINS or (said := _little_text(mains)) is None:
        return []
    beside = [block for block in chosen if _squeezed(block.text) not in said]
    if len(said) > _BLANK and (is_guess or _size(beside) > _MOST_TEMPLATE):
        return []  # It may be a widget's.
    is_a_head = any(main.select_one("h1") and not main.select_one(WAITING) for main in mains)
    if not beside or _may_be_the_content(beside, sure, is_a_head):
        return []
    return mains if all(_squeezed(text) in said for text in _headlines(blocks, title)) else []


def is_adrift(outline: Outline, chosen: Sequence[Block], title: str, sure: float) -> bool:
    """Whether a small and doubted choice comes from a full template that has no headline."""
    if sure >= _UNSURE or len(outline.groups) <= _TEMPLATE:
        return False
    return _size(chosen) < _MOST_TEMPLATE and not any(_headlines(outline.blocks, title))


def _may_be_the_content(beside: list[Block], sure: float, main_is_a_head: bool) -> bool:
    if main_is_a_head:  # A tag that closes too early leaves the article outside.
        return sure >= _SURE or _size(beside) > _SMALL_PRINT
    return sure >= _SURE and _prose(beside) > _SMALL_PRINT


def _little_text(mains: list[Element]) -> str | None:
    """Their text without white space, or None where it is more than a little."""
    said = ""
    for main in mains:
        for node in main.descendants:
            if type(node) is Text and not node.data.isspace():
                if isinstance(holder := node.parent, Element) and holder.tag in _UNSEEN:
                    continue
                if len(said := said + _squeezed(node.data)) > _LITTLE:
                    return None
    return said


def _size(blocks: Sequence[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _prose(blocks: Sequence[Block]) -> int:
    return sum([own for block in blocks if (own := len(block.text) - block.linked) > _PARAGRAPH])


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _headlines(blocks: Sequence[Block], title: str) -> Iterator[str]:
    """Each <h1> that is no link, as a logo is, and each heading that the title repeats."""
    title = title.lower()
    for block in blocks:
        if block.tag in HEADINGS and (text := block.text.lower()):
            is_titled = len(text) > 5 and title and (text in title or title in text)
            if is_titled or (block.tag == "h1" and block.linked < len(_squeezed(text))):
                yield block.text
