"""From the chosen candidate and the trace to a Result."""

import math
from collections.abc import Sequence
from typing import get_args

import msgspec

from adaptive_fetch.contract.reasons import REASONS
from adaptive_fetch.contract.result import Metadata, Result
from adaptive_fetch.contract.text import printable
from adaptive_fetch.contract.vocabulary import SafetyFlag
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.choice import Choice
from adaptive_fetch.ladder.trace import Trace, shown
from adaptive_fetch.options import Options
from adaptive_fetch.safety.redaction import redact_password, scrub

_FLAGS: tuple[SafetyFlag, ...] = get_args(SafetyFlag)
_A_PERSON_COULD_PASS = {"challenge", "login", "paywall", "consent"}
_HOW = {
    "public_endpoint": ", from a public endpoint",
    "reader": ", through a third-party reader",
    "archive": ", from an archived copy",
    "browser_isolated": ", in an isolated Chrome",
    "browser_user": ", in the user's Chrome",
    "network_api": ", from data that the page loaded",
}


def report(
    typed: str,
    href: str,
    options: Options,
    choice: Choice,
    trace: Trace,
    secrets: Sequence[tuple[str, str]] = (),
) -> Result:
    best = choice.best
    assert best is not None, "the ladder always has a step that answers or fails"
    page, judgement = best.page, best.judgement
    content = page.content
    if not best.ok and not content:
        from adaptive_fetch.extraction.html import escape  # No request need wait for the parser.

        excerpt = choice.excerpt or page.metadata.description
        content = escape(excerpt) if options.format == "markdown" else excerpt
    own = choice.own or best
    # An API or a feed knows the text, but the page knows more about itself.
    described = next((each.page for each in (best, own) if each.page.metadata != _NONE), None)
    flags = trace.flags | set(best.flags) | ({"waf_detected"} if choice.waf else set())
    warnings = [*page.warnings, *trace.warnings]
    if (failure := choice.last_failure) and failure is not best:
        warnings.append(_summary(failure))
    title = page.title or (own.page.title if own.ok or not best.ok else None)
    return Result(
        ok=best.ok,
        verdict=judgement.verdict,
        source=best.source,
        final_url=as_requested(best.final_url or own.final_url or href),
        title=scrub(title, secrets) if title else None,
        content=scrub(content, secrets),
        summary=shown(_summary(best, choice.last_failure)),
        attempts=trace.attempts,
        evidence=[shown(line) for line in judgement.evidence],
        warnings=[shown(line) for line in dict.fromkeys(warnings)],
        safety_flags=[flag for flag in _FLAGS if flag in flags],
        metadata=_scrubbed(described.metadata, secrets) if described else _blank(best),
        browser_mode=options.browser,
        browser_session=options.session,
        chrome_used=trace.chrome_used,
        chrome_required=judgement.verdict == "browser_required"
        or (options.browser == "required" and not best.ok),
        identity=options.identity,
        session=best.session,
        content_score=round(judgement.score, 3),
        waf_detected=choice.waf,
        human_action="human_action_taken" in flags,
        human_action_needed=best.reason in _A_PERSON_COULD_PASS,
        url=as_requested(typed),
        reason=best.reason,
        status=best.status,
        retry_after=best.retry_after,
        content_type=best.content_type,
    )


_NONE = Metadata()


def _blank(best: Candidate) -> Metadata | None:
    return Metadata() if best.page.facts is not None else None


def as_requested(url: str) -> str:
    """A URL exactly, but for a password in it and for what a terminal would obey."""
    return redact_password(url if url.isprintable() else printable(url))


def _summary(candidate: Candidate, later_failure: Candidate | None = None) -> str:
    meaning, detail = REASONS[candidate.reason], candidate.judgement.detail.rstrip(".")
    happened = meaning.happened + (_HOW.get(candidate.source, "") if candidate.ok else "")
    if candidate.status and candidate.status >= 300:
        happened += f" (HTTP {candidate.status})"
        detail = "" if detail == f"HTTP {candidate.status}" else detail
    remedy = meaning.remedy
    if candidate.retry_after:
        remedy = f"Try again in {math.ceil(candidate.retry_after):,} s."
    elif not candidate.ok and later_failure and later_failure.reason == "chrome_unreachable":
        remedy = REASONS[later_failure.reason].remedy
    return f"{happened}{f': {detail}' if detail else ''}. {remedy}".strip()


def _scrubbed(metadata: Metadata, secrets: Sequence[tuple[str, str]]) -> Metadata:
    if not secrets:
        return metadata

    def clean(value: object) -> object:
        if isinstance(value, dict):
            return {key: clean(each) for key, each in value.items()}
        if isinstance(value, list):
            return [clean(each) for each in value]
        return scrub(value, secrets) if isinstance(value, str) else value

    return msgspec.convert(clean(msgspec.to_builtins(metadata)), Metadata)
