"""Walls that come with text of their own: a teaser before a gate, and a request for consent."""

from adaptive_fetch.extraction.notices import Notice
from adaptive_fetch.extraction.notices.measure import lines_of, plain, prose_weight, weight
from adaptive_fetch.judge.judgement import Judgement
from adaptive_fetch.judge.reading import (
    LONGEST_NOTICE,
    PARAGRAPH,
    Reading,
    is_direct,
    notices_in,
    topics_in,
)

_TEASER = 700
_OFFERS = {"offer", "offer.hint", "paywall"}
_FEW_LINKS = 30  # A page with more is a site's own, under a banner.
_CUT = ("…", "...", "[…]", "[...]")


def paywall(reading: Reading, landed: str | None) -> Judgement | None:
    facts = reading.facts
    if not (reading.short or facts.gate or notices_in("\n".join(reading.lines), "paywall")):
        return None
    said = _gate_topics(reading.notices, reading.lines, direct=reading.is_essay)
    if "paywall" in said and reading.is_about and _goes_on(reading):
        said = set()  # An example, in an article on the subject.
    boxed = topics_in(facts.gate or "")
    beside = _gate_topics(
        notices_in("\n".join(aside := lines_of(facts.aside))), aside, direct=False
    )
    everywhere = said | boxed | beside
    teaser = reading.short and _teaser_size(reading) < _TEASER
    cut = reading.short and any(
        line.endswith(_CUT) and weight(line) >= PARAGRAPH for line in reading.lines[:40]
    )
    offered = "offer" in everywhere or {"offer.hint", "paid"} <= said | boxed
    named = bool(boxed & _OFFERS)
    # A box that is named as a paywall, in whatever language, after a single paragraph.
    unread = 20 < weight(facts.gate or "") < 300 and not boxed and reading.unexplained == 1
    signs = {
        "wording": "paywall" in said | boxed or ("paywall" in beside and (teaser or cut)),
        "headline": reading.short and "paywall" in reading.headlines,
        "redirect": landed == "paywall" and reading.short and bool(everywhere & _OFFERS),
        "declared": facts.declared_paid and reading.short and (offered or named or teaser),
        "gate": teaser and (named or unread or (facts.gate is not None and cut)),
        "offer": teaser
        and reading.prose < 2 * _TEASER
        and _is_story(reading)
        and (offered or (cut and "offer.hint" in said)),
    }
    if signs["declared"] and not reading.size and not everywhere & _OFFERS:
        return None  # A shell: scripts may yet show the teaser, or the text.
    if any(signs.values()):
        return Judgement("paywall", evidence=tuple(f"paywall:{k}" for k in signs if signs[k]))
    if ("login" in boxed and "side" not in boxed) or (
        "login" in said and teaser and (cut or _asks_to_read_on(reading))
    ):
        return Judgement("login", evidence=("login:gate",))
    return None


def _gate_topics(notices: list[Notice], lines: list[str], *, direct: bool) -> set[str]:
    """The topics of the short lines, but for those about comments, a newsletter and the like."""
    side = {notice.line for notice in notices if notice.topic == "side"}
    extras = {notice.line for notice in notices if notice.topic == "side.hint"}
    return {
        notice.topic
        for notice in notices
        if notice.topic in (*_OFFERS, "paid", "login") and len(lines[notice.line]) <= LONGEST_NOTICE
        if notice.line not in side and (notice.topic == "paywall" or notice.line not in extras)
        if not direct or is_direct(notice, lines[notice.line])
    }


def _goes_on(reading: Reading) -> bool:
    """Whether the content has paragraphs after its last notice of a paywall."""
    last = max(notice.line for notice in reading.notices if notice.topic == "paywall")
    _, found, rest = reading.page.content.rpartition(reading.lines[last][-20:])
    return bool(found) and prose_weight(plain(rest[:2000], links=False)) > 2 * PARAGRAPH


def _teaser_size(reading: Reading) -> int:
    return min(reading.prose, reading.size)


def _is_story(reading: Reading) -> bool:
    """One or two paragraphs under a heading, unlike a price list or a whole short article."""
    sells = "offer.hint" in topics_in(reading.facts.title)
    return 1 <= reading.unexplained <= 2 and bool(reading.facts.headings) and not sells


def _asks_to_read_on(reading: Reading) -> bool:
    return reading.unexplained <= 2 and any(
        notice.topic == "login" and notice.words.endswith(("continue", "reading", "full", "rest"))
        for notice in reading.notices
    )


def consent(reading: Reading, landed: str | None) -> Judgement | None:
    """A page that holds a request for consent and nothing else."""
    if not reading.short or "policy" in reading.headlines or reading.is_about:
        return None
    if _asks_only_for_consent(reading, landed == "consent"):
        return Judgement("consent", evidence=("consent:wording",))
    return None


def _asks_only_for_consent(reading: Reading, redirected: bool) -> bool:
    facts = reading.facts
    announced = redirected or "consent" in reading.headlines
    busy = facts.empty_mount or facts.links > _FEW_LINKS or reading.has_placeholder
    if reading.prose < 40 and weight(facts.text.strip()) < 80 and not announced:
        # Only a banner is left. It is the page, unless scripts are about to fill in the rest.
        waits = busy or (facts.app_scripts and len(facts.aside) < 700)
        return not waits and topics_in(facts.aside) >= {"consent", "accept"}
    if "consent" in reading.headlines and not facts.text.strip():
        return True
    if not announced and not reading.topics.get("consent"):
        return False

    sizes = {
        number: size for number, line in enumerate(reading.lines) if (size := weight(line)) > 45
    }
    on_topic = {notice.line for notice in reading.notices if notice.topic.startswith("consent")}
    sentences = sum(sizes.values())
    own = sum(size for number, size in sizes.items() if number not in on_topic)
    choice = "accept" in topics_in(f"{facts.buttons}\n{facts.aside if announced else ''}") or any(
        notice.topic == "accept" and notice.line not in sizes for notice in reading.notices
    )
    if announced and reading.page.facts is None:  # A reader's text has lost its buttons.
        return own <= 0.6 * sentences
    if redirected:
        return choice or reading.prose < 300 or own <= 0.5 * sentences
    if not choice or busy:
        return False
    if announced:
        return own <= 0.6 * sentences
    # Unannounced, it may be a banner beside a short note.
    note = any(
        line[-1] in ".。" and number not in sizes and number not in on_topic
        for number, line in enumerate(reading.lines)
    )
    return not note and own <= (0.35 * sentences if sentences > 500 else 0)
