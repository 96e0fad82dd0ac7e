"""`respect_robots`: each origin's robots.txt, read once for a Fetcher (RFC 9309)."""

import time
from collections.abc import Awaitable, Callable

from protego import Protego

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.safety.urls import Url, parse_url

_AGENT = "adaptive-fetch"
_MOST_BYTES = 512_000  # Section 2.5.
_KEEP_SECONDS = 86_400  # Section 2.4.
_MOST_ORIGINS = 1024


class Robots:
    def __init__(self) -> None:
        self._rules: dict[str, tuple[float, Protego]] = {}

    async def check(self, url: Url, get: Callable[[Url], Awaitable[tuple[int, bytes]]]) -> None:
        """Raise FetchError if `url` is disallowed. `get` answers with a status and a body."""
        expires, rules = self._rules.get(url.origin, (0.0, None))
        if rules is None or expires < time.monotonic():
            status, body = await get(parse_url("/robots.txt", url.href))
            if status >= 500:  # Section 2.3.1.4.
                raise FetchError("robots", f"it answered {status}, which disallows everything")
            text = body[:_MOST_BYTES].decode("utf-8-sig", "replace") if status < 300 else ""
            rules = Protego.parse(text)
            if len(self._rules) >= _MOST_ORIGINS:
                del self._rules[next(iter(self._rules))]
            self._rules[url.origin] = time.monotonic() + _KEEP_SECONDS, rules
        if not rules.can_fetch(url.address, _AGENT):
            raise FetchError("robots")
