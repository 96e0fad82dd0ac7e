"""The default browser transport."""

import math
import os
from contextlib import suppress

import anyio

from adaptive_fetch.transport import BrowserRequest, BrowserResponse, FetchError
from adaptive_fetch_transports.chrome.attach import DECLINED, UNANSWERED
from adaptive_fetch_transports.chrome.background import detach
from adaptive_fetch_transports.chrome.browser import SPARE_TABS, Browser
from adaptive_fetch_transports.chrome.locate import find_program
from adaptive_fetch_transports.chrome.render import Render

DECLINED_SECONDS = 60.0  # Whoever declined a connection is not asked again for each URL of a batch.


class _DiedIdle(FetchError):
    """The failure came before the page was asked for, so trying again repeats no request."""


class ChromeTransport:
    """Starts Chrome on first need and again after a crash, or attaches to a running one.

    `path` is the program to start. With `cdp_url` none is started: isolated renders get a fresh
    context in that Chrome, and it is also the user's.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, cdp_url: str | None = None
    ) -> None:
        self._path = path
        self._cdp_url = cdp_url
        self._browsers: list[Browser] = []  # Also those that are still ending.
        self._declined_at = -math.inf

    async def render(self, request: BrowserRequest) -> BrowserResponse:
        deadline = anyio.current_time() + request.timeout
        # A Chrome or a spare tab that died while it was idle costs this fetch nothing.
        for _ in range(SPARE_TABS):
            with suppress(_DiedIdle):
                return await self._render(request, deadline)
        return await self._render(request, deadline)

    async def _render(self, request: BrowserRequest, deadline: float) -> BrowserResponse:
        isolated = request.session == "isolated"
        attached = bool(self._cdp_url) or not isolated
        browser, begun = await self._connected(attached, deadline), False
        try:
            with browser.lend(isolated=isolated) as loan:
                with anyio.CancelScope(deadline=deadline):
                    tab = await loan.tab.get()
                    await tab.begin(request)
                    begun = True
                if not begun:
                    raise FetchError("timeout", "Chrome opened no tab in time")
                return await Render(tab, request, deadline).run()
        except FetchError as error:
            if begun or browser.dismissed or error.reason != "chrome_crashed":
                raise
            raise _DiedIdle(error.reason, error.detail) from None

    async def aclose(self) -> None:
        browsers, self._browsers = self._browsers, []
        for browser in browsers:
            await browser.aclose()

    async def _connected(self, attached: bool, deadline: float) -> Browser:
        if attached and anyio.current_time() < self._declined_at + DECLINED_SECONDS:
            raise FetchError("chrome_unreachable", DECLINED)
        browser = self._browser(attached)
        try:
            with anyio.CancelScope(deadline=deadline):
                await browser.connected.get()
                return browser
        except FetchError as error:
            if error.detail == DECLINED:
                self._declined_at = anyio.current_time()
            raise
        raise FetchError(*(_NOT_ALLOWED if attached else _NOT_STARTED))

    def _browser(self, attached: bool) -> Browser:
        self._browsers = [each for each in self._browsers if not each.ended.is_set()]
        for browser in self._browsers:
            if browser.usable and (browser.program is None) == attached:
                return browser
        browser = Browser(None if attached else find_program(self._path), self._cdp_url)
        self._browsers.append(browser)
        detach(browser.run)
        return browser


_NOT_ALLOWED = ("chrome_unreachable", UNANSWERED)
_NOT_STARTED = ("timeout", "Chrome did not start in time")
