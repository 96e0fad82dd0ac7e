"""A site's template around next to nothing: a shell, a notice or a short page.

The model looks for content on every page, and there settles for the footer's small print or a menu.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from turbohtml import Document, Element, Text

from adaptive_fetch.extraction.html.blocks import Block, Outline
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.inspection.scripts import loads_a_bundle
from adaptive_fetch.extraction.mounts import APP_MOUNTS, MAIN, WAITING
from adaptive_fetch.extraction.notices.measure import squeezed

_UNSEEN = ("script", "style", "noscript")
_MOST_MAINS = 6
_BLANK, _NOTE, _LITTLE, _SMALL_PRINT = 30, 200, 300, 500  # Characters.
_MOST_SMALL_PRINT, _MOST_TEMPLATE, _MOST_ARTICLE = 2500, 3500, 20_000
_DOUBTED, _UNSURE, _SURE = 0.7, 0.8, 0.9  # Expected F1.
_TEMPLATE = 10  # A page with no more groups than this has none.


class Suspicion(Struct, frozen=True):
    """What speaks against the blocks that were chosen. By default, nothing."""

    mains: list[Element] | None = None  # The content is only these, and the choice the site's own.
    adrift: bool = False  # The choice stands, but it may be only the template.


def suspect(
    document: Document, outline: Outline, chosen: Sequence[Block], title: str, sure: float
) -> Suspicion:
    if sure >= _SURE and _unlinked(chosen) > _SMALL_PRINT + 2 * _LITTLE:  # Most pages end here.
        return Suspicion()
    if bare := _beside_a_bare_main(document, outline.blocks, chosen, title, sure):
        return bare
    if len(outline.groups) <= _TEMPLATE:
        return Suspicion()
    if sure < _SURE and _waits_under_headline(document):
        return Suspicion(adrift=True)
    is_doubted = sure < (_UNSURE if _size(chosen) < _MOST_TEMPLATE else _DOUBTED)
    return Suspicion(adrift=is_doubted and not any(_headlines(outline.blocks, title)))


def _waits_under_headline(document: Document) -> bool:
    """Whether a skeleton or a spinner stands where the text should begin."""
    for headline in document.select("h1")[:3]:
        below = (each for each in headline.next_siblings if isinstance(each, Element))
        if (box := next(below, None)) is not None and len(box.text.strip()) <= _BLANK:
            waits = box.matches(WAITING) or box.select_one(WAITING)
            if waits and box.select_one("img, video, iframe, input, button") is None:
                return True
    return False


def _beside_a_bare_main(
    document: Document, blocks: Sequence[Block], chosen: Sequence[Block], title: str, sure: float
) -> Suspicion | None:
    """Weigh what was chosen outside a main part that says little, and has any headline there is."""
    mains = document.select("main") or document.select(MAIN)  # The first needs no search.
    is_guess = not mains
    if is_guess and sure < _DOUBTED:
        mains = document.select(APP_MOUNTS)
    if not 0 < len(mains) <= _MOST_MAINS or (said := _little_text(mains)) is None:
        return None
    beside = [block for block in chosen if squeezed(block.text) not in said]
    if not beside or (len(said) > _BLANK and (is_guess or _size(beside) > _MOST_TEMPLATE)):
        return None  # It may be a widget's.
    if not all(squeezed(text) in said for text in _headlines(blocks, title)):
        return None
    if any(main.select_one("h1") and not main.select_one(WAITING) for main in mains):
        # A tag that closes too early leaves the article outside.
        return None if sure >= _SURE or _size(beside) > _SMALL_PRINT else Suspicion(mains)
    if sure >= _SURE and not loads_a_bundle(document):
        return None  # Its main part is more likely a player, a form or an anchor.
    is_written = _unlinked(beside) > (_SMALL_PRINT if sure >= _SURE else _MOST_SMALL_PRINT)
    if is_written or (sure >= _UNSURE and _is_an_article(document, beside)):
        return Suspicion(adrift=True)
    return Suspicion(mains)


def _is_an_article(document: Document, blocks: list[Block]) -> bool:
    """Whether they say something, and the first <article> has most of it."""
    article = document.select_one("article")
    written = squeezed(article.text[:_MOST_ARTICLE]) if article else ""
    inside = [block for block in blocks if squeezed(block.text) in written]
    return _unlinked(inside) > max(_NOTE, _size(blocks) / 2)


def _little_text(mains: list[Element]) -> str | None:
    """Their text without white space, or None where it is more than a little."""
    said = ""
    for main in mains:
        for node in main.descendants:
            if type(node) is Text and not node.data.isspace():
                if isinstance(holder := node.parent, Element) and holder.tag in _UNSEEN:
                    continue
                if len(said := said + squeezed(node.data)) > _LITTLE:
                    return None
    return said


def _size(blocks: Sequence[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _unlinked(blocks: Sequence[Block]) -> int:
    return sum([len(block.text) - block.linked for block in blocks])


def _headlines(blocks: Sequence[Block], title: str) -> Iterator[str]:
    """Each <h1> that is no link, as a logo is, and each heading that the title repeats."""
    title = title.lower()
    for block in blocks:
        if block.tag in HEADINGS and (text := block.text.lower()):
            is_titled = len(text) > 5 and title and (text in title or title in text)
            if is_titled or (block.tag == "h1" and block.linked < len(squeezed(text))):
                yield block.text
