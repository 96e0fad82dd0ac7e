"""Grade a page that is no wall: is this its content, and could a later step find more?"""

import re

from adaptive_fetch.extraction.notices.measure import lines_of, plain, prose_weight, weight
from adaptive_fetch.extraction.notices.vocabulary import possible_gates
from adaptive_fetch.judge.envelopes import is_an_error
from adaptive_fetch.judge.judgement import Judgement
from adaptive_fetch.judge.reading import Reading, notices_in, topics_in
from adaptive_fetch.judge.shortfall import falls_short

_THIN = 300
_THIN_IF_SCRIPTED = 450
_SURE = 0.4  # The least expected F1 of a strong page.
_PLACEHOLDER_PROSE = 200  # A page that only waits for its content says no more than this.
_UNFINISHED_PROSE = 1000
# A plea that is not for the page's text.
_FOR_AN_EXTRA = r"(?i)[ck]omment|disqus|works best|this form|accessib|full func|better experience"


def shell(reading: Reading, *, rendered: bool) -> Judgement | None:
    """A page that stands in for content which its scripts have yet to build."""
    facts = reading.facts
    if not reading.short or reading.page.kind not in ("html", "markdown"):
        return None
    shown = weight(facts.text.strip())
    prose = max(reading.said, prose_weight(plain(reading.page.content, links=False)) // 2)
    could_grow = facts.app_scripts > 0 and not rendered
    least = 1 if rendered else 12
    signs = {
        "no_text": facts.app_scripts > 0
        and max(shown, reading.prose) < least
        and reading.size < 400,
        "needs_script": asks_for_scripts(reading, rendered),
        "only_headline": (facts.skeleton or (could_grow and facts.vacancy))
        and _is_only_a_headline(reading),
        "only_loading": facts.scripted and _only_waits(reading.page.content),
    }
    if prose < _PLACEHOLDER_PROSE and facts.scripted:
        sample = facts.article and _has_sentence(reading)  # A manual shows its spinner.
        signs["placeholder"] = reading.has_placeholder and not (
            sample or _is_a_list(reading, rendered)
        )
        signs["empty_mount"] = (
            facts.empty_mount
            and facts.app_scripts > 0
            and (not rendered or not facts.prose or bool(reading.topics.get("consent")))
        ) and not _is_a_list(reading, rendered)
        signs["unfilled"] = (
            could_grow
            and facts.vacancy
            and reading.size
            < (40 if facts.headings or facts.teasers or facts.app_scripts < 2 else 600)
            and reading.prose < _PLACEHOLDER_PROSE
            and shown < 1000
            and not _has_sentence(reading)
            and not _is_a_list(reading, rendered)
        )
    if found := tuple(f"shell:{sign}" for sign in signs if signs[sign]):
        return Judgement("script_shell", evidence=found)
    return None


def asks_for_scripts(reading: Reading, rendered: bool) -> bool:
    if reading.prose > 2 * _PLACEHOLDER_PROSE or reading.unexplained > 1 or reading.size > 800:
        return False
    if "script" in reading.topics and not reading.is_about:
        return not reading.unexplained or "script" in reading.headlines
    little = reading.prose < (120 if reading.facts.app_scripts > 1 else 40) and reading.size < 150
    is_written = reading.facts.in_article or (reading.facts.headings and _has_sentence(reading))
    if is_written and re.search(_FOR_AN_EXTRA, reading.facts.noscript):
        return False
    return little and not rendered and "script" in topics_in(reading.facts.noscript)


def _only_waits(content: str) -> bool:
    """Whether all of the content is a line such as "Loading…"."""
    is_a_line = len(content) < 30 and "\n" not in content and content.endswith(("…", "..."))
    return is_a_line and "loading" in topics_in(content)


def _is_only_a_headline(reading: Reading) -> bool:
    content = reading.page.content
    return content in reading.facts.headings or re.fullmatch("#+ .*", content) is not None


def _has_sentence(reading: Reading) -> bool:
    return prose_weight(plain(reading.page.content)) > 0


def _is_a_list(reading: Reading, rendered: bool) -> bool:
    """Whether the links are so many, and so wordy, that they are the content."""
    wordy = reading.facts.teasers + sum(weight(line) > 30 for line in reading.lines)
    return wordy >= (5 if rendered else 10) and reading.size > _THIN


def _may_be_covered(injected: str) -> bool:
    return bool(notices_in("\n".join(possible_gates(lines_of(injected))), "paywall"))


def grade(reading: Reading, *, rendered: bool) -> Judgement:
    page, facts = reading.page, reading.facts
    if not page.content.strip():
        return Judgement("script_shell" if facts.app_scripts and not rendered else "empty")
    score = round(min(max(page.confidence, 0.0), 1.0), 3)
    evidence: tuple[str, ...] = (f"content:{len(page.content)}_characters",)
    if page.partial:
        return Judgement("partial", score=score / 2, evidence=evidence, complete=page.kind != "api")

    could_grow = facts.app_scripts > 0 and not rendered
    if page.selector_matched:
        waits = facts.scripted and len(page.content) < 60 and "loading" in topics_in(page.content)
        return Judgement("script_shell") if waits else Judgement("ok", "", score, None, evidence)
    if page.kind in ("json", "xml") and is_an_error(page.content, page.kind):
        detail, evidence = "it looks like an API's error", (*evidence, f"{page.kind}:error")
        return Judgement("uncertain", detail, score / 4, evidence=evidence, complete=True)
    if page.kind not in ("html", "markdown", "text"):
        return Judgement("ok", score=score, evidence=evidence)
    if facts.injected and not rendered and _may_be_covered(facts.injected):
        # Such a script often runs only for some visitors, which a browser will show.
        detail, evidence = "a script may lay a paywall over it", (*evidence, "paywall:script")
        return Judgement("uncertain", detail, score, evidence=evidence)
    if falls_short(reading):
        detail, evidence = (
            "it may show only a part of its text",
            (*evidence, "content:only_a_part"),
        )
        complete = rendered or (reading.short and not could_grow)
        return Judgement("uncertain", detail, score / 2, evidence=evidence, complete=complete)
    if facts.unmade_panels and not rendered:
        detail = "a script makes its closed tabs, answers or further rows on a click"
        evidence += ("content:closed_panels",)
        return Judgement("uncertain", detail, round(score * 0.9, 3), evidence=evidence)
    unfinished = could_grow and (facts.summoned or facts.adrift)
    if reading.short and reading.prose < _UNFINISHED_PROSE and facts.scripted:
        waiting = facts.empty_mount or (facts.vacancy and max(reading.prose, reading.size) < 500)
        unfinished = unfinished or (could_grow and waiting) or reading.has_placeholder
    if unfinished or (facts.unfilled and not rendered):
        evidence += ("content:unfilled_parts",)
        return Judgement("uncertain", score=round(score * 0.7, 3), evidence=evidence)
    if reading.size < (_THIN_IF_SCRIPTED if could_grow else _THIN):
        score = min(score, 0.5) if could_grow else score
        return Judgement("thin", score=score, evidence=evidence, complete=not could_grow)
    if score < _SURE:
        complete = not could_grow or reading.size > 1500
        return Judgement("uncertain", score=score, evidence=evidence, complete=complete)
    return Judgement("ok", score=score, evidence=evidence)
