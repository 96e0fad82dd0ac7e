"""One connected Chrome, and the lives of our tabs in it.

Each tab is opened and closed by a task of its own, which no fetch can cancel halfway. A fetch
only borrows the tab, so none is left behind whenever that fetch ends.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial

import anyio
from anyio.abc import TaskGroup

from adaptive_fetch.transport import FetchError
from adaptive_fetch_transports.chrome.attach import attach
from adaptive_fetch_transports.chrome.background import Promise, Signal, contained
from adaptive_fetch_transports.chrome.cdp import Connection, Session, Unanswered
from adaptive_fetch_transports.chrome.process import FULL_SCREEN, launched
from adaptive_fetch_transports.chrome.proxy import GuardProxy
from adaptive_fetch_transports.chrome.tab import Tab
from adaptive_fetch_transports.chrome.websocket import STREAM_ERRORS, WebSocket

SPARE_TABS = 2
PULSE_SECONDS = 5.0
_CLOSING_SECONDS = 5.0
_FULL_SCREEN_WINDOW = {"newWindow": True, "windowState": "fullscreen", "background": True}


class Loan:
    def __init__(self) -> None:
        self.tab: Promise[Tab] = Promise()
        self.returned = anyio.Event()


class Browser:
    """Starts `program`, or with None attaches to a running Chrome, which it never ends."""

    def __init__(self, program: str | None, cdp_url: str | None) -> None:
        self.connected: Promise[None] = Promise()
        self.usable = True
        self.dismissed = False
        self.ended = anyio.Event()
        self.program = program
        self._cdp_url = cdp_url
        self._scope = anyio.CancelScope()
        self._loans: set[Loan] = set()
        self._spares: deque[Loan] = deque()
        self._tab_closed = Signal()
        self._tasks: TaskGroup
        self._connection: Connection

    async def run(self) -> None:
        try:
            with self._scope:
                async with AsyncExitStack() as stack:
                    self._connection = Connection(await self._connect(stack))
                    self._tasks = await stack.enter_async_context(anyio.create_task_group())
                    self._connection.browser.on_end = lambda error: self._end()
                    self.connected.keep(None)
                    await self._connection.run()
        except FetchError as error:
            self.connected.keep(error)
        finally:
            self._end()
            self.connected.keep(FetchError("chrome_crashed", "it was closed"))
            for loan in self._loans:  # Its task may never have started.
                loan.tab.keep(FetchError("chrome_crashed", "it was closed"))
            self.ended.set()

    async def aclose(self) -> None:
        self.usable, self.dismissed = False, True
        try:
            if self.program is None:  # It lives on, so our tabs have to be closed one by one.
                with anyio.move_on_after(_CLOSING_SECONDS, shield=True):
                    for loan in self._loans:
                        loan.returned.set()
                    while self._loans:
                        await self._tab_closed.wait(_CLOSING_SECONDS)
        finally:
            self._end()
        with anyio.CancelScope(shield=True):
            await self.ended.wait()

    @contextmanager
    def lend(self, *, isolated: bool) -> Iterator[Loan]:
        if not self.usable:
            raise FetchError("chrome_crashed", "the connection to Chrome was lost")
        loan = self._spares.popleft() if isolated and self._spares else self._open(isolated)
        try:
            yield loan
        except FetchError as error:
            if self.usable and error.reason == "timeout":
                self._tasks.start_soon(contained, self._check_pulse)
            raise
        finally:
            loan.returned.set()
            # In somebody else's Chrome a spare would show as a window.
            while self.usable and self.program and len(self._spares) < SPARE_TABS:
                self._spares.append(self._open(True))

    def _end(self) -> None:
        self.usable = False
        self._scope.cancel()

    async def _connect(self, stack: AsyncExitStack) -> WebSocket:
        if self.program is None:
            return await attach(self._cdp_url)
        url = await stack.enter_async_context(launched(self.program))
        try:
            return await WebSocket.connect(url)
        except STREAM_ERRORS:
            raise FetchError("chrome_missing", f"{self.program} exited as it started") from None

    def _open(self, isolated: bool) -> Loan:
        self._loans.add(loan := Loan())
        self._tasks.start_soon(contained, partial(self._live, loan, isolated))
        return loan

    async def _live(self, loan: Loan, isolated: bool) -> None:
        try:
            # The tab closes before its tasks end, so that its guard is there to the last.
            async with anyio.create_task_group() as tasks:
                async with AsyncExitStack() as stack:
                    try:
                        loan.tab.keep(await self._make_tab(stack, tasks, isolated))
                        await loan.returned.wait()
                    except FetchError as error:
                        loan.tab.keep(error)
                        if isinstance(error, Unanswered):  # Chrome itself hangs, so replace it.
                            self._end()
                tasks.cancel_scope.cancel()
        finally:
            loan.tab.keep(FetchError("chrome_crashed", "the connection to Chrome was lost"))
            self._loans.discard(loan)
            self._tab_closed.fire()

    async def _make_tab(self, stack: AsyncExitStack, tasks: TaskGroup, isolated: bool) -> Tab:
        browser, proxy = self._connection.browser, None
        if isolated:
            proxy, context = await self._make_context(stack, tasks)
            window = _FULL_SCREEN_WINDOW if self.program and FULL_SCREEN else {}
            target = await browser.call(
                "Target.createTarget", url="about:blank", **context, **window
            )
        else:
            target = await browser.call("Target.createTarget", url="about:blank", background=True)
            stack.push_async_callback(
                self._close, "Target.closeTarget", targetId=target["targetId"]
            )
        attached = await browser.call(
            "Target.attachToTarget", targetId=target["targetId"], flatten=True
        )
        session: Session = self._connection.session(attached["sessionId"])
        tab = Tab(session, target["targetId"], tasks, proxy)
        await tab.prepare()
        return tab

    async def _make_context(
        self, stack: AsyncExitStack, tasks: TaskGroup
    ) -> tuple[GuardProxy, dict[str, str]]:
        browser, socket = self._connection.browser, self._connection.socket
        # The address by which we reach Chrome is the one by which it can reach us.
        try:
            proxy = GuardProxy(socket.local_address, socket.remote_address)
        except OSError as error:
            raise FetchError(
                "connection", f"no local port could be opened ({error.strerror})"
            ) from None
        tasks.start_soon(contained, proxy.listen)
        context = await browser.call(
            "Target.createBrowserContext",
            disposeOnDetach=True,
            proxyServer=proxy.url,
            proxyBypassList="<-loopback>",  # Or else Chrome would reach loopback directly.
        )
        stack.push_async_callback(self._close, "Target.disposeBrowserContext", **context)
        browser.post("Browser.setDownloadBehavior", behavior="deny", **context)
        return proxy, context

    async def _close(self, method: str, **params: str) -> None:
        with suppress(FetchError):
            await self._connection.browser.call(method, **params)

    async def _check_pulse(self) -> None:
        """After a timeout: was it the page that hung, or Chrome, which then has to be replaced?"""
        try:
            await self._connection.browser.call("Browser.getVersion", PULSE_SECONDS)
        except Unanswered:
            self._end()
