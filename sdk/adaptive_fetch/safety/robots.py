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

_Get = Callable[[Url], Awaitable[tuple[int, bytes]]]


class Robots:
    def __init__(self) -> None:
        self._rules: dict[str, tuple[float, Protego]] = {}

    async def check(self, url: Url, get: _Get) -> None:
        """Raise FetchError if `url` is disallowed. `get` answers with a status and a body."""
        expires, rules = self._rules.get(url.origin, (0.0, None))
        if rules is None or expires < time.monotonic():
            rules = Protego.parse(await _text(parse_url("/robots.txt", url.href), get))
            if len(self._rules) >= _MOST_ORIGINS:
                del self._rules[next(iter(self._rules))]
            self._rules[url.origin] = time.monotonic() + _KEEP_SECONDS, rules
        if not rules.can_fetch(url.address, _AGENT):
            raise FetchError("robots")


async def _text(url: Url, get: _Get) -> str:
    try:
        status, body = await get(url)
    except FetchError as error:
        if error.reason != "too_large":
            raise
        raise FetchError("too_large", f"the site's robots.txt: {error.detail}") from None
    if status >= 500:  # Section 2.3.1.4.
        raise FetchError("robots", f"it answered {status}, which disallows everything")
    if len(body) > _MOST_BYTES:  # Half a rule would say something else: "Allow: /" of "Allow: /a".
        body = body[: _MOST_BYTES + 1].replace(b"\r", b"\n").rpartition(b"\n")[0]
    return body.decode("utf-8-sig", "replace") if status < 300 else ""
