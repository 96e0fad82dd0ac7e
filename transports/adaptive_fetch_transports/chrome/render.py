"""One render: wait until the page has settled, scroll through it, read it, and ask the core.

Nothing here sleeps for a fixed time. `traffic.py` knows which requests to wait for, and
`scripts/watch.js` which timers, and whether text is still arriving.
"""

import base64
from contextlib import suppress
from typing import Any

import anyio
import msgspec
from msgspec import Struct

from adaptive_fetch.transport import BrowserRequest, BrowserResponse, FetchError, LoadedJson, Wait
from adaptive_fetch_transports.chrome.cdp import Refused, Unanswered
from adaptive_fetch_transports.chrome.tab import Tab, invocation

FRUITLESS_SECONDS = 6.0  # The longest that a page with text is waited for while it gains none.
SETTLE_SECONDS = 15.0  # The longest that it is waited for while it does.
HUNG_SECONDS = 10.0
SCROLL_ROUNDS = 12
SCROLL_SECONDS = 8.0
_LITTLE_TEXT = 200
_WATCH = "window[Symbol.for('adaptive-fetch')]"

STILL_LOADING = "The page was still loading when the wait for it ended."
STILL_GROWING = "The page was still adding text when the wait for it ended."
ENDLESS = "The page keeps loading more as it is scrolled, and the rest was not read."
RECYCLED = "The page shows only a part of its list at a time, and the rest was not read."
HUNG = "A script of the page never ended, and was stopped."
CUT_OFF = "The response ended before its body did."


class _State(Struct):
    """The page script's report."""

    quiet: bool = False  # Its document is parsed, and no timer that matters is pending.
    parsed: bool = False
    alive: bool = False  # Any timer or worker at all is left.
    growth: int = 0  # Counts arrivals of new text.
    changes: int = 0
    letters: int = 0
    scrolls: bool = False  # Something would notice a scroll.


class _Shown(Struct):
    """The reader's report."""

    url: str
    html: str
    letters: int
    loading: bool  # It shows a sign such as "Loading…".


class Render:
    def __init__(self, tab: Tab, request: BrowserRequest, deadline: float) -> None:
        self._tab = tab
        self._request = request
        self._reserve = min(2.0, request.timeout / 4)  # For reading what there is by then.
        self._until = deadline - self._reserve
        self._state = _State()
        self._novelty = 0
        self._hung = False
        self._scrolled: tuple[object, str | None] = (None, None)
        self._json: dict[str, LoadedJson | None] = {}

    async def run(self) -> BrowserResponse:
        response = await self._look(scroll=True)
        while wait := await self._request.review(response):
            if wait.prompt is not None:
                await self._hand_over(wait)
            if (changed := await self._next(response, wait)) is None:
                return response
            response = changed
        if self._tab.has_person and response.file is None:
            # It was not scrolled under their hands.
            self._until = anyio.current_time() + self._request.timeout - self._reserve
            return await self._look(scroll=True)
        return response

    async def _hand_over(self, wait: Wait) -> None:
        assert wait.prompt is not None
        self._until = anyio.current_time() + wait.seconds
        if not self._tab.has_person:
            self._tab.has_person = True
            await self._tab.session.call("Page.bringToFront")
        wait.prompt()

    async def _next(self, last: BrowserResponse, wait: Wait) -> BrowserResponse | None:
        """The page once it shows something else, or None if it does not in time."""
        tab, pause = self._tab, 0.05
        until = min(anyio.current_time() + wait.seconds, self._until)
        seen = (tab.document, tab.gate.file, self._state.changes)
        while anyio.current_time() < until and not self._hung:
            try:
                await self._ask_page()
                if tab.coming or seen != (tab.document, tab.gate.file, self._state.changes):
                    response = await self._look(scroll=not tab.has_person, until=until)
                    if (response.url, response.html, response.file) != (
                        last.url,
                        last.html,
                        last.file,
                    ):
                        return response
                    seen = (tab.document, tab.gate.file, self._state.changes)
            except FetchError:
                # A person may pass an error page, or a dialog that stops the page's scripts.
                if not tab.has_person or tab.session.failure:
                    raise
            await anyio.sleep(min(pause, max(0, until - anyio.current_time())))
            pause = min(pause * 1.5, 0.25)
        return None

    async def _look(self, *, scroll: bool, until: float | None = None) -> BrowserResponse:
        tab = self._tab
        while True:
            missing = await self._settle()
            if (file := self._file()) is not None:
                return file
            document = tab.document
            if document is None:
                raise FetchError("timeout", f"no page came in {self._request.timeout:.3g} s")
            if tab.coming:  # Chrome answers nothing about a page while the next is on its way.
                tab.session.post("Page.stopLoading")
            shown = await self._read()
            if shown and shown.loading and (tab.traffic.overdue or self._state.alive):
                missing = await self._settle(patient=True)
                shown = await self._read()
            if shown and scroll and not missing and self._state.scrolls:
                shown, missing = await self._scroll(shown)
            if shown and document is tab.document and not tab.failure:
                break
            if anyio.current_time() > self._until + self._reserve / 2:
                raise FetchError("timeout", "the page never held still to be read")
            await tab.changed.wait(0.02)
        notes = (missing, self._hung and HUNG, document.cut_off and CUT_OFF)
        refreshes = any(name.lower() == "refresh" for name, _ in document.headers)
        return BrowserResponse(
            url=shown.url,
            html=shown.html,
            status=document.status,
            headers=document.headers,
            json=await self._loaded_json(),
            missing=tuple(note for note in notes if note),
            busy=not self._hung and (self._state.alive or tab.traffic.alive or refreshes),
        )

    def _file(self) -> BrowserResponse | None:
        """What a navigation led to instead of a page, unless a page with text only offered it."""
        file = self._tab.gate.file
        if file is None or (self._tab.document and self._state.letters > 5 * _LITTLE_TEXT):
            return None
        if isinstance(file, FetchError):
            raise file
        return file

    async def _settle(self, *, patient: bool = False, until: float | None = None) -> str | None:
        """Wait for content on its way. Returns what is missing, if the time ran out first."""
        tab, traffic = self._tab, self._tab.traffic
        document, grew = tab.document, anyio.current_time()
        began, grew_at_all = grew, False
        while not self._hung:
            self._raise_failure()
            now = anyio.current_time()
            if tab.document is not document:
                document, began, grew, self._state = tab.document, now, now, _State()
            if tab.gate.file is not None and (document is None or not tab.coming):
                if document is not None:
                    await self._ask_page()
                return None
            # Until there is something to read, only the fetch's own time limit ends the wait.
            bare = tab.coming or not self._state.parsed or self._state.letters < _LITTLE_TEXT
            expected = bool(
                tab.coming or document is None or ((bare or patient) and traffic.overdue)
            )
            end = min(until or self._until, self._until)
            if not expected or (not tab.coming and self._state.letters >= 5 * _LITTLE_TEXT):
                fruitless = SETTLE_SECONDS if patient else FRUITLESS_SECONDS
                end = min(end, began + SETTLE_SECONDS, grew + fruitless)
            if now >= end:
                if expected or not self._state.parsed:
                    return STILL_LOADING
                return STILL_GROWING if grew_at_all and now - grew < 1 else None
            if tab.coming or document is None:
                await tab.changed.wait(end - now)
                continue
            activity, growth = traffic.activity, self._state.growth
            await self._ask_page(patient=patient)
            if self._state.growth != growth:
                grew, grew_at_all = anyio.current_time(), True
                traffic.text_grew()
            if activity != traffic.activity or tab.coming or tab.document is not document:
                continue
            bare = self._state.letters < _LITTLE_TEXT
            if traffic.seconds_to_wait() > 0 or ((bare or patient) and traffic.overdue):
                await tab.changed.wait(0.1)
            elif self._state.quiet:
                self._raise_failure()
                return None
        return None

    def _raise_failure(self) -> None:
        tab = self._tab
        failure = tab.session.failure or tab.gate.refusal or (not tab.gate.file and tab.failure)
        if failure:
            raise FetchError(failure.reason, failure.detail)

    async def _ask_page(self, *, patient: bool = False) -> None:
        """Refresh the state. The page answers as soon as it is quiet, or else in a moment."""
        stirred, self._novelty = (
            self._novelty != self._tab.traffic.novelty,
            self._tab.traffic.novelty,
        )
        report = await self._evaluate(f"{_WATCH}.settle({stirred:d}, {patient:d})")
        try:
            self._state = msgspec.convert(report, _State)
        except msgspec.ValidationError:  # The document went away, or broke the watcher.
            self._state = _State(
                quiet=True, parsed=True, alive=True, changes=self._state.changes + 1
            )

    async def _evaluate(self, expression: str, *, apart: bool = False) -> Any:
        tab = self._tab
        left = self._until + self._reserve * (0.9 if apart else 0.4) - anyio.current_time()
        try:
            return await tab.evaluate(expression, min(HUNG_SECONDS, left), apart=apart)
        except Unanswered:
            if tab.coming or tab.has_person:
                return None
            if self._hung:
                raise FetchError("timeout", "a script of the page never ended") from None
        self._hung = True
        tab.session.post("Emulation.setScriptExecutionDisabled", value=True)
        tab.session.post("Runtime.terminateExecution")
        return None

    async def _read(self) -> _Shown | None:
        limit = self._request.limit(b"")
        report = await self._evaluate(invocation("read", limit), apart=True)
        if report == "too_large":
            raise FetchError("too_large", f"it is over {limit:,} bytes when rendered")
        return msgspec.convert(report, _Shown) if report else None

    async def _scroll(self, first: _Shown) -> tuple[_Shown | None, str | None]:
        """Scroll to the end for as long as that brings more text."""
        if self._scrolled[0] is self._tab.document and self._scrolled[1]:
            return first, self._scrolled[1]
        until = min(anyio.current_time() + SCROLL_SECONDS, self._until)
        changes, missing = self._state.changes, ENDLESS
        for _ in range(SCROLL_ROUNDS):
            growth = self._state.growth
            if self._hung or anyio.current_time() >= until:
                missing = ENDLESS if self._state.changes != changes else ""
                break
            moved = await self._evaluate(f"{_WATCH}.scroll()")
            unsettled = await self._settle(until=until) if moved else None
            if moved == "recycled":
                first_again, self._scrolled = first, (self._tab.document, RECYCLED)
                return first_again, RECYCLED
            if moved != "more" and self._state.growth == growth:
                missing = unsettled or ""
                break
        self._scrolled = (self._tab.document, missing)
        if self._state.changes == changes or (shown := await self._read()) is None:
            return first, missing
        # An endless page renames itself after whichever article has scrolled into view.
        return msgspec.structs.replace(shown, url=first.url), missing

    async def _loaded_json(self) -> tuple[LoadedJson, ...]:
        """From Chrome's own buffer: nothing is requested again."""
        room, found = self._request.limit(b""), []
        for id, url in list(self._tab.traffic.json.items()):
            if id not in self._json and room > 0 and not self._hung:
                self._json[id] = None
                with suppress(Refused, Unanswered):
                    answer = await self._tab.session.call(
                        "Network.getResponseBody", self._reserve / 4, requestId=id
                    )
                    body = answer["body"]
                    if answer["base64Encoded"]:
                        body = base64.b64decode(body).decode(errors="replace")
                    self._json[id] = LoadedJson(url=url, body=body)
            if (loaded := self._json.get(id)) and (room := room - len(loaded.body)) >= 0:
                found.append(loaded)
        return tuple(found)
