"""Recognise a wall by the gist of its message, where no known phrase fits.

A wall talks about itself: what is the matter, with which page or visitor, how sorry it is and what
to do next. A page that merely uses such words has many others, and a subject of its own.
"""

import re

from adaptive_fetch.extraction.notices import unquoted
from adaptive_fetch.extraction.notices.measure import weight
from adaptive_fetch.extraction.notices.vocabulary import Concepts, concepts_in
from adaptive_fetch.judge.reading import Reading

# Besides each kind's own words: the concepts of which one must occur, and others that count.
_CONTEXTS = {
    "challenge": ({"you", "client", "remedy"}, {"sorry", "forbidden", "page"}),
    "forbidden": ({"you", "client", "page"}, {"sorry", "remedy", "not"}),
    "login": ({"you", "client", "page", "remedy", "join"}, {"rest"}),
    "not_found": ({"page", "sorry", "remedy"}, {"not", "you"}),
    "parked": ({"vacant"}, {"you", "page", "remedy"}),
    "server_error": ({"page", "sorry", "remedy"}, {"client", "not"}),
}
_CONCEPTS = {name for kind in _CONTEXTS for name in (kind, f"{kind}.hint")}.union(
    *(need | may for need, may in _CONTEXTS.values())
)
# The visitor's address, or the id of the request.
_REFERENCE = r"\b\d{1,3}(?:\.\d{1,3}){3}\b|\b[0-9a-f]{12,}\b"
_LEAD = 160
_MOST_POINTS = 5


def gist(reading: Reading) -> dict[str, int]:
    """Points for each kind of wall that the top of a short page sounds like."""
    facts = reading.facts
    is_essay = reading.is_essay and reading.is_titled and not (facts.noindex or facts.captcha)
    # A date and a name may be those of a teaser in the margin; code is the page's own.
    is_article = facts.article and (reading.is_titled or not facts.dated)
    if is_article or is_essay or not reading.message:
        return {}
    message = unquoted("\n".join(reading.message))
    said = concepts_in(f"{facts.title}\n{message}", _CONCEPTS)
    top = reading.lines.index(reading.message[0])
    said = concepts_in("\n".join(reading.lines[top : top + 5]), ("remedy",)) | said  # "Home".
    kinds = _kinds(reading, message, said)
    if not kinds:
        return {}
    announced = concepts_in("\n".join((facts.title, *facts.headings[:1])), ("sorry", *kinds))
    manner = _manner(reading, message, said)
    if reading.is_titled and len(facts.title) > len(facts.headings[0]):
        # A page within a site is named like this, and a placeholder is not.
        manner, kinds = manner - 1.5, [kind for kind in kinds if kind != "parked"]
    announced |= concepts_in(facts.buttons, ("login",))
    points = {
        kind: int(manner + _matter(kind, said) + 1.5 * bool(announced.keys() & {kind, "sorry"}))
        for kind in kinds
    }
    return {kind: min(points[kind], _MOST_POINTS) for kind in kinds if points[kind] > 0}


def _kinds(reading: Reading, message: str, said: Concepts) -> list[str]:
    """The kinds of trouble that the message opens with."""
    concepts = said.keys()
    hinting = concepts & {"not", "sorry"} or concepts >= {"page", "remedy"} or reading.is_under_host
    first = concepts_in("\n".join((reading.facts.title, *message.split("\n")[:3])), said)
    kinds = [
        kind
        for kind, (need, _) in _CONTEXTS.items()
        if (kind in first or (hinting and f"{kind}.hint" in first)) and need & concepts
    ]
    if not kinds and concepts >= {"sorry", "page", "remedy"}:  # It does not say what is wrong.
        return ["not_found" if "not" in said else "server_error"]
    if not kinds and concepts >= {"not", "client"} and concepts & {"you", "remedy"}:
        return ["forbidden"] if len(said["client"]) > 1 and not reading.is_titled else []
    return kinds


def _matter(kind: str, said: Concepts) -> float:
    """How much is said that belongs to one kind of wall."""
    need, may = _CONTEXTS[kind]
    hints = said.get("vacant" if kind == "parked" else f"{kind}.hint", ())
    contexts = (need | may) & said.keys()
    return min(len(said.get(kind, ())), 3) + 0.5 * min(len(hints), 3) + 0.6 * len(contexts)


def _manner(reading: Reading, message: str, said: Concepts) -> float:
    """How much the page speaks as any wall does."""
    facts = reading.facts
    advice = sum(len(said.get(each, ())) for each in ("client", "remedy", "sorry"))
    unrelated = bool(facts.headings) and not _share(facts.headings[0])
    return (
        12 * max(_share(message), _share("\n".join(reading.message[:2])[:_LEAD]))
        + 0.25 * min(advice, 10)
        + (len(said.get("remedy", ())) > 1)
        + 1.5 * bool(re.search(_REFERENCE, facts.text))
        + (1 if reading.is_under_host else -unrelated)
        - 3 * (_has_own_subject(reading) and not facts.noindex)
        - 3 * bool(concepts_in(f"{facts.title}\n{message}", ("report",)))
        - 2 * (facts.dated and reading.is_titled)
        - 5
    )


def _has_own_subject(reading: Reading) -> bool:
    return reading.is_titled and _share(reading.facts.headings[0]) < 0.5


def _share(text: str) -> float:
    """How much of the text is words that walls use."""
    words = set().union(*concepts_in(text, _CONCEPTS).values())
    return min(sum(weight(word.strip()) + 1 for word in words) / (weight(text) + 1), 0.6)
