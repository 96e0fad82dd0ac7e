"""The requested URL over HTTP, with a bounded retry of failures that pass."""

import random
import time
from collections.abc import AsyncIterator

from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.http.session import LONGEST_WAIT
from adaptive_fetch.safety.urls import parse_url

MOST_TRIES = 3
MOST_TRIES_WHEN_TOLD_TO_WAIT = 5
# Where a refusal names no wait: before the host has proved to limit its rate, and after.
_MOST_RACES, _MOST_RACES_WHEN_LIMITED = 2, 6
_FIRST_PAUSE = 0.1
_PASSING_REASONS = {"server_error", "rate_limited", "http_error"}
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    tries, race = 0, _Race(climb)
    while True:
        candidate = await climb.visit(climb.url)
        tries = 1 if race.was_only_lost(candidate) else tries + 1
        yield candidate
        if fall_back_to_http(climb, candidate.reason):
            continue
        pause = _pause_before_retry(candidate, tries)
        if pause is None or pause > min(LONGEST_WAIT, climb.clock.remaining):
            return
        await climb.clock.wait(pause)


class _Race:
    """One URL among others on a host that limits its rate. Many say only 429 or 503."""

    def __init__(self, climb: Climb) -> None:
        self._climb = climb
        self._served = self._losses = 0
        self._refused_at = 0.0

    def was_only_lost(self, answer: Candidate) -> bool:
        """While the host serves other URLs, this one is not refused for its own sake."""
        climb = self._climb
        pacer, rate = climb.shared.pacer, climb.options.rate_per_host
        site = (climb.reply.url if climb.reply else climb.url).site
        if rate and self._refused_at and answer.status == 200:
            pacer.slow_down(site, rate, self._refused_at)  # So it was the pace.
        if answer.reason not in _PASSING_REASONS or answer.status not in (429, 503):
            return False
        before, self._served = self._served, pacer.served(site)
        if answer.retry_after is not None:
            return answer.status == 429 and answer.retry_after > 0 and self._served > before
        self._refused_at, self._losses = time.monotonic(), self._losses + 1
        if rate and pacer.is_slowed(site, rate):
            return self._losses <= _MOST_RACES_WHEN_LIMITED
        return rate is not None and self._losses <= _MOST_RACES and self._served > before


def fall_back_to_http(climb: Climb, reason: str) -> bool:
    """As in an address bar. A bad certificate is never a reason to go without TLS."""
    if not (climb.scheme_guessed and climb.url.port == 443 and reason == "connection"):
        return False
    climb.url, climb.scheme_guessed = parse_url(f"http{climb.url.href[5:]}"), False
    return True


def _pause_before_retry(candidate: Candidate, tries: int) -> float | None:
    passing = candidate.reason in ("connection", "bad_response", "cut_off") or (
        candidate.reason in _PASSING_REASONS and candidate.status in _PASSING_STATUSES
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
