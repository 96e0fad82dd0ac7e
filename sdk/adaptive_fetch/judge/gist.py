"""Recognise a wall by the gist of its message, where no known phrase fits.

A wall talks about itself: what is the matter, with which page or visitor, how sorry it is and what
to do next. A page that merely uses such words has many others, and a subject of its own. The cues
are the same in every language; only the words behind each concept differ.
"""

import re

from adaptive_fetch.extraction.notices import fold, is_unspaced, unquoted
from adaptive_fetch.extraction.notices.measure import squeezed, weight
from adaptive_fetch.extraction.notices.vocabulary import Concepts, concepts_by_line, concepts_in
from adaptive_fetch.judge.reading import KINDS, Reading, kind_of_status

_MANNER = ("page", "you", "client", "not", "sorry", "remedy", "vacant")
_CONCEPTS = (*KINDS, *(f"{kind}.hint" for kind in KINDS), *_MANNER, "report")
# The points for each cue, fitted to saved walls, the error pages of common software in many
# languages, and real headings with their first paragraph.
_WEIGHTS = {
    "always": -2.5,
    # What is the matter. A hint is an everyday word, which says most when it is negated.
    "status_alone": 8.25,
    "status": 2.25,
    "named_in_heading": 3.75,
    "negated_in_heading": 3.75,
    "named": 0.5,
    "negated": 1.25,
    "hinted": 1.25,
    # How any wall speaks.
    "page": 2.25,
    "sorry": 0.5,
    "sorry_in_heading": 4.5,
    "advice": 1.25,
    "share_of_heading": 0.5,
    "share_of_text": 2.25,
    "reference": 3,
    "under_host": 3.5,
    "homeward": 2.25,
    # How a page with a subject of its own does. A wall comes to the point at once.
    "titled": -1.25,
    "dated": -2.75,
    "in_article": -3,
    "report": -6.75,
    "length": -1.25,
    "length_of_heading": -1,
    "length_of_opening": -2.25,
}
_MOST_POINTS = 5
# The visitor's address, or the id of the request.
_REFERENCE = r"\b\d{1,3}(?:\.\d{1,3}){3}\b|\b[0-9a-f]{12,}\b|#\d+\.[0-9a-f]{6}"
_STATUS = r"(?<![\w.,/$€£-])(?:4 ?0 ?[0-8]|410|429|451|50[02-9]|52[0-6])(?![\w%]|[.,]\d)"


def gist(reading: Reading) -> dict[str, int]:
    """Points for each kind of wall that the top of a short page sounds like."""
    points = {
        kind: int(sum(_WEIGHTS[cue] * value for cue, value in cues.items()))
        for kind, cues in _cues(reading).items()
    }
    return {kind: min(points[kind], _MOST_POINTS) for kind in points if points[kind] > 0}


def _cues(reading: Reading) -> dict[str, dict[str, float]]:
    facts = reading.facts
    is_essay = reading.is_essay and reading.is_titled and not (facts.noindex or facts.captcha)
    # A date and a name may be those of a teaser in the margin; code is the page's own.
    is_article = facts.article and (reading.is_titled or not facts.dated)
    if is_article or is_essay or not reading.message:
        return {}
    # A single short line is a page's heading, however it is marked.
    heading = "".join(facts.headings[:1] or [it for it in reading.message[:1] if weight(it) < 60])
    heads = unquoted(f"{reading.title_parts[0]}\n{heading}")
    lines = [line for line in reading.message if line != heading]
    body = unquoted("\n".join(lines))
    head, told = concepts_in(re.sub(_STATUS, "", heads), _CONCEPTS), concepts_in(body, _CONCEPTS)
    top = reading.lines.index(reading.message[0])
    labels = "\n".join(line for line in reading.lines[top : top + 5] if weight(line) < 30)
    told = concepts_in(f"{labels}\n{facts.buttons}", ("remedy", "login")) | told  # "Home".
    said = {name: head.get(name, set()) | told.get(name, set()) for name in (*head, *told)}
    stated, alone = _status(reading, heads)
    kinds = _kinds(reading, said, stated)
    if not kinds:
        return {}
    sentences = re.split(r"[.!?。！？\n]", body)
    negated = set().union(*(it for it in concepts_by_line(sentences, _CONCEPTS) if "not" in it))
    on_topic = _share(heading, head) if heading else _share(body, told)
    manner = {
        "always": 1,
        "page": "page" in said,
        "report": "report" in said,
        "sorry": min(len(said.get("sorry", ())), 2),
        "advice": min(sum(len(said.get(name, ())) for name in ("client", "remedy")), 10),
        "sorry_in_heading": "sorry" in head,
        "share_of_heading": on_topic,
        "share_of_text": _share(body, told) if body else on_topic,
        "length_of_heading": min(max(weight(heading) - 30, 0), 60) / 30,
        "length_of_opening": min(weight(sentences[0]), 200) / 100,
        "length": min(weight(body), 300) / 100,
        "reference": re.search(_REFERENCE, facts.text) is not None,
        "under_host": reading.is_under_host,
        "homeward": facts.homeward,
        "titled": reading.is_titled and not facts.noindex,
        "in_article": reading.is_titled and facts.in_article,
        "dated": reading.is_titled and facts.dated,
    }
    return {
        kind: manner
        | _matter(kind, head, told, negated)
        | {"status": kind == stated, "status_alone": kind == stated and alone}
        for kind in kinds
    }


def _status(reading: Reading, heads: str) -> tuple[str | None, bool]:
    """The kind of wall that an HTTP status near the top stands for, and if it is a whole line."""
    # On a fuller page, a number on its own line is as likely a count of votes.
    lines = (*heads.split("\n"), *(reading.message[:3] if reading.said < 200 else ()))
    errors = (it for it in reading.message if len(it) < 16 and concepts_in(it, ("server_error",)))
    alone = next(filter(None, (re.fullmatch(_STATUS, line) for line in lines)), None)
    alone = alone or next(filter(None, (re.search(_STATUS, line) for line in errors)), None)
    if not (found := alone or re.search(_STATUS, heads)):
        return None, False
    return kind_of_status(int(found[0].replace(" ", ""))) or "server_error", alone is not None


def _kinds(reading: Reading, said: Concepts, stated: str | None) -> list[str]:
    """The kinds of trouble that the message names."""
    concepts = said.keys()
    hinting = concepts & {"not", "sorry"} or reading.is_under_host or reading.facts.homeward
    kinds = [
        kind
        for kind in KINDS
        if kind == stated or kind in said or (hinting and f"{kind}.hint" in said)
        if kind != "parked" or "vacant" in said
    ]
    if kinds:
        return kinds
    if concepts >= {"sorry", "remedy"}:  # It does not say what is wrong.
        return ["not_found" if "not" in said and "page" in said else "server_error"]
    return ["forbidden"] if concepts >= {"not", "client", "you"} else []


def _matter(kind: str, head: Concepts, told: Concepts, negated: set[str]) -> dict[str, float]:
    """How much is said that belongs to one kind of wall."""
    hint = "vacant" if kind == "parked" else f"{kind}.hint"
    # "No permission" is trouble, and "no errors" is not.
    lacking = {hint, kind} if kind in ("forbidden", "not_found", "login") else {hint}
    named = head.get(kind, set())
    if kind == "parked":  # A domain or a server is no trouble until it is vacant.
        vacant = hint in head or len(told.get(hint, ())) > 1
        named = named | head.get(hint, set()) if vacant else set()
    return {
        "named_in_heading": min(len(named), 2),
        "negated_in_heading": "not" in head and bool(head.keys() & {*lacking, "client"}),
        "named": min(len(told.get(kind, ())), 3),
        "negated": bool(negated & lacking),
        "hinted": min(len(head.get(hint, ())) + len(told.get(hint, ())), 3),
    }


def _share(text: str, said: Concepts) -> float:
    """How much of the text is words that walls use."""
    folded = rest = fold(text)
    for word in sorted(set().union(*said.values()), key=len, reverse=True):
        is_stem = word[-1] != " " and not is_unspaced(word[-1])
        rest = rest.replace(word, " *" if is_stem else " ")  # A stem's ending goes with it.
    others = sum(len(word) for word in rest.split() if word[0] != "*")
    return 1 - others / letters if (letters := len(squeezed(folded))) else 0
