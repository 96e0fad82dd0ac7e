"""`respect_robots`: each origin's robots.txt, read once for a Fetcher (RFC 9309)."""

import time
from collections.abc import Awaitable, Callable

import anyio
from protego import Protego

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.safety.urls import Url, parse_url

_AGENT = "adaptive-fetch"
_MOST_BYTES = 512_000  # Section 2.5.
_KEEP_SECONDS = 86_400  # Section 2.4.
_KEEP_SECONDS_AFTER_429 = 60
_KEEP_SECONDS_AFTER_5XX = 10  # Or each URL of a batch would ask a failing server three times.
_MOST_ORIGINS = 1024
_PAUSES = (0.1, 0.5)

_Get = Callable[[Url], Awaitable[tuple[int, bytes]]]


class Robots:
    def __init__(self) -> None:
        self._rules: dict[str, tuple[float, Protego | int]] = {}  # Or the status of a failure.

    async def check(self, url: Url, get: _Get) -> None:
        """Raise FetchError if `url` is disallowed. `get` answers with a status and a body."""
        expires, rules = self._rules.get(url.origin, (0.0, None))
        if rules is None or expires < time.monotonic():
            text, seconds = await _read(parse_url("/robots.txt", url.href), get)
            rules = Protego.parse(text) if isinstance(text, str) else text
            if len(self._rules) >= _MOST_ORIGINS:
                del self._rules[next(iter(self._rules))]
            self._rules[url.origin] = time.monotonic() + seconds, rules
        if isinstance(rules, int):
            raise FetchError("robots", f"it answered {rules}, which disallows everything for now")
        if not rules.can_fetch(url.address, _AGENT):
            raise FetchError("robots")


async def _answer(url: Url, get: _Get) -> tuple[int, bytes]:
    """A failure that may pass is tried again, as a page's is."""
    for pause in _PAUSES:
        try:
            status, body = await get(url)
        except FetchError as error:
            if error.reason not in ("connection", "bad_response"):
                raise
        else:
            if status < 500:
                return status, body
        await anyio.sleep(pause)
    return await get(url)


async def _read(url: Url, get: _Get) -> tuple[str | int, float]:
    """The rules or a server error's status, and the seconds for which they hold."""
    try:
        status, body = await _answer(url, get)
    except FetchError as error:
        if error.reason == "redirect_loop":  # Section 2.3.1.2.
            return "", _KEEP_SECONDS
        if error.reason != "too_large":
            raise
        raise FetchError("too_large", f"the site's robots.txt: {error.detail}") from None
    if status >= 500:  # Section 2.3.1.4.
        return status, _KEEP_SECONDS_AFTER_5XX
    if status >= 300:  # Section 2.3.1.3. Behind a 429 there may well be rules.
        return "", _KEEP_SECONDS_AFTER_429 if status == 429 else _KEEP_SECONDS
    if len(body) > _MOST_BYTES:  # Half a rule would say something else: "Allow: /" of "Allow: /a".
        body = body[: _MOST_BYTES + 1].replace(b"\r", b"\n").rpartition(b"\n")[0]
    return body.decode("utf-8-sig", "replace"), _KEEP_SECONDS
