"""Advertisements, offers and rows of links that stand amid the content and say what they are.

The model goes much by a block's neighbours, so it keeps a short one between two paragraphs.
"""

from itertools import compress

from turbohtml import Element

from adaptive_fetch.extraction.html.blocks import Outline


def _spellings(stems: str, endings: str) -> frozenset[str]:
    return frozenset(
        name
        for stem in stems.split()
        for name in (stem, *(stem + joint + end for joint in "-_" for end in endings.split()))
    )


_OFFERS = _spellings(
    "ad ads advert advertisement inline-ad sponsored newsletter",
    "banner block box container cta form inline signup slot unit wrapper",
)
# These names have other uses, as in a company's share, so they count only for links.
_LINKS = _spellings(
    "share sharing social-share related", "articles bar buttons links posts stories tools"
) | {"breadcrumb", "breadcrumbs", "pager", "pagination"}
CLUTTER_CLASSES = _OFFERS | _LINKS | {"modal", "promo"}
_BOXES = ("aside", "div", "form", "nav", "p", "section", "ul")
_MARK = " xclutter"
_LINK_MARK = _MARK + "links"
_MOST_STEPS = 4  # Links in a <nav>. One with more may be a table of contents.
_MOST = 600  # Characters in one box.


def clutter_mark(element: Element, classes: list[str]) -> str:
    """A word for the markup of the element's blocks. Ids are there too, but may name a subject."""
    if element.tag not in _BOXES or (element.tag != "nav" and CLUTTER_CLASSES.isdisjoint(classes)):
        return ""
    if not _OFFERS.isdisjoint(classes) or element.matches("aside.promo, .modal[aria-hidden=true]"):
        return _MARK
    is_pager = element.tag == "nav" and len(element.select("a")) <= _MOST_STEPS
    return _LINK_MARK if is_pager or not _LINKS.isdisjoint(classes) else ""


def drop_clutter(outline: Outline, keep: list[bool]) -> None:
    blocks = outline.blocks
    kept = compress(range(len(blocks)), keep)
    lone = [(at, at + 1, blocks[at].markup) for at in kept if _MARK in blocks[at].markup]
    dropped: set[int] = set()
    for start, end, markup in (*lone, *outline.groups):
        if _MARK in markup:
            box = list(compress(blocks[start:end], keep[start:end]))
            size = sum(len(block.text) for block in box)
            fits = _LINK_MARK not in markup or 2 * sum(block.linked for block in box) > size
            if fits and size <= _MOST and all(block.tag not in ("pre", "h1") for block in box):
                dropped.update(compress(range(start, end), keep[start:end]))
    # On a page of small advertisements, they are the content.
    lost = sum(len(blocks[index].text) for index in dropped)
    if dropped and 2 * lost < sum(len(block.text) for block in compress(blocks, keep)):
        for index in dropped:
            keep[index] = False
