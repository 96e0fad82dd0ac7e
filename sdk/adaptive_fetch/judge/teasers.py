"""A teaser before a gate: a subscription or a registration stands between it and the rest."""

import re
from itertools import islice

from adaptive_fetch.extraction.facts import LONGEST_NOTICE
from adaptive_fetch.extraction.notices import Notice, fold, unquoted
from adaptive_fetch.extraction.notices.measure import LONG, lines_of, plain, prose_weight, weight
from adaptive_fetch.extraction.notices.vocabulary import (
    concepts_by_line,
    concepts_in,
    possible_gates,
)
from adaptive_fetch.judge.judgement import Judgement
from adaptive_fetch.judge.reading import (
    PARAGRAPH,
    Reading,
    is_direct,
    notices_in,
    topics_in,
)

_TEASER = 700
_MOST_PARAGRAPHS = 4  # With more, a story before a mere offer is taken to be whole.
_BOX = 8  # The lines of a gate.
_OFFERS = {"offer", "offer.hint", "offer.rest", "paywall"}
_GATE_WORDS = ("pay", "join", "login", "rest", "rest.hint", "read", "perk", "side", "you")
# What makes a whole sentence a gate's own.
_ADDRESSED = (
    {"rest", "read"},
    *({"pay", each} for each in ("you", "login", "join")),
    *({"pay", "perk", each} for each in ("price", "rest")),
)
_READ_ON = ("continue", "reading", "full", "rest", "story", "article")
_CUT = ("…", "...", "[…]", "[...]")
_METER = r"(?i)\bha(?:ve|s) [1-9]\d? (?:more )?free \w+ (?:left|remaining)"  # So this one was free.
_PRICE = r"(?i)[$€£¥₩₹] ?\d|\d ?(?:[$€£円원元₽]|(?:kr|zł|kč|chf|eur|euros?|руб)\b)"


def paywall(reading: Reading, landed: str | None) -> Judgement | None:
    facts = reading.facts
    if not (reading.short or facts.gate or _may_end_at_a_gate(reading)):
        return None
    said = _gate_topics(reading.notices, reading.lines, direct=reading.is_essay)
    if "paywall" in said and _explains_gates(reading) and _goes_on(reading, "paywall"):
        said = set()  # An example, in an article on the subject.
    boxed = topics_in(facts.gate or "")
    beside = _gate_topics(
        notices_in("\n".join(aside := lines_of(facts.aside))), aside, direct=False
    )
    everywhere = said | boxed | beside
    teaser = reading.short and min(reading.prose, reading.size) < _TEASER
    cut = reading.short and any(
        line.endswith(_CUT) and weight(line) >= PARAGRAPH for line in reading.lines[:40]
    )
    offered = "offer" in everywhere or {"offer.hint", "paid"} <= said | boxed
    offered = offered or everywhere >= {"offer.rest", "offer.hint"}  # Alone, it may lead elsewhere.
    sold = concepts_in(facts.gate, _GATE_WORDS).keys() if facts.gate else set()
    named = bool(boxed & _OFFERS) or "pay" in sold
    # A box that is named as a paywall, in whatever language, and is not the paid text itself.
    unread = 20 < weight(gate := (facts.gate or "").strip()) < 300 and "side" not in boxed
    unread = unread and 1 <= reading.unexplained <= (1 if gate[-1] in '.。"”' else 3)
    # Articles that are delivered whole are declared as paid too.
    lead_only = teaser and reading.unexplained <= _MOST_PARAGRAPHS
    box = _box_after_story(reading)
    signs = {
        "wording": "paywall" in said | boxed or ("paywall" in beside and (teaser or cut)),
        "headline": reading.short and "paywall" in reading.headlines,
        "redirect": landed == "paywall" and reading.short and bool(everywhere & _OFFERS),
        "declared": facts.declared_paid and reading.short and (offered or named or lead_only),
        "gate": (lead_only and named) or (teaser and (unread or (facts.gate is not None and cut))),
        "offer": teaser
        and reading.prose < 2 * _TEASER
        and 1 <= reading.unexplained <= 2
        and _is_story(reading)
        and (offered or (cut and "offer.hint" in said)),
        "closing": sold >= {"pay", "login"} and "side" not in sold and _ends_at_gate(reading),
        "box": box == "paywall",
    }
    if signs["declared"] and not reading.size and not everywhere & _OFFERS:
        return None  # A shell: scripts may yet show the teaser, or the text.
    if _ends_asking_for_an_account(reading) and not any(signs[k] for k in signs if k != "offer"):
        return Judgement("login", evidence=("login:gate",))
    if any(signs.values()):
        return Judgement("paywall", evidence=tuple(f"paywall:{k}" for k in signs if signs[k]))
    asks = "login" in said and teaser and (cut or _asks_to_read_on(reading))
    if box or asks or ("login" in boxed and "side" not in boxed):
        return Judgement("login", evidence=("login:gate",))
    return None


def gate_below_lead(reading: Reading) -> Judgement | None:
    """A gate right below the opening, whatever boxes or stories follow."""
    kind = _plain_gate_below_lead(reading)
    if kind is None and (hinted := hinted_gate(reading, least_cues=2)) and _is_brief(reading):
        kind = hinted
    return Judgement(kind, evidence=(f"{kind}:below_lead",)) if kind else None


def hinted_gate(reading: Reading, least_cues: int) -> str | None:
    """The kind of gate that a box below the opening sounds like, in no phrase that is known."""
    for line, is_boxed in reading.page.below_lead.items():
        if not is_boxed or line in reading.facts.other_gates or re.search(_METER, line):
            continue
        said = concepts_in(line, _GATE_WORDS)
        is_paid = "pay" in said or re.search(_PRICE, line)
        kind = "paywall" if is_paid else "login" if said.keys() & {"join", "login"} else None
        if kind is None and said.keys() >= {"perk", "rest", "read"}:  # Such as a trial.
            kind = "paywall"
        withholds = "rest" in said or said.keys() >= {"rest.hint", "read"}
        cues = len(said.get("rest", ())) + len(said.keys() & {"rest.hint", "read", "you"})
        # "Sign in to continue" may be any pop-up's.
        if kind and withholds and cues >= (least_cues if is_paid else 2) and "side" not in said:
            return None if _explains_gates(reading) else kind
    return None


def _plain_gate_below_lead(reading: Reading) -> str | None:
    below = [line for line in reading.page.below_lead if line not in reading.facts.other_gates]
    if not (lines := below and possible_gates(below)):
        return None
    notices = [
        it for it in notices_in("\n".join(lines)) if it.topic != "login" or _is_to_read(it, lines)
    ]
    said = _gate_topics(notices, lines, direct=True)
    kind = next((it for it in ("paywall", "login") if it in said), None)
    return None if kind and _explains_gates(reading) else kind


def _explains_gates(reading: Reading) -> bool:
    """Whether a notice may be an example. A guide to any other subject can have a real one."""
    heads = "\n".join((reading.title_parts[0], *reading.facts.headings[:1]))
    return reading.is_about and bool(concepts_in(heads, ("pay", "login", "join")))


def _may_end_at_a_gate(reading: Reading) -> bool:
    """A cheap look at the end of a long page, which spares nearly all the search for phrases."""
    known = reading.facts.gate_lines
    if not (text := "\n".join(possible_gates(reading.lines) if known is None else known)):
        return False
    if notices_in(text, "paywall") or (reading.size < LONG and notices_in(text, "login")):
        return True
    plain_enough = len(concepts_in(text, ("pay", "rest", "read"))) == 3
    return (plain_enough or _is_brief(reading)) and _box_after_story(reading) is not None


def _is_brief(reading: Reading) -> bool:
    """Whether the content of a long page has only the few paragraphs of a teaser."""
    lines = (plain(line).strip() for line in reading.page.content[:12_000].split("\n") if line)
    paragraphs = (line for line in lines if line and reading.reads_as_paragraph(line))
    return next(islice(paragraphs, _MOST_PARAGRAPHS, None), None) is None


def _ends_at_gate(reading: Reading) -> bool:
    return lines_of(reading.facts.gate or "")[0] in reading.lines


def _box_after_story(reading: Reading) -> str | None:
    """The kind of gate that the lines after a story's last paragraph amount to, in any wording."""
    if not _is_story(reading):
        return None
    boxes: list[list[set[str]]] = [[]]  # The concepts of each line, parted at the paragraphs.
    dated, brief = reading.facts.dated, True
    lines = reading.lines[reading.first_paragraph :] if reading.short else reading.lines
    said = concepts_by_line(unquoted("\n".join(lines)).split("\n"), _GATE_WORDS)
    for line, words in zip(lines, said, strict=False):
        words |= {"price"} if re.search(_PRICE, line) else set()
        words |= {"side"} if "rest" in words and re.search(_METER, line) else set()
        # After a label or a heading, a sentence may be a box's, and no longer the story's.
        is_open = any(boxes[-1][-2:]) or (boxes[-1] and "pay" in words)
        if line[-1] in ".。" and not is_open and not any(words >= each for each in _ADDRESSED):
            words = words & {"side"}  # A story may well speak of members, or of the rest.
        sells = len(line) <= LONGEST_NOTICE and len(words - {"you"}) > 1
        if sells or not reading.is_paragraph(line):
            boxes[-1].append(words)
        elif len(boxes[-1]) > _BOX and _kind_of_box(boxes[-1], brief=brief, dated=dated):
            break  # What follows a gate at a distance is no part of the story.
        else:
            brief = len(boxes) <= _MOST_PARAGRAPHS
            boxes.append([])
    brief = brief if reading.short else _is_brief(reading)
    # The last paragraph may be a note on the author, or the gate's own small print.
    ends = boxes[1:][-2:] if reading.short else boxes[-2:]
    return next(filter(None, (_kind_of_box(box, brief=brief, dated=dated) for box in ends)), None)


def _kind_of_box(box: list[set[str]], *, brief: bool, dated: bool) -> str | None:
    """The longer the story, and the less it looks like news, the plainer its gate must be."""
    box = [words - {"you"} for words in box]
    start = next((at for at, words in enumerate(box[:_BOX]) if words), len(box))
    lines = box[start : start + _BOX]
    if not lines or "side" in lines[0]:
        return None  # It is about comments, a newsletter or a donation.
    lines = [words for words in lines if words and "side" not in words]

    def says(*concepts: str) -> bool:
        return any(words.issuperset(concepts) for words in lines)

    terms = len(set().union(*lines) & {"pay", "price", "perk", "login"})
    terms += sum("perk" in words for words in lines) > 2
    paid = says("pay") or says("price")
    if not brief:
        return "paywall" if says("pay", "rest", "read") and terms > 1 else None
    if says("pay", "rest") or says("pay", "rest.hint", "read"):
        return "paywall"
    if paid and terms > 1 and says("rest", "read"):  # Alone, "Keep reading" heads other stories.
        return "paywall"
    withholds = says("rest") or says("rest.hint", "read") or says("pay", "read")
    if dated and paid and len(lines) > 1 and terms + withholds > 2:
        return "paywall"
    rests = [(door, rest, "read") for door in ("join", "login") for rest in ("rest", "rest.hint")]
    return "login" if any(says(*each) for each in rests) else None


def _is_story(reading: Reading) -> bool:
    """Whether the page has a heading, and it is not that of a price list."""
    heads = "\n".join((reading.facts.title.partition(" - ")[0], *reading.facts.headings[:1]))
    sells = len(heads) < 80 and "pay" in concepts_in(heads, ("pay",))
    return bool(reading.facts.headings) and not sells


def _gate_topics(notices: list[Notice], lines: list[str], *, direct: bool) -> set[str]:
    """The topics of the short lines, but for those about comments, a newsletter and the like."""
    side = {notice.line for notice in notices if notice.topic == "side"}
    extras = {notice.line for notice in notices if notice.topic == "side.hint"}
    return {
        notice.topic
        for notice in notices
        if notice.topic in (*_OFFERS, "paid", "login") and len(lines[notice.line]) <= LONGEST_NOTICE
        if notice.line not in side and (notice.topic == "paywall" or notice.line not in extras)
        if not direct or is_direct(notice, lines[notice.line]) or _opens(notice, lines[notice.line])
    }


def _opens(notice: Notice, line: str) -> bool:
    """A brief line that begins with the demand goes on with its terms."""
    return weight(line) < 1.5 * PARAGRAPH and fold(line).lstrip().startswith(notice.words)


def _ends_asking_for_an_account(reading: Reading) -> bool:
    lines = {
        it.line for it in reading.notices if it.topic == "login" and _is_to_read(it, reading.lines)
    }
    notices = [notice for notice in reading.notices if notice.line in lines]
    topics = _gate_topics(notices, reading.lines, direct=True)
    if "login" not in topics or reading.size >= LONG or _goes_on(reading, "login"):
        return False
    return _closes_the_story(reading, reading.lines[min(lines)])


def _is_to_read(demand: Notice, lines: list[str]) -> bool:
    """As with "Sign up to read the full story". A mere "to continue" may be any pop-up's."""
    said = concepts_in(lines[demand.line], ("rest", "rest.hint", "read"))
    is_of_the_rest = sum(map(len, said.values())) > 1 and said.keys() & {"rest", "rest.hint"}
    return bool(is_of_the_rest) or demand.words.endswith(_READ_ON[1:])


def _closes_the_story(reading: Reading, notice: str) -> bool:
    """Repeated, or far below the last paragraph, a notice belongs to other stories' teasers."""
    lines = lines_of(reading.facts.text)  # With the long ones.
    at = lines.index(notice) if lines.count(notice) == 1 else 0
    return any(map(reading.is_paragraph, lines[max(at - 3, 0) : at]))


def _goes_on(reading: Reading, topic: str) -> bool:
    """Whether the content has paragraphs after its last notice on a topic."""
    last = max(notice.line for notice in reading.notices if notice.topic == topic)
    _, found, rest = reading.page.content.rpartition(reading.lines[last][-20:])
    return bool(found) and prose_weight(plain(rest[:2000], links=False)) > 2 * PARAGRAPH


def _asks_to_read_on(reading: Reading) -> bool:
    return reading.unexplained <= 2 and any(
        notice.topic == "login" and notice.words.endswith(_READ_ON) for notice in reading.notices
    )
