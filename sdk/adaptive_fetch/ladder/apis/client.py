"""Makes an endpoint's requests, within its API's limits and part of the deadline."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import unquote

import anyio
from msgspec import structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.endpoints import Document, Endpoint, Link, Request, Unavailable
from adaptive_fetch.endpoints.exchange import Answer, Api, Inspect
from adaptive_fetch.ladder.apis.quota import Quotas, pause_asked
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.ladder.http.session import MAX_REDIRECTS
from adaptive_fetch.ladder.scheduling.slots import Slot
from adaptive_fetch.safety.headers import named_headers
from adaptive_fetch.safety.urls import Url, parse_url

MOST_REQUESTS = 64
LONGEST_WAIT = 3.5  # For an API's next turn. Beyond that, the page is the quicker way.
LONGEST_WAIT_FOR_MORE = 12.0  # With the post in hand, its replies are worth more patience.
PAUSE_AFTER_TIMEOUT = 60.0
MOST_YTDLP_PROCESSES = 2
_PROBE_TIMEOUT = 5.0


@asynccontextmanager
async def in_line(climb: Climb, key: object, at_once: int) -> AsyncIterator[None]:
    """Be one of at most `at_once` fetches; 0 is no bound."""
    slot = Slot(climb.shared.slots, key, at_once)
    try:
        if at_once:
            await climb.clock.queue_for(slot)
        yield
    finally:
        slot.release()


class ApiClient:
    """One endpoint's work on one URL. `first` is the answer that the trace shows for it."""

    def __init__(self, climb: Climb, endpoint: Endpoint) -> None:
        self._climb = climb
        self._endpoint = endpoint
        self._quotas = climb.shared.keep(Quotas)
        self._reserved = climb.clock.remaining / 2  # For the rest of the ladder.
        self._asked = 0
        self._reported: BaseException | None = None
        self.url = ""  # Of the latest request, as the trace may show it.
        self.first: tuple[str, Answer] | None = None
        self.latest: Answer | None = None

    async def read(self) -> Document | None:
        """Run the endpoint to its end. Raises what it raises."""
        reading = self._endpoint.read(Link.of(self._climb.url))
        try:
            request = next(reading)
            while self._asked < 2 * MOST_REQUESTS:  # It may catch the refusal, and ask again.
                try:
                    answer = await self._answer(request)
                except Unavailable as error:
                    await self.note(error)
                    request = reading.throw(error)
                else:
                    request = reading.send(answer)
            raise Unavailable("the endpoint does not stop asking")
        except StopIteration as stop:
            document: Document | None = stop.value
            return document
        finally:
            reading.close()

    async def note(self, error: Unavailable) -> None:
        if error is not self._reported and self.url:
            self._reported = error
            reason = f"{self._endpoint.name}: {error}"
            await self._climb.trace.note("public_endpoint", self.url, reason, status=error.status)

    @property
    def _seconds(self) -> float:
        return min(self._climb.options.timeout, self._climb.clock.remaining - self._reserved)

    async def _answer(self, request: Request | Inspect) -> Answer:
        await self.note_latest()
        signed = isinstance(request, Request) and request.signed
        self.url = request.url.partition("?")[0] if signed else request.url
        self.latest = None
        self._asked += 1
        if self._asked > MOST_REQUESTS:
            raise Unavailable(f"that would take more than {MOST_REQUESTS} requests")
        try:
            url = parse_url(request.url)
            self._check(url)
            if isinstance(request, Inspect):
                answer = await self._inspect(url)
            else:
                answer = await self._get(url, request)
        except FetchError as error:
            raise Unavailable(error.reason if signed else str(error)) from None
        self.latest = answer
        return answer

    async def note_latest(self) -> None:
        """Put an answer in the trace, unless it is the one that the candidate will stand for."""
        if (answer := self.latest) is None:
            return
        if self.first is None and not answer.flaw:
            self.first = (self.url, answer)
        else:
            reason = f"{self._endpoint.name}: {answer.flaw or 'a further request'}"
            await self._climb.trace.note(
                "public_endpoint", self.url, reason, status=answer.status, size=len(answer.body)
            )

    def _check(self, url: Url) -> None:
        page = self._climb.url
        if url.origin == page.origin:
            return
        if not self._endpoint.hosts:
            raise Unavailable("an endpoint for any host may ask only that host")
        sent = unquote(unquote(url.href))
        for name, value in self._climb.http.secrets:
            value = unquote(unquote(value))
            if (value if len(value) >= 8 else f"{unquote(name)}={value}") in sent:
                raise Unavailable("the URL carries a secret, which no other host is sent")

    async def _get(self, url: Url, request: Request) -> Answer:
        api, climb = request.api, self._climb
        name = api.pool or url.site
        # A caller's token has a quota of its own, which only the answers' headers tell.
        token = named_headers(climb.options.headers or {}, url.origin)
        if has_token := "authorization" in map(str.lower, token):
            name += " with a token"
        patience = LONGEST_WAIT_FOR_MORE if self.first else LONGEST_WAIT
        patience_ends = anyio.current_time() + min(patience, self._seconds)
        async with in_line(climb, ("api", name), api.at_once):
            await self._take_turn(name, Api() if has_token else api, patience_ends)
            reply = await self._exchange(url, request, name)
            answer = Answer(
                url=reply.url.address, status=reply.status, headers=reply.headers, body=reply.body
            )
            pause = (api.pause and api.pause(answer)) or pause_asked(answer, reply.retry_after)
            if pause:
                self._quotas.hold(name, pause)
        if not 200 <= reply.status < 300:
            limited = ", and its quota is spent" if pause else ""
            raise Unavailable(f"the API answered HTTP {reply.status}{limited}", answer)
        if not reply.complete:
            raise Unavailable("the answer was cut off", answer)
        return await self._with_page(answer, reply, request) if request.page_url else answer

    async def _take_turn(self, name: str, api: Api, patience_ends: float) -> None:
        limits = (self._climb.options.contact and api.limits_with_contact) or api.limits
        if self._seconds <= 0:
            raise Unavailable("the endpoint's share of the deadline is spent")
        patience = patience_ends - anyio.current_time()
        if wait := await self._quotas.wait_for_turn(name, limits, self._climb.clock, patience):
            raise Unavailable(f"the API is not to be asked for another {wait:,.0f} s")

    async def _exchange(self, url: Url, request: Request, name: str) -> Reply:
        probing, seconds = not self._endpoint.hosts and self.first is None, self._seconds
        try:
            if probing:
                return await self._probe(url, request)
            return await self._climb.http.get(
                url, audience="api", headers=request.headers, timeout=seconds
            )
        except FetchError as error:
            # Spare a batch the same wait, unless the time was short or the answer a whole paper.
            if error.reason == "timeout" and seconds >= _PROBE_TIMEOUT and not request.page_url:
                self._quotas.hold(name, PAUSE_AFTER_TIMEOUT)
            raise

    async def _probe(self, url: Url, request: Request) -> Reply:
        """Ask a host that may be an ordinary site, whose redirects would lead to its pages."""
        http, headers = self._climb.http, request.headers
        seconds = min(self._seconds, _PROBE_TIMEOUT)
        hops = [url] * MAX_REDIRECTS  # None is left to follow.
        try:
            return await http.get(url, audience="api", headers=headers, hops=hops, timeout=seconds)
        except FetchError as error:
            if error.reason != "redirect_loop":
                raise
        moved = hops[-1]  # To HTTPS, or to a package's canonical name.
        if moved.host != url.host or moved.path.rpartition("/")[2] != url.path.rpartition("/")[2]:
            raise Unavailable(
                "the API's path redirects", Answer(url=url.href, status=302, body=b"")
            )
        return await http.get(moved, audience="api", headers=headers, timeout=seconds)

    async def _with_page(self, answer: Answer, reply: Reply, request: Request) -> Answer:
        graded = await self._climb.grade("public_endpoint", reply, url=request.page_url)
        if not graded.ok:
            raise Unavailable(f"the answer is not the content ({graded.reason})", answer)
        whole = graded.judgement.verdict == "strong_ok" or graded.judgement.complete
        return structs.replace(answer, page=structs.replace(graded.page, partial=not whole))

    async def _inspect(self, url: Url) -> Answer:
        from adaptive_fetch.ladder.apis import ytdlp

        climb = self._climb
        if getattr(climb.options.http, "offline", False):
            raise Unavailable("yt-dlp does not run under a replay")
        if (program := ytdlp.installed()) is None:
            raise Unavailable("yt-dlp is not installed")
        async with in_line(climb, "yt-dlp", MOST_YTDLP_PROCESSES):
            await climb.http.take_turn(url)
            proxy = climb.http.proxy_for(url)
            # Some time is kept for the captions, or for another source.
            seconds = min(climb.options.timeout, (climb.clock.remaining - self._reserved) * 0.75)
            output = await ytdlp.describe(program, url.address, proxy, seconds)
        return Answer(url=url.address, body=output)
