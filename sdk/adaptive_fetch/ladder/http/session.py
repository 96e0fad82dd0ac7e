"""One fetch's HTTP: redirects, cookies, hop checks and pacing, above any transport."""

import re
from collections.abc import Mapping
from typing import Literal

import anyio

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.extraction.documents.sniffing import may_be_pdf
from adaptive_fetch.ladder.http.cookies import Cookies, renewed
from adaptive_fetch.ladder.http.identity import api_headers, page_headers
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.ladder.reading import is_unreadable
from adaptive_fetch.ladder.scheduling.clock import Clock
from adaptive_fetch.ladder.scheduling.slots import Slot
from adaptive_fetch.ladder.shared import Shared
from adaptive_fetch.options import DEFAULT_MAX_BYTES, DEFAULT_MAX_PDF_BYTES, Options
from adaptive_fetch.safety.guard import Guard
from adaptive_fetch.safety.headers import named_headers, plain_headers
from adaptive_fetch.safety.proxies import normalise_proxy
from adaptive_fetch.safety.redaction import is_secret_name, redact, secret_pairs
from adaptive_fetch.safety.urls import Url, parse_url
from adaptive_fetch.transport import Headers, HttpRequest

MAX_REDIRECTS = 10
LONGEST_WAIT = 30.0  # A longer Retry-After is the caller's to wait out.

# "page": the identity's headers and this fetch's cookies. "api": our own name and no cookies.
# "third_party": the same, and none of the caller's headers either.
Audience = Literal["page", "api", "third_party"]

_REDIRECTS = {301, 302, 303, 307, 308}
_ENOUGH_TO_TELL = 2048  # What type a body is of, or what an error page is about.


class HttpSession:
    def __init__(self, url: Url, options: Options, shared: Shared, guard: Guard, clock: Clock):
        self.cookies = Cookies()
        self.secrets = secret_pairs(url.href)  # Of every URL visited, to keep out of the content.
        self._requested = url
        self._options = options
        self._shared = shared
        self._guard = guard
        self._clock = clock
        self._visited: set[str] = set()

    async def get(
        self,
        url: Url,
        *,
        audience: Audience = "page",
        headers: Mapping[str, str] | None = None,
        hops: list[Url] | None = None,
        timeout: float | None = None,
    ) -> Reply:
        """Follow redirects to an answer of any status. Raises FetchError if none comes.

        `hops` collects the redirects, and carries their count from one call to the next.
        """
        asked, timeout = url, timeout or self._options.timeout
        seconds = timeout
        hops = [] if hops is None else hops
        while len(hops) <= MAX_REDIRECTS:
            self._guard.check(url.host, url.port)
            if audience == "page" and self._options.respect_robots:
                await self.check_robots(url)
            await self.take_turn(url)
            started = anyio.current_time()
            with anyio.move_on_after(seconds) as scope:
                reply = await self._exchange(asked, url, audience, headers or {})
            if scope.cancelled_caught:
                raise FetchError("timeout", f"no whole answer came in {timeout:.3g} s")
            seconds -= anyio.current_time() - started
            if reply.status not in _REDIRECTS or not reply.headers.get("location"):
                return reply
            url = _redirected(url, reply.headers["location"])
            self.note_hop(url, hops)
        raise FetchError("redirect_loop", f"there were more than {MAX_REDIRECTS}")

    def note_hop(self, url: Url, hops: list[Url]) -> None:
        hops.append(url)
        self.secrets += secret_pairs(url.href)

    async def take_turn(self, url: Url) -> None:
        """Wait until the host may be asked again. Raises FetchError if that is too far off."""
        pacer, site, rate = self._shared.pacer, url.site, self._options.rate_per_host
        while True:
            while held := pacer.held_for(site):
                if held > min(LONGEST_WAIT, self._clock.remaining):
                    raise FetchError("rate_limited", "it asked for a pause", round(held, 1))
                await self._clock.wait(held)
            if rate and (pause := pacer.reserve(site, rate)):
                # At most one turn is due to this fetch's own last request, the rest to other URLs.
                own = min(pause, 1 / rate) if site in self._visited else 0
                with self._clock.stopped():
                    await self._clock.wait(pause - own)
                if own:
                    await self._clock.wait(own)
            if not pacer.held_for(site):
                self._visited.add(site)
                return

    async def check_robots(self, url: Url) -> None:
        from adaptive_fetch.safety.robots import Robots

        async def get(robots_txt: Url) -> tuple[int, bytes]:
            reply = await self.get(robots_txt, audience="api", headers={"Accept": "text/plain"})
            return reply.status, reply.body

        turn = Slot(self._shared.slots, ("robots", url.origin), 1)  # One asks for all.
        try:
            await self._clock.queue_for(turn)
            await self._shared.keep(Robots).check(url, get)
        finally:
            turn.release()

    def proxy_for(self, url: Url) -> str | None:
        proxy = self._options.proxy
        return normalise_proxy(proxy) if proxy else self._shared.proxies.for_url(url)

    def caller_headers(self, url: Url) -> dict[str, str]:
        """The caller's headers for a request that is part of reading the page itself."""
        headers = self._options.headers
        if not headers or url.origin != self._requested.origin:
            return {}
        return plain_headers(headers) | named_headers(headers, url.origin)

    def limit(self, start: bytes) -> int:
        default = DEFAULT_MAX_PDF_BYTES if may_be_pdf(start) else DEFAULT_MAX_BYTES
        return self._options.max_bytes or default

    async def _exchange(
        self, asked: Url, url: Url, audience: Audience, extra: Mapping[str, str]
    ) -> Reply:
        proxy = self.proxy_for(url)
        request = HttpRequest(
            url=url.address,
            host=url.host,
            port=url.port,
            headers=self._headers(asked, url, audience, extra),
            resolve=self._guard.resolve_remotely if proxy else self._guard.resolve,
            limit=self.limit,
            is_unreadable=is_unreadable,
            proxy=proxy,
        )
        response = await self._shared.http(self._options).send(request)
        body, headers = response.body, _joined(response.headers)
        if len(body) > (limit := self.limit(body)):
            if response.status < 300 and not is_unreadable(headers.get("content-type"), body):
                raise FetchError("too_large", f"it is over {limit:,} bytes")
            body = body[:_ENOUGH_TO_TELL]
        if audience == "page":
            self.cookies.keep(url.address, response.headers)
        reply = Reply(
            asked=asked,
            url=url,
            status=response.status,
            headers=headers,
            body=body,
            complete=response.complete and not (response.status == 206 and _is_part(headers)),
        )
        # An API's limit is its own: the pages on its host may still be had.
        if reply.status == 429 and reply.retry_after and audience != "api":
            self._shared.pacer.hold(url.site, reply.retry_after)
        elif reply.status == 200:
            self._shared.pacer.note_served(url.site)
        return reply

    def _headers(
        self, asked: Url, url: Url, audience: Audience, extra: Mapping[str, str]
    ) -> Headers:
        options = self._options
        if audience == "page":
            needs_html = options.selector or options.whole_page or options.metadata_only
            markdown = options.format == "markdown" and not needs_html
            layers = [page_headers(options.identity, options.contact, markdown)]
        else:
            layers = [api_headers(options.contact)]
        moved = url.origin != asked.origin
        layers.append({k: v for k, v in extra.items() if not (moved and is_secret_name(k))})
        if audience == "api" and not moved:  # A token for an API, which no redirect can borrow.
            layers.append(named_headers(options.headers or {}, url.origin))
        if audience != "third_party":
            layers.append(self.caller_headers(url))
        merged = {k.lower(): (k, v.strip()) for layer in layers for k, v in layer.items()}
        if audience == "page" and (cookies := self.cookies.header_for(url.address)):
            merged["cookie"] = ("Cookie", renewed(merged.get("cookie", ("", ""))[1], cookies))
        for name in ("accept-encoding", "connection"):  # The transport knows what it can handle.
            merged.pop(name, None)
        return list(merged.values())


def _joined(headers: Headers) -> dict[str, str]:
    joined: dict[str, str] = {}
    for name, value in headers:
        name = name.lower()
        repeats = name in joined and name not in _SINGLE
        joined[name] = f"{joined[name]}, {value}" if repeats else value
    return joined


_SINGLE = {"location", "content-type", "retry-after", "date"}


def _is_part(headers: Mapping[str, str]) -> bool:
    """Some caches answer 206 unasked, with all of the page or with a piece."""
    span = re.fullmatch(r"bytes 0-(\d{1,18})/(\d{1,18})", headers.get("content-range", ""))
    return not span or int(span[1]) + 1 < int(span[2])


def _redirected(url: Url, location: str) -> Url:
    # RFC 9110, 10.2.2: a Location without a fragment inherits the request's.
    if "#" not in location and "#" in url.href:
        location += url.href[url.href.index("#") :]
    try:
        return parse_url(location, url.href)
    except FetchError as error:
        raise FetchError(error.reason, f"a redirect leads to {redact(location)[:200]}") from None
