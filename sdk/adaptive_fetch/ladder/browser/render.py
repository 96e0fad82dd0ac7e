"""One render through any browser transport: its request, its limits, and how long it may wait."""

import math
from collections.abc import Awaitable, Callable
from typing import Literal

import anyio
from msgspec import Struct, structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.ladder.browser.frames import has_only_headings, says_little, unread_frame
from adaptive_fetch.ladder.browser.grading import grade
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.http.identity import page_headers
from adaptive_fetch.ladder.reading import CUT_BEFORE_ITS_TEXT
from adaptive_fetch.ladder.scheduling.slots import Slot
from adaptive_fetch.safety.redaction import secret_pairs
from adaptive_fetch.safety.urls import Url, parse_url
from adaptive_fetch.transport import CUT_OFF, BrowserRequest, BrowserResponse, Wait

MOST_TABS = 8
# The seconds that a settled page gets to become something better, by what it is now.
PATIENCE = {"script_shell": 10.0, "selector_no_match": 10.0, "challenge": 10.0}
PATIENCE |= {"empty": 3.5, "thin": 3.5}
PANEL_SECONDS = 6.0
IDLE_PATIENCE = 2.0  # Where no timer, request or socket is left that could change it.

FRAME_READ = "The page is only a frame around another, which was read in its place."
FRAME_UNREAD = "Most of the page is a frame, which was not read: {}"

_NO_RENDER = {"chrome_missing", "chrome_unreachable", "not_recorded"}


class Reading(Struct, frozen=True):
    response: BrowserResponse
    candidate: Candidate


# Sees each reading, with the wait that it would get by itself, and has the last word.
Supervisor = Callable[[Reading, Wait | None], Awaitable[Wait | None]]


class Render:
    def __init__(
        self,
        climb: Climb,
        session: Literal["isolated", "user"],
        supervisor: Supervisor | None = None,
    ) -> None:
        self._climb = climb
        self._session = session
        self._supervisor = supervisor
        self._latest: Reading | None = None
        self._unopened: Reading | None = None  # The page before its panels were opened.
        self._waiting_since: dict[str, float] = {}
        self._limit = anyio.CancelScope()

    async def run(self) -> Reading:
        climb = self._climb
        tab = Slot(climb.shared.slots, "tabs", MOST_TABS)
        try:
            await climb.clock.queue_for(tab)
            reading = await self._load(climb.url)
            if (frame := unread_frame(reading.response, reading.candidate)) is None:
                return reading
            climb.http.secrets += secret_pairs(frame.href)
            # In the user's Chrome, any site could have a private page read by framing it.
            follows = self._session == "isolated" and has_only_headings(reading.candidate)
            if follows and (framed := await self._load_frame(frame)):
                return _warned(framed, FRAME_READ)
            return _warned(reading, FRAME_UNREAD.format(frame.href))
        finally:
            tab.release()

    async def _load(self, url: Url) -> Reading:
        await self._climb.http.take_turn(url)
        reading = await self._read(await self._render(url))
        # A notice in one panel, such as "Log in to see reviews", is no wall before the page.
        return _final(reading if reading.candidate.ok else self._unopened or reading)

    async def _load_frame(self, url: Url) -> Reading | None:
        """A frame's page in a tab of its own, unless it fails or has as little to say."""
        climb = self._climb
        try:
            climb.guard.check(url.host, url.port)
            if climb.options.respect_robots:
                await climb.http.check_robots(url)
            reading = await Render(climb, "isolated")._load(url)
        except FetchError as error:
            await climb.trace.note("browser_isolated", url.href, error.reason)
            return None
        return None if says_little(reading.candidate) else reading

    async def _render(self, url: Url) -> BrowserResponse:
        climb = self._climb
        # The margin lets a transport hand over what it has before the deadline cancels it.
        margin = min(0.5, climb.clock.remaining / 10)
        seconds = min(climb.options.timeout, climb.clock.remaining - 2 * margin)
        self._limit.deadline = anyio.current_time() + seconds + margin
        happened = True
        try:
            with self._limit:
                return await climb.shared.chrome(climb.options).render(self._request(url, seconds))
        except FetchError as error:
            happened = error.reason not in _NO_RENDER
            raise
        finally:
            climb.trace.chrome_used |= happened
            if happened and self._session == "user":
                climb.trace.flags.add("user_session_used")
        if self._latest is None:
            raise FetchError("timeout", f"Chrome showed no page in {seconds:.3g} s")
        return self._latest.response

    def _request(self, url: Url, seconds: float) -> BrowserRequest:
        climb, options = self._climb, self._climb.options
        request = BrowserRequest(
            url=url.href,
            session=self._session,
            resolve=climb.guard.resolve_remotely,
            headers=list(climb.http.caller_headers(url).items()) if url is climb.url else [],
            limit=climb.http.limit,
            timeout=seconds,
            review=self._review,
        )
        if self._session == "user":  # It keeps its own name and network settings.
            return request
        return structs.replace(
            request,
            proxy_for=lambda url: climb.http.proxy_for(parse_url(url)),
            user_agent=page_headers(options.identity, options.contact, False)["User-Agent"],
        )

    async def _read(self, response: BrowserResponse) -> Reading:
        if self._latest is None or self._latest.response is not response:
            self._latest = Reading(response, await grade(self._climb, response, self._session))
        return self._latest

    async def _review(self, response: BrowserResponse) -> Wait | None:
        reading = await self._read(response)
        if self._unopened is not None:
            return None
        wait = self._own_wait(reading)
        # Never at a wall, and never where a click could act in the user's name.
        may_click = self._session == "isolated" and reading.candidate.ok and not response.missing
        if wait is None and may_click and response.closed_panels:
            self._unopened = reading
            return Wait(PANEL_SECONDS, opens_panels=True)
        if self._supervisor is not None:
            wait = await self._supervisor(reading, wait)
        if wait and wait.prompt:  # From here on, the person's time limit holds.
            self._limit.deadline = math.inf
        return wait

    def _own_wait(self, reading: Reading) -> Wait | None:
        judgement, busy = reading.candidate.judgement, reading.response.busy
        patience = PATIENCE.get(judgement.reason)
        if patience is None or reading.response.file is not None:
            return None
        if unread_frame(reading.response, reading.candidate):
            busy = False  # Any frame counts as alive, but this one is what the page had to show.
        if judgement.ok and not busy:
            return None
        now = anyio.current_time()
        left = self._waiting_since.setdefault(judgement.reason, now) + patience - now
        return Wait(left if busy else min(left, IDLE_PATIENCE)) if left > 0 else None


def _warned(reading: Reading, warning: str) -> Reading:
    candidate = reading.candidate
    page = candidate.page.warned(warning)
    return Reading(reading.response, structs.replace(candidate, page=page))


def _final(reading: Reading) -> Reading:
    """A shell that Chrome has run is no longer a page that needs Chrome."""
    candidate, missing = reading.candidate, reading.response.missing
    if candidate.reason == "script_shell" or (candidate.reason == "empty" and missing):
        reason, detail = "empty", "its scripts showed nothing in Chrome"
        if candidate.page.selector_matched is False:
            reason, detail = "selector_no_match", ""
        if CUT_OFF in missing:
            reason, detail = CUT_BEFORE_ITS_TEXT.reason, CUT_BEFORE_ITS_TEXT.detail
        elif missing:
            reason, detail = "timeout", missing[0][:1].lower() + missing[0][1:]
        judgement = structs.replace(candidate.judgement, reason=reason, detail=detail)
        candidate = structs.replace(candidate, judgement=judgement)
    return Reading(reading.response, candidate)
