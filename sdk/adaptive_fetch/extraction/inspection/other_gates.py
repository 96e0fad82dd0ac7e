"""A gate on the card of another story, which says nothing about the page that shows the card."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from msgspec import structs
from turbohtml import Element

from adaptive_fetch.extraction.facts import LONGEST_NOTICE, MOST_READ, Facts
from adaptive_fetch.extraction.notices import find_notices, fold
from adaptive_fetch.extraction.notices.measure import lines_of, squeezed
from adaptive_fetch.extraction.notices.vocabulary import concepts_in, possible_gates

_MOST_LINKS, _MOST_LINES, _MOST_RUNS = 1000, 10, 100
_LEAST_TITLE, _LONGEST_CARD = 15, 400  # Characters.
_GATE_WORDS = ("pay", "join", "login", "rest", "read", "perk", "you")
# A page's own gate may open with a link to its offer, and its own teaser with one to its writer.
_NO_STORY = (
    r"(?i)#|subscri|\babo|member|premium|plan|pric|offer|join|sign|log.?in|regist|pay|author"
)
_GATE_BOX = "[class*=aywall], [id*=aywall], [class*=egwall], [class*=gate]"


def with_gate_lines(page: Facts, body: Element, below_lead: Iterable[str]) -> Facts:
    short = [line for line in lines_of(page.text[:MOST_READ]) if len(line) <= LONGEST_NOTICE]
    found = possible_gates([*below_lead, *short])
    others = _on_cards(body, page, found)
    own = tuple(line for line in short if line in found and line not in others)
    return structs.replace(page, gate_lines=own, other_gates=others)


def _on_cards(body: Element, page: Facts, lines: Sequence[str]) -> tuple[str, ...]:
    """Those of `lines` that are a gate's words, and stand nowhere but on such cards."""
    if not page.headings or page.size < _LONGEST_CARD:
        return ()  # The page may be that very story.
    gates = [line for line in dict.fromkeys(lines[:_MOST_LINES]) if _is_a_gate(line)]
    if not gates:
        return ()
    everything, cards = squeezed(body.text), list(_cards(body))
    return tuple(
        line
        for line in gates
        if (holders := {card: title for card, title, said in cards if squeezed(line) in said})
        if len(holders) >= everything.count(squeezed(line))
        if all(_is_another_story(card, title, page) for card, title in holders.items())
    )


def _is_a_gate(line: str) -> bool:
    return any(find_notices(fold(line), topic) for topic in ("paywall", "login"))


def _cards(body: Element) -> Iterator[tuple[Element, Element, str]]:
    """Each small box that opens with a wordy link and has more, with that title and its text."""
    text_of = cache(_text)  # Many links share a box.
    for link in body.select("a[href]")[:_MOST_LINKS]:
        heading = link.select_one("h2, h3, h4, h5") or link  # A link may hold all of the card.
        if len(title := _text(heading)) < _LEAST_TITLE:
            continue
        boxes = (it for it in islice(heading.ancestors, 4) if isinstance(it, Element))
        for box, said in ((it, text_of(it)) for it in boxes):
            if said != title:
                if said.startswith(title) and len(said) < _LONGEST_CARD:
                    yield box, heading, said
                break


def _is_another_story(card: Element, heading: Element, page: Facts) -> bool:
    title, link = " ".join(heading.text.split()), heading.closest("a") or heading
    is_own = any(title[:_LEAST_TITLE].lower() in it.lower() for it in (page.title, *page.headings))
    # The page's own teaser may open with a link to its section.
    is_own = is_own or 2 * len(_text(card)) > page.size
    if is_own or card.select_one("h1") or card.closest(_GATE_BOX):
        return False
    address = (link.attr("href") or "")[:200]
    return not re.search(_NO_STORY, address) and not concepts_in(title, _GATE_WORDS)


def _text(element: Element) -> str:
    runs = islice(element.stripped_strings, _MOST_RUNS)
    return squeezed("".join(run[: 2 * _LONGEST_CARD] for run in runs))
