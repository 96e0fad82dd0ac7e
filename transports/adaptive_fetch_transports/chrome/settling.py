"""Knowing when a page is done, with no fixed sleep.

`traffic.py` knows which requests may still bring content, and `scripts/watch.js` which timers,
and whether text is still arriving. A page has settled when neither expects anything.
"""

import math
from typing import Any

import anyio
import msgspec
from msgspec import Struct

from adaptive_fetch.transport import BrowserResponse, FetchError
from adaptive_fetch_transports.chrome.cdp import Unanswered
from adaptive_fetch_transports.chrome.injected import WATCHER
from adaptive_fetch_transports.chrome.tab import Tab

FRUITLESS_SECONDS = 6.0  # The longest that a page with text is waited for while it gains none.
SETTLE_SECONDS = 15.0  # The longest that it is waited for while it does.
HUNG_SECONDS = 10.0
_WITHOUT_WATCHER = "({parsed: document.readyState != 'loading', quiet: true})"
_FEW_LETTERS = 200
_LETTERS_OF_A_STORY = 500

STILL_LOADING = "The page was still loading when the wait for it ended."
STILL_GROWING = "The page was still adding text when the wait for it ended."


class State(Struct):
    """The watcher's report."""

    parsed: bool = False
    quiet: bool = False  # It is parsed, and no timer that matters is pending.
    alive: bool = False  # Any timer or worker at all is left.
    growth: int = 0  # Counts arrivals of new text.
    changes: int = 0
    letters: int = 0
    scrolls: bool = False  # Something would notice a scroll.
    closed: bool = False  # It has closed shadow roots.


class Settler:
    def __init__(self, tab: Tab, deadline: float, timeout: float) -> None:
        self.state = State()
        self.hung = False  # A script never ended, and the page's scripts are now off.
        self.reserve = min(2.0, timeout / 4)  # For reading what there is when the time is up.
        self.until = deadline - self.reserve
        self._longest = max(SETTLE_SECONDS, timeout / 2)  # For a page that is plainly loading.
        self._tab = tab
        self._novelty = 0

    async def settle(self, *, patient: bool = False, until: float = math.inf) -> str | None:
        """Wait for content on its way. Returns what is missing, if the time ran out first.

        `patient` is for a page that says that it is loading: slow requests and timers count too.
        """
        tab, traffic, until = self._tab, self._tab.traffic, min(until, self.until)
        document, began, grew = tab.frame.document, anyio.current_time(), -math.inf
        while not self.hung:
            tab.raise_failure()
            now = anyio.current_time()
            if tab.frame.document is not document:
                document, began, grew, self.state = tab.frame.document, now, -math.inf, State()
            if document is None and tab.gate.file is not None:
                return None
            if document is None or tab.frame.coming:
                if now >= until:
                    return STILL_LOADING
                await tab.changed.wait(until - now)
                continue
            activity, growth = traffic.activity, self.state.growth
            await self.refresh(patient=patient)
            now = anyio.current_time()
            if self.state.growth != growth:
                grew = now
                traffic.text_grew()
            if tab.frame.coming or tab.frame.document is not document:
                continue
            eager = patient or self.state.letters < _FEW_LETTERS
            loading = (eager and traffic.overdue) or not (self.state.parsed or document.cut_off)
            awaited = loading or traffic.seconds_to_wait() > 0
            quiet = self.state.quiet or (document.cut_off and not self.state.parsed)
            if self.file() or (quiet and not awaited and activity == traffic.activity):
                return None
            end = min(began + SETTLE_SECONDS, max(began, grew) + FRUITLESS_SECONDS)
            if now >= min(until, began + self._longest if loading or patient else end):
                return STILL_LOADING if loading else STILL_GROWING if now - grew < 1 else None
            if awaited and activity == traffic.activity:
                await tab.changed.wait(0.1)
        return None

    def file(self) -> BrowserResponse | None:
        """What a navigation led to instead of a page, unless a page with text only offered it."""
        file = self._tab.gate.file
        if file is None or (self._tab.frame.document and self.state.letters > _LETTERS_OF_A_STORY):
            return None
        if isinstance(file, FetchError):
            raise file
        return file

    async def refresh(self, *, patient: bool = False) -> None:
        """Update `state`. The page answers as soon as it is quiet, or else in a moment."""
        stirred = self._novelty != self._tab.traffic.novelty
        self._novelty = self._tab.traffic.novelty
        question = f"{WATCHER}.settle({stirred:d}, {patient:d})"
        if self._tab.frame.document and not self._tab.frame.document.runs_scripts:
            question = _WITHOUT_WATCHER
        report = await self.evaluate(question)
        try:
            self.state = msgspec.convert(report, State)
        except msgspec.ValidationError:  # The document went away, or broke the watcher.
            self.state = State(parsed=True, quiet=True, alive=True, changes=self.state.changes + 1)

    async def evaluate(self, expression: str, *, apart: bool = False) -> Any:
        """As `Tab.evaluate`, but a page that does not answer has its scripts stopped."""
        tab = self._tab
        left = self.until + self.reserve * (0.9 if apart else 0.4) - anyio.current_time()
        try:
            closed = self.state.closed and not self.hung
            seconds = min(HUNG_SECONDS, left)
            return await tab.evaluate(expression, seconds, apart=apart, closed_roots=closed)
        except Unanswered:
            if (
                tab.frame.coming or tab.gate.has_person
            ):  # A navigation or a dialog holds answers back.
                return None
            if self.hung:
                raise FetchError("timeout", "a script of the page never ended") from None
        self.hung = True
        tab.session.post("Emulation.setScriptExecutionDisabled", value=True)
        tab.session.post("Runtime.terminateExecution")
        return None
