"""The requested URL over HTTP, with a bounded retry of failures that pass."""

import random
from collections.abc import AsyncIterator

from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.http.session import LONGEST_WAIT
from adaptive_fetch.safety.urls import parse_url

MOST_TRIES = 3
MOST_TRIES_WHEN_TOLD_TO_WAIT = 5
_FIRST_PAUSE = 0.1
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    tries = served = 0
    while True:
        tries += 1
        candidate = await climb.visit(climb.url)
        yield candidate
        if candidate.status == 429 and candidate.retry_after and climb.reply:
            # While the host serves other URLs, this one has only lost a race: it is not refused.
            before, served = served, climb.shared.pacer.served(climb.reply.url.site)
            tries = 1 if served > before else tries
        if fall_back_to_http(climb, candidate.reason):
            continue
        pause = _pause_before_retry(candidate, tries)
        if pause is None or pause > min(LONGEST_WAIT, climb.clock.remaining):
            return
        await climb.clock.wait(pause)


def fall_back_to_http(climb: Climb, reason: str) -> bool:
    """As in an address bar. A bad certificate is never a reason to go without TLS."""
    if not (climb.scheme_guessed and climb.url.port == 443 and reason == "connection"):
        return False
    climb.url, climb.scheme_guessed = parse_url(f"http{climb.url.href[5:]}"), False
    return True


def _pause_before_retry(candidate: Candidate, tries: int) -> float | None:
    passing = candidate.reason in ("connection", "bad_response", "cut_off") or (
        candidate.reason in ("server_error", "rate_limited", "http_error")
        and candidate.status in _PASSING_STATUSES
    )
    if not passing:
        return None
    if candidate.retry_after is not None:
        pause = max(candidate.retry_after, _FIRST_PAUSE * tries)  # Also for 0, or a past date.
        return pause if tries < MOST_TRIES_WHEN_TOLD_TO_WAIT else None
    if tries >= (2 if candidate.status == 429 else MOST_TRIES):
        return None
    # The jitter keeps a batch's retries from arriving together.
    return (1.0 if candidate.status == 429 else _FIRST_PAUSE * tries**2) * random.uniform(1, 1.5)
