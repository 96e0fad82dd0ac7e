"""Advertisements, offers and rows of links, known by their class or their place.

The model goes much by a block's neighbours, so it keeps a short one between two paragraphs.
"""

import re
from collections.abc import Sequence
from itertools import compress, islice

from turbohtml import Element

from adaptive_fetch.extraction.html.blocks import MENU, Block, Outline, announces
from adaptive_fetch.extraction.html.prompts import prompts
from adaptive_fetch.extraction.html.widgets import widgets


def _spellings(stems: str, endings: str) -> frozenset[str]:
    return frozenset(
        name
        for stem in stems.split()
        for name in (stem, *(stem + joint + end for joint in "-_" for end in endings.split()))
    )


_ENDINGS = "banner block box container cta form inline signup slot unit wrapper"
_ADVERTS = _spellings("ad ads advert advertisement inline-ad sponsored", _ENDINGS)
_NEWSLETTERS = _spellings("newsletter", _ENDINGS)
# These names have other uses, as in a company's share, so they count only for links.
_LINKS = _spellings(
    "share sharing social-share related", "articles bar buttons links posts stories tools"
) | {"breadcrumb", "breadcrumbs", "pager", "pagination"}
CLUTTER_CLASSES = _ADVERTS | _NEWSLETTERS | _LINKS | {"modal", "promo"}
# What stays in the text where a script would put an advertisement.
_LABELS = """Advertisement|- Advertisement -|Story continues below advertisement|Anzeige|Werbung
    |Article continues after advertisement|Continue Reading Below|Publicidad|Publicité|Publicidade
    |Continua após a publicidade|Pubblicità|Advertentie|Reklama|Реклама|광고|広告|广告"""
_ADVERT_LABELS = frozenset(
    spelt for it in map(str.strip, _LABELS.split("|")) for spelt in (it, it.upper())
)
_CONTROLS = re.compile(
    r"(?i)(?:load|read|see|show) (?:less|more)|expand all|listen to this \w+|next|previous|share"
)
_INVITES = re.compile(r"(?i)subscri|sign.?up|newsletter|inbox|abonn|suscr")
_BOXES = ("aside", "div", "form", "nav", "p", "section", "ul")
_SURELY = "aside.promo, .modal[aria-hidden=true], .ui.modal:not(.active)"
_NOTICE = "[role=alert], [role=status], [aria-live]"
_MARK = " xclutter"
_LINK_MARK = _MARK + "links"
_LEAST_SUBJECT = 70  # Characters.
_MOST_STEPS = 4  # Links in a <nav>. One with more may be a table of contents.
_MOST_BLOCKS, _MOST_CHARACTERS = 60, 600  # In one box.
_MENU_LINKS = 5
_FRAGMENT = re.compile("#.")


def clutter_mark(element: Element, classes: list[str]) -> str:
    """A word for the markup of the element's blocks. Ids are there too, but may name a subject."""
    if element.tag not in _BOXES or (element.tag != "nav" and CLUTTER_CLASSES.isdisjoint(classes)):
        return ""
    if not _ADVERTS.isdisjoint(classes) or element.matches(_SURELY):
        return _MARK
    if not _NEWSLETTERS.isdisjoint(classes):  # One that invites nobody is the letter itself.
        opening = " ".join(islice(element.stripped_strings, 4))[:300]
        return _MARK if element.select_one("button, input") or _INVITES.search(opening) else ""
    is_pager = element.tag == "nav" and len(element.select("a")) <= _MOST_STEPS
    return _LINK_MARK if is_pager or not _LINKS.isdisjoint(classes) else ""


def floating_mark(element: Element) -> str:
    """For a box that stays put over the page. A toast or a bar is one; a story's caption is not."""
    is_a_notice = element.matches(_NOTICE) or element.select_one(f"{_NOTICE}, button")
    return _MARK if is_a_notice else ""


def drop_clutter(outline: Outline, keep: list[bool], title: str) -> None:
    blocks = outline.blocks
    kept = list(compress(range(len(blocks)), keep))
    lone = [(at, at + 1, blocks[at].markup) for at in kept if _MARK in blocks[at].markup]
    dropped = {at for at in kept if _is_a_mere_label(blocks[at])}
    dropped.update(prompts(outline, keep, title), widgets(outline, keep))
    for start, end, markup in (*lone, *outline.groups):
        if _MARK in markup and end - start <= _MOST_BLOCKS:
            box = list(compress(blocks[start:end], keep[start:end]))
            if _is_clutter(box, blocks[start - 1], of_links=_LINK_MARK in markup):
                dropped.update(compress(range(start, end), keep[start:end]))
    # On a page of small advertisements, they are the content.
    lost = sum(len(blocks[index].text) for index in dropped)
    if dropped and 2 * lost < sum(len(block.text) for block in compress(blocks, keep)):
        for index in dropped:
            keep[index] = False


def _is_a_mere_label(block: Block) -> bool:
    if block.tag == "button":
        return bool(_CONTROLS.fullmatch(block.text))
    return block.text in _ADVERT_LABELS and block.tag in ("div", "p", "aside")


def _is_clutter(box: list[Block], before: Block, *, of_links: bool) -> bool:
    size, linked = sum(len(it.text) for it in box), sum(it.linked for it in box)
    if size > _MOST_CHARACTERS or any(it.tag in ("pre", "h1") for it in box):
        return False
    if of_links:
        return 2 * linked > size and not announces(before) and not any(map(_is_a_sentence, box))
    # A long one right under the headline is the page's subject, such as a thing for sale.
    return linked > 0 or size < _LEAST_SUBJECT or before.tag != "h1"


def _is_a_sentence(block: Block) -> bool:
    """Whether its own words stand on both sides of its links, unlike "Related: <a>...</a>."."""
    if block.tag != "p" or not block.text.endswith(".") or ":" in block.text[:30]:
        return False
    return not {0, len(block.pieces) - 1} & block.styles.keys() and len(block.pieces[-1]) > 3


def drop_banners(blocks: Sequence[Block], keep: list[bool], title: str) -> None:
    """Drop the little that was kept above the site's menu, where the headline comes below that."""
    headlines = (at for at, block in enumerate(blocks) if block.tag == "h1" and block.text == title)
    headline = next(headlines, 0) if title else 0
    if (last := bytes(keep).rfind(1, 0, headline)) < 0:
        return
    if sum(map(_ways_out, blocks[last + 1 : headline])) >= _MENU_LINKS:
        sizes = [len(block.text) for block in compress(blocks, keep)]
        above = sum(sizes[: keep[:headline].count(True)])
        if above < min(_MOST_CHARACTERS, sum(sizes) / 2):
            keep[:headline] = [False] * headline


def _ways_out(block: Block) -> int:
    """What it counts for in a menu. An entry of a table of contents leads to no other page."""
    if block.tag == MENU:
        return _MENU_LINKS
    links = (link for _, link, _ in block.styles.values() if link is not None)
    return any(not _FRAGMENT.match(link.attr("href") or "") for link in links)
