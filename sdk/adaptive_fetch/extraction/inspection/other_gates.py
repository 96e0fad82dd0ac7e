"""A gate on the card of another story, which says nothing about the page that shows the card."""

import re
from itertools import islice

from turbohtml import Element

from adaptive_fetch.extraction.facts import Facts
from adaptive_fetch.extraction.inspection.texts import linked_headings
from adaptive_fetch.extraction.notices.vocabulary import concepts_in, possible_gates

_MOST_CARDS = 6
_LONGEST_CARD = 400  # Characters.
_LEAST_TITLE = 15
_MOST_RUNS = 200  # Of text. So many are too long for a card.
# A page's own gate may have a heading that links to its offer.
_OFFER = re.compile(
    r"(?i)subscri|\babo|member|premium|plan|pric|offer|join|sign|log.?in|regist|pay"
)
_GATE_BOX = "[class*=aywall], [id*=aywall], [class*=egwall], [class*=gate]"


def drop_other_gates(root: Element, page: Facts) -> Element:
    """Empty each such card. Without a heading of its own, a page may be that very story."""
    if not page.headings or root.select_one("h2, h3, h4, h5") is None:
        return root
    titles = linked_headings(root)[:_MOST_CARDS]
    cards = [(card, title, _words(card)) for title in titles if (card := _card(title, root))]
    gated = possible_gates([words for _, _, words in cards]) if cards else ()
    for card, title, words in cards:
        if words in gated and _names_another_story(title, page) and not card.closest(_GATE_BOX):
            card.clear()
    return root


def _words(element: Element) -> str:
    return " ".join(" ".join(islice(element.stripped_strings, _MOST_RUNS)).split())


def _card(title: Element, root: Element) -> Element | None:
    """The smallest box that has more than this linked heading."""
    own = len(_words(title))
    for box in islice(title.ancestors, 4):
        if not isinstance(box, Element) or box.select_one("h1"):
            break
        if (size := len(_words(box))) > own:
            return box if size < _LONGEST_CARD else None
        if box == root:
            break
    return None


def _names_another_story(title: Element, page: Facts) -> bool:
    words, link = _words(title), title.closest("a")
    address = (link.attr("href") or "")[:200] if link else ""
    is_own = any(
        words[:_LEAST_TITLE].lower() in head.lower() for head in (page.title, *page.headings)
    )
    if is_own or len(words) < _LEAST_TITLE or _OFFER.search(address):
        return False
    return not concepts_in(words, ("pay", "join", "login", "rest", "read", "perk", "you"))
