"""What the fetches of one Fetcher share."""

import importlib
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any, TypeVar, cast

import anyio
import anyio.lowlevel

from adaptive_fetch.ladder.scheduling.slots import Slot, Slots
from adaptive_fetch.options import Options
from adaptive_fetch.safety.dns import Names
from adaptive_fetch.safety.pacing import Pacer
from adaptive_fetch.safety.proxies import EnvironmentProxies
from adaptive_fetch.threads import in_thread
from adaptive_fetch.transport import BrowserTransport, HttpTransport

_T = TypeVar("_T")
# PDFs take turns page by page, so that a few long ones hold up no other. For all else a second
# thread would only share the GIL, and hold a second large document.
_PDF_THREADS = 6


class Shared:
    def __init__(self) -> None:
        self.names = Names()
        self.pacer = Pacer()
        self.proxies = EnvironmentProxies()
        self.slots = Slots()
        self.closed = False
        self.in_flight: set[anyio.CancelScope] = set()
        self._kept: dict[Callable[[], Any], Any] = {}
        self._transports: dict[object, Any] = {}

    def check_open(self) -> None:
        if self.closed:
            raise RuntimeError("the Fetcher was closed before this fetch had ended")

    def keep(self, factory: Callable[[], _T]) -> _T:
        """The one `factory()` of this Fetcher, for what a step remembers between fetches."""
        if factory not in self._kept:
            self._kept[factory] = factory()
        return cast(_T, self._kept[factory])

    def http(self, options: Options) -> HttpTransport:
        if options.http is not None:
            return options.http
        return cast(HttpTransport, self._default("HttpxTransport"))

    def chrome(self, options: Options) -> BrowserTransport:
        if options.chrome is not None:
            return options.chrome
        chrome = self._default("ChromeTransport", path=options.chrome_path, cdp_url=options.cdp_url)
        return cast(BrowserTransport, chrome)

    def _default(self, name: str, **settings: object) -> object:
        """The one import that points away from the core, made on first need."""
        key = (name, *settings.values())
        if key not in self._transports:
            transports = importlib.import_module("adaptive_fetch_transports")
            self._transports[key] = getattr(transports, name)(**settings)
        return self._transports[key]

    async def compute(
        self, work: Callable[[], _T], *, long: bool, pdf: bool = False, processes: int = 0
    ) -> _T:
        """Run pure CPU work so that the event loop keeps turning."""
        if processes:
            from anyio import to_process

            async with Slot(self.slots, ("processes", processes), processes):
                return await to_process.run_sync(work, cancellable=True)
        if long or pdf:
            async with Slot(self.slots, ("threads", pdf), _PDF_THREADS if pdf else 1):
                return await in_thread(work)
        # Short work costs less than a thread's hand-over. One piece runs in a turn of the loop.
        async with Slot(self.slots, "loop", 1):
            await anyio.lowlevel.checkpoint()
            return work()

    async def aclose(self, *given: HttpTransport | BrowserTransport | None) -> None:
        self.closed = True
        for scope in self.in_flight:  # Or they would go on to open connections, and Chrome, anew.
            scope.cancel()
        async with AsyncExitStack() as stack:  # One that fails to close leaves no other open.
            for transport in (*self._transports.values(), *given):
                if transport is not None:
                    stack.push_async_callback(transport.aclose)
