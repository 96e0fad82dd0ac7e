"""Each outside service's rate limit, and the quotas that are spent, for the life of a Fetcher."""

import time
from collections import deque
from collections.abc import Sequence
from datetime import datetime

from adaptive_fetch.endpoints.exchange import Answer, Limit
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.ladder.scheduling.clock import Clock

# How long to stay away from an API that refuses and does not say for how long.
UNSTATED_PAUSE = 3600.0
_TIDY_EVERY = 1024
_LONGEST_WINDOW = 86_400.0


class Quotas:
    """One count for each API, whether an endpoint, the reader or the archive asks it."""

    def __init__(self) -> None:
        self._turns: dict[str, deque[float]] = {}
        self._held_until: dict[str, float] = {}
        self._tidy_at = _TIDY_EVERY

    def held_for(self, api: str) -> float:
        return max(0.0, self._held_until.get(api, 0.0) - time.monotonic())

    def hold(self, api: str, seconds: float) -> None:
        self._held_until[api] = time.monotonic() + max(seconds, self.held_for(api))

    def take_turn(self, api: str, limits: Sequence[Limit]) -> float:
        """Count a request and return 0 if one may go now; or else the seconds until one may."""
        self._tidy(now := time.monotonic())
        wait = self.held_for(api)
        if not limits:
            return wait
        turns = self._turns.setdefault(api, deque())
        for limit in limits:
            if len(turns) >= limit.requests:
                wait = max(wait, turns[-limit.requests] + limit.seconds - now)
        if wait <= 0:
            turns.append(now)
            if len(turns) > max(limit.requests for limit in limits):
                turns.popleft()
        return max(0.0, wait)

    async def wait_for_turn(
        self, api: str, limits: Sequence[Limit], clock: Clock, patience: float
    ) -> float:
        """As `take_turn`, but wait for a turn that comes within `patience` seconds."""
        patience_ends = time.monotonic() + patience
        while (wait := self.take_turn(api, limits)) and time.monotonic() + wait <= patience_ends:
            await clock.wait(wait)
        return wait

    def _tidy(self, now: float) -> None:
        if len(self._turns) + len(self._held_until) >= self._tidy_at:
            stale = now - _LONGEST_WINDOW
            self._turns = {api: each for api, each in self._turns.items() if each[-1] > stale}
            self._held_until = {api: end for api, end in self._held_until.items() if end > now}
            self._tidy_at = 2 * (len(self._turns) + len(self._held_until)) + _TIDY_EVERY


def pause_asked(
    answer: Answer | Reply, retry_after: float | None, unstated: float = UNSTATED_PAUSE
) -> float | None:
    """The seconds to stay away, by an answer's status and rate-limit headers."""
    if "memento-datetime" in answer.headers:  # An archive replays what a site once answered.
        return None
    headers = {name.replace("rate-limit", "ratelimit"): v for name, v in answer.headers.items()}
    if answer.status >= 400 and retry_after is not None:
        return retry_after
    if answer.status == 429 or headers.get("x-ratelimit-remaining", "").strip() in ("0", "0.0"):
        return _until_reset(headers.get("x-ratelimit-reset", "")) or unstated
    return None


def _until_reset(reset: str) -> float | None:
    """APIs give seconds since 1970, seconds from now, or an ISO date."""
    try:
        is_date = ":" in reset
        value = datetime.fromisoformat(reset).timestamp() if is_date else float(reset)
    except (ValueError, OverflowError, OSError):
        return None
    seconds = value - time.time() if value > _LONGEST_WINDOW else value
    return min(seconds, _LONGEST_WINDOW) if seconds > 0 else None
