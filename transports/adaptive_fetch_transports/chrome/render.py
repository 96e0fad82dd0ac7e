"""One render: let the page settle, scroll through it, read it, and ask the core if that will do."""

import base64
from collections.abc import Callable
from contextlib import suppress

import anyio
import msgspec
from msgspec import Struct, structs

from adaptive_fetch.transport import (
    CUT_OFF,
    BrowserRequest,
    BrowserResponse,
    FetchError,
    LoadedJson,
)
from adaptive_fetch_transports.chrome.cdp import Refused, Unanswered
from adaptive_fetch_transports.chrome.frame import Document
from adaptive_fetch_transports.chrome.injected import WATCHER, invocation
from adaptive_fetch_transports.chrome.parts import (
    RECYCLED,
    has_closed_parts,
    has_recycled_rows,
    with_closed_parts,
    with_note_on_pages,
    with_rows,
)
from adaptive_fetch_transports.chrome.settling import Settler
from adaptive_fetch_transports.chrome.tab import Tab

SCROLL_ROUNDS = 12
SCROLL_SECONDS = 8.0

ENDLESS = "The page keeps loading more as it is scrolled, and the rest was not read."
HUNG = "A script of the page never ended, and was stopped."
DATA_FAILED = "A request for the page's data failed, and it still shows a sign of loading."
HELD_BACK = "The page was kept from another host without TLS, and could not safely be loaded again."


class _Shown(Struct):
    """The reader's report."""

    url: str
    html: str
    uncovered: str | None
    loading: bool  # It shows a sign such as "Loading…".
    cut: bool  # It has rows that no scroll can reach.


class Render:
    def __init__(self, tab: Tab, request: BrowserRequest, deadline: float) -> None:
        self._tab = tab
        self._request = request
        self._page = Settler(tab, deadline, request.timeout)
        self._json: dict[str, LoadedJson | None] = {}

    async def run(self) -> BrowserResponse:
        return with_note_on_pages(await self._reviewed())

    async def _reviewed(self) -> BrowserResponse:
        response = await self._look(scroll=True)
        while wait := await self._request.review(response):
            if wait.opens_panels:
                traffic = self._tab.traffic
                response = await with_closed_parts(response, self._page, traffic, wait.seconds)
                continue
            if wait.prompt is not None:
                await self._hand_over(wait.seconds, wait.prompt)
            elif response.missing:  # It has had all the waiting that it gets.
                return response
            if (changed := await self._next(response, wait.seconds)) is None:
                return response
            response = changed
        if self._tab.gate.has_person and response.file is None and self._page.state.scrolls:
            # It was not scrolled under their hands.
            self._page.until = anyio.current_time() + self._request.timeout - self._page.reserve
            return await self._look(scroll=True)
        return response

    async def _hand_over(self, seconds: float, prompt: Callable[[], None]) -> None:
        self._page.until = anyio.current_time() + seconds
        if not self._tab.gate.has_person:
            self._tab.gate.has_person = True
            await self._tab.session.call("Page.bringToFront")
        prompt()

    async def _next(self, last: BrowserResponse, seconds: float) -> BrowserResponse | None:
        """The page once it shows something else, or None if it does not in time."""
        tab, page, pause = self._tab, self._page, 0.05
        until = min(anyio.current_time() + seconds, page.until)
        seen = self._marks()
        while anyio.current_time() < until and not page.hung:
            try:
                tab.raise_failure()
                if not tab.frame.coming:
                    await page.refresh()
                if seen != self._marks():
                    response = await self._look(scroll=not tab.gate.has_person)
                    if _content(response) != _content(last):
                        return response
                    seen = self._marks()
            except FetchError:
                if (
                    not tab.gate.has_person or tab.session.failure
                ):  # A person may pass an error page.
                    raise
            await anyio.sleep_until(min(anyio.current_time() + pause, until))
            pause = min(pause * 1.5, 0.25)
        return None

    def _marks(self) -> object:
        tab = self._tab
        counts = self._page.state.changes, len(tab.traffic.json), len(tab.policy.wanted)
        return tab.frame.document, tab.gate.file, counts

    async def _look(self, *, scroll: bool) -> BrowserResponse:
        """The page, loaded again while that lets it reach more hosts and spoils nothing."""
        tab = self._tab
        response = await self._look_once(scroll=scroll)
        while anyio.current_time() < self._page.until and await tab.admit_blocked_hosts():
            if response.file is not None or (first := tab.frame.document) is None:
                break
            held_back = structs.replace(response, missing=(*response.missing, HELD_BACK))
            try:
                if not await tab.reload():
                    return held_back
                response = await self._look_once(scroll=scroll)
            except FetchError:
                return held_back
            second = tab.frame.document
            moved = second is not None and second.is_our_reload and second.url != first.url
            if moved or response.status >= 400 > first.status:  # As a link that works once does.
                return held_back
        return response

    async def _look_once(self, *, scroll: bool) -> BrowserResponse:
        tab, page = self._tab, self._page
        while True:
            missing = await page.settle()
            if (file := page.file()) is not None:
                return file
            if (document := tab.frame.document) is None:
                raise FetchError("timeout", f"no page came in {self._request.timeout:.3g} s")
            shown = await self._read()
            if shown and shown.loading and not missing:
                changes, missing = page.state.changes, await page.settle(patient=True)
                shown = shown if changes == page.state.changes else await self._read()
            if shown and scroll and not missing and page.state.scrolls:
                shown, missing = await self._scroll(shown)
            if shown and scroll and not missing and has_recycled_rows(shown.html):
                shown, missing = await self._gather_rows(shown, self._scrolling_ends())
            if shown and shown.loading and tab.traffic.failed and page.state.letters in _UNFINISHED:
                missing = missing or DATA_FAILED
            if shown and shown.cut:
                missing = missing or RECYCLED
            tab.raise_failure()
            if shown and document is tab.frame.document:
                return await self._response(document, shown, missing)
            if anyio.current_time() > page.until + page.reserve * 0.8:
                raise FetchError("timeout", "the page never held still to be read")
            await tab.changed.wait(0.02)

    async def _response(
        self, document: Document, shown: _Shown, missing: str | None
    ) -> BrowserResponse:
        page = self._page
        notes = (HUNG if page.hung else missing, document.cut_off and CUT_OFF)
        refreshes = any(name.lower() == "refresh" for name, _ in document.headers)
        return BrowserResponse(
            url=shown.url,
            html=shown.html,
            uncovered=shown.uncovered,
            status=document.status,
            headers=document.headers,
            json=() if page.hung else await self._loaded_json(),
            missing=tuple(note for note in notes if note),
            busy=page.state.alive or self._tab.traffic.alive or refreshes,
            closed_panels=has_closed_parts(shown.html),
        )

    async def _read(self) -> _Shown | None:
        tab, limit = self._tab, self._request.limit(b"")
        if tab.frame.coming and anyio.current_time() >= self._page.until:
            tab.session.post("Page.stopLoading")  # Or Chrome would hold its answer back.
        report = await self._page.evaluate(invocation("read", limit), apart=True)
        if report == "too_large":
            raise FetchError("too_large", f"it is over {limit:,} bytes when rendered")
        return msgspec.convert(report, _Shown) if report else None

    def _scrolling_ends(self) -> float:
        return min(anyio.current_time() + SCROLL_SECONDS, self._page.until)

    async def _scroll(self, first: _Shown) -> tuple[_Shown, str | None]:
        """Scroll to the end for as long as that brings more text."""
        page, until = self._page, self._scrolling_ends()
        start, missing = page.state, None
        for _ in range(SCROLL_ROUNDS):
            if page.hung or anyio.current_time() >= until:
                break
            letters = page.state.letters
            moved = await page.evaluate(f"{WATCHER}.scroll()")
            if moved == "recycled":
                return await self._gather_rows(first, until)
            missing = await page.settle(until=until)
            # A round that the time cut short says nothing about the end.
            ended = moved != "more" and anyio.current_time() < until
            if ended and page.state.letters <= letters + _STRAY_LETTERS:
                break
            grew = page.state.letters > start.letters + _STRAY_LETTERS
            missing = ENDLESS if grew else None if moved == "more" else missing
        if page.state.changes == start.changes or (shown := await self._read()) is None:
            return first, missing
        # An endless page renames itself after whichever article has scrolled into view.
        return structs.replace(shown, url=first.url), missing

    async def _gather_rows(self, first: _Shown, until: float) -> tuple[_Shown, str | None]:
        if (shown := await self._read()) is None:
            return first, RECYCLED
        html, missing = await with_rows(shown.html, self._page, until)
        if html == shown.html:
            return first, RECYCLED
        return structs.replace(first, html=html, uncovered=first.uncovered or first.html), missing

    async def _loaded_json(self) -> tuple[LoadedJson, ...]:
        """From Chrome's own buffer: nothing is requested again."""
        room, found = self._request.limit(b""), []
        for id, url in list(self._tab.traffic.json.items()):
            left = self._page.until + self._page.reserve - anyio.current_time()
            if id not in self._json and room > 0 and left > 0:
                self._json[id] = None
                with suppress(Refused, Unanswered):
                    call = self._tab.session.call
                    answer = await call("Network.getResponseBody", left, requestId=id)
                    body = answer["body"]
                    if answer["base64Encoded"]:
                        body = base64.b64decode(body).decode(errors="replace")
                    self._json[id] = LoadedJson(url=url, body=body)
            if (loaded := self._json.get(id)) and (room := room - len(loaded.body)) >= 0:
                found.append(loaded)
        return tuple(found)


# With fewer letters a page is a shell anyway, and with more it is a widget that has failed.
_UNFINISHED = range(200, 2500)
_STRAY_LETTERS = 20  # Such as a "Back to top" button, or a status line.


def _content(response: BrowserResponse) -> object:
    return response.url, response.html, response.file, response.json
