"""A site's template around next to nothing: a shell, a notice or a short page.

The model looks for content on every page, and there settles for the footer's small print or a menu.
"""

from collections.abc import Sequence

from turbohtml import Document, Element, Text

from adaptive_fetch.extraction.html.blocks import Block
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.mounts import APP_MOUNTS, MAIN

_UNSEEN = ("script", "style", "noscript")
_MOST_MAINS = 6
_BLANK, _PARAGRAPH, _LITTLE, _SMALL_PRINT = 30, 80, 300, 500  # Characters.
_DOUBTED, _SURE = 0.7, 0.9  # Expected F1.


def bare_main(
    document: Document, blocks: Sequence[Block], chosen: Sequence[Block], title: str, sure: float
) -> list[Element]:
    """The page's main part, if that says little and what was chosen beside it is the site's own."""
    mains = document.select(MAIN)
    is_guess = not mains
    if is_guess and sure < _DOUBTED:
        mains = document.select(APP_MOUNTS)
    if not 0 < len(mains) <= _MOST_MAINS or (said := _little_text(mains)) is None:
        return []
    if is_guess and len(said) > _BLANK:
        return []
    beside = [block for block in chosen if _squeezed(block.text) not in said]
    if not beside or _may_be_the_content(beside, sure, any(it.select_one("h1") for it in mains)):
        return []
    headlines = (block for block in blocks if _is_a_headline(block, title.lower()))
    return mains if all(_squeezed(block.text) in said for block in headlines) else []


def _may_be_the_content(beside: list[Block], sure: float, main_has_headline: bool) -> bool:
    if main_has_headline:  # A tag that closes too early leaves the article outside.
        return sure >= _SURE or sum(len(block.text) for block in beside) > _SMALL_PRINT
    unlinked = (len(block.text) - block.linked for block in beside)
    return sure >= _SURE and sum(size for size in unlinked if size > _PARAGRAPH) > _SMALL_PRINT


def _little_text(mains: list[Element]) -> str | None:
    """Their text without white space, or None where it is more than a little."""
    said = ""
    for main in mains:
        for node in main.descendants:
            if type(node) is Text and not node.data.isspace():
                if isinstance(holder := node.parent, Element) and holder.tag in _UNSEEN:
                    continue
                if len(said := said + _squeezed(node.data[: 4 * _LITTLE])) > _LITTLE:
                    return None
    return said


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _is_a_headline(block: Block, title: str) -> bool:
    if block.tag not in HEADINGS or not block.text:
        return False
    text = block.text.lower()
    is_titled = len(text) > 5 and bool(title) and (text in title or title in text)
    return is_titled or (block.tag == "h1" and not block.linked)
