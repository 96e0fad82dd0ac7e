"""Pacing for each host: a steady rate with a small burst, and the waits that a host asks for."""

import time

from msgspec import Struct

BURST = 5
_TIDY_EVERY = 1024
# Seconds from one request to the next. A host that fails at random looks like one with a limit.
_SLOWEST = 1.0
_RECOVERY = 0.95  # What each page that is served leaves of that time.


class _Schedule(Struct):
    due: float = 0.0  # When the requests so far would have ended, at the steady rate.
    held_until: float = 0.0
    served: int = 0
    interval: float = 0.0  # The least time between requests, once the host has proved to need one.
    slowed_at: float = 0.0


class Pacer:
    """Keeps the times; its callers do the waiting."""

    def __init__(self) -> None:
        self._hosts: dict[str, _Schedule] = {}
        self._tidy_at = _TIDY_EVERY

    def reserve(self, host: str, rate: float, burst: int = BURST) -> float:
        """Take the host's next turn, and return the seconds until it comes."""
        schedule, now = self._schedule(host), time.monotonic()
        if self.is_slowed(host, rate):
            rate, burst = 1 / schedule.interval, 1
        schedule.due = max(schedule.due, now) + 1 / rate
        return max(0.0, schedule.due - burst / rate - now)

    def hold(self, host: str, seconds: float) -> None:
        schedule = self._schedule(host)
        schedule.held_until = max(schedule.held_until, time.monotonic() + seconds)

    def held_for(self, host: str) -> float:
        schedule = self._hosts.get(host)
        return max(0.0, schedule.held_until - time.monotonic()) if schedule else 0.0

    def note_served(self, host: str) -> None:
        if schedule := self._hosts.get(host):
            schedule.served += 1
            schedule.interval *= _RECOVERY

    def slow_down(self, host: str, rate: float, refused_at: float) -> None:
        """Halve the rate, once for all the requests that were refused at the old one."""
        schedule = self._schedule(host)
        if refused_at > schedule.slowed_at:
            schedule.interval = min(2 * max(schedule.interval, 1 / rate), _SLOWEST)
            schedule.slowed_at = time.monotonic()

    def is_slowed(self, host: str, rate: float) -> bool:
        return host in self._hosts and self._hosts[host].interval * rate > 1

    def served(self, host: str) -> int:
        """A count that grows while a host which asks for pauses still lets some requests in."""
        return self._hosts[host].served if host in self._hosts else 0

    def _schedule(self, host: str) -> _Schedule:
        if len(self._hosts) >= self._tidy_at:
            now = time.monotonic()
            self._hosts = {
                name: each
                for name, each in self._hosts.items()
                if max(each.due, each.held_until) > now
            }
            self._tidy_at = 2 * len(self._hosts) + _TIDY_EVERY
        return self._hosts.setdefault(host, _Schedule())
