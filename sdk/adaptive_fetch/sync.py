"""The blocking entry point: a Fetcher on an event loop in a thread of its own."""

import threading
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, Self, TypeVar

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal

from adaptive_fetch.contract.result import Result
from adaptive_fetch.fetcher import Fetcher, Stream, checked_urls
from adaptive_fetch.options import Options, also_takes, takes

_T = TypeVar("_T")
_BUFFERED_RESULTS = 16


class SyncFetcher:
    """`Fetcher` without `await`. Any thread may call it, even one that runs an event loop."""

    @takes(Options)
    def __init__(self, **options: Any) -> None:
        self._fetcher = Fetcher(**options)
        self.options = self._fetcher.options
        self._lock = threading.Lock()
        self._running: tuple[BlockingPortal, Callable[[], object]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            running, self._running = self._running, None
            if running is not None:
                running[1]()

    @also_takes(Options)
    def fetch(self, url: str, **options: Any) -> Result:
        return self._call(lambda fetcher: fetcher.fetch(url, **options))

    @also_takes(Options)
    def fetch_all(self, urls: Iterable[str], **options: Any) -> list[Result]:
        """One result for each URL, in input order."""
        listed = list(checked_urls(urls))
        return self._call(lambda fetcher: fetcher.fetch_all(listed, **options))

    @also_takes(Options)
    def stream(self, urls: Iterable[str], **options: Any) -> "SyncStream":
        """Use with `with`: results as they finish, in bounded memory."""
        return _relayed(self._portal(), partial(self._fetcher.stream, **options), urls)

    @also_takes(Options)
    def stream_in_order(self, urls: Iterable[str], **options: Any) -> "SyncStream":
        """Like `stream`, in input order."""
        return _relayed(self._portal(), partial(self._fetcher.stream_in_order, **options), urls)

    def submit(self, work: Callable[[Fetcher], Awaitable[_T]]) -> Future[_T]:
        """Start `work(fetcher)` on this SyncFetcher's event loop. The future can cancel it."""
        return self._portal().start_task_soon(work, self._fetcher)

    def _call(self, work: Callable[[Fetcher], Awaitable[_T]]) -> _T:
        future = self.submit(work)
        try:
            return future.result()
        finally:
            future.cancel()  # On Ctrl-C.

    def _portal(self) -> BlockingPortal:
        with self._lock:
            if self._running is None:
                stack = ExitStack()
                portal = stack.enter_context(start_blocking_portal())
                stack.callback(portal.call, portal.stop, True)
                portal.call(self._fetcher.__aenter__)
                stack.callback(portal.call, self._fetcher.aclose)
                # Also run when a SyncFetcher that was never closed is collected, or at exit.
                loop_thread = portal.call(threading.get_ident)
                self._running = portal, weakref.finalize(self, _shut_down, stack, loop_thread)
            return self._running[0]


def _shut_down(stack: ExitStack, loop_thread: int) -> None:
    if threading.get_ident() == loop_thread:  # The collector can run on any thread.
        threading.Thread(target=stack.close, daemon=False).start()
    else:
        stack.close()


SyncStream = AbstractContextManager[Iterator[Result]]


@contextmanager
def _relayed(
    portal: BlockingPortal, open_stream: Callable[[Any], Stream], urls: Iterable[str]
) -> Iterator[Iterator[Result]]:
    relay = _Relay(portal, checked_urls(urls))
    future = portal.start_task_soon(relay.pump, open_stream)
    try:
        yield relay.results()
    finally:
        with suppress(RuntimeError):  # The SyncFetcher was closed first.
            portal.call(relay.stop)
        future.cancel()


class _Relay:
    """Carries results to the caller's thread, and a lazy iterable's URLs from it.

    The iterable is read in the caller's thread, since it may block or be tied to that thread, as
    a database cursor is.
    """

    def __init__(self, portal: BlockingPortal, urls: Iterable[str]) -> None:
        self._portal = portal
        self._urls = urls
        # A result; a request for the next URL; an error; or None at the end.
        self._inbox: SimpleQueue[Result | Callable[[], None] | BaseException | None] = SimpleQueue()
        self._scope: anyio.CancelScope = portal.call(anyio.CancelScope)
        self._ended: anyio.Event = portal.call(anyio.Event)
        self._drained: anyio.Event | None = None

    def results(self) -> Iterator[Result]:
        while (item := self._inbox.get()) is not None:
            if (drained := self._drained) and self._inbox.qsize() <= _BUFFERED_RESULTS // 2:
                self._drained = None
                self._portal.call(drained.set)
            if isinstance(item, BaseException):
                raise item
            if isinstance(item, Result):
                yield item
            else:
                item()

    async def stop(self) -> None:
        self._scope.cancel()
        await self._ended.wait()

    async def pump(self, open_stream: Callable[[Any], Stream]) -> None:
        try:
            with self._scope:
                urls = self._urls if isinstance(self._urls, Collection) else self._pulled()
                async with open_stream(urls) as results:
                    async for result in results:
                        drained = None
                        if self._inbox.qsize() >= _BUFFERED_RESULTS:
                            drained = self._drained = anyio.Event()
                        self._inbox.put(result)
                        if drained:
                            await drained.wait()
            self._inbox.put(None)
        except Exception as error:
            self._inbox.put(error)
        finally:
            self._inbox.put(RuntimeError("the SyncFetcher was closed during its stream"))
            self._ended.set()

    async def _pulled(self) -> AsyncIterator[str]:
        iterator = iter(self._urls)
        pulled: list[str | Exception] = []

        def pull(done: anyio.Event) -> None:
            try:
                pulled.append(next(iterator))
            except Exception as error:
                pulled.append(error)
            self._portal.call(done.set)

        while True:
            self._inbox.put(partial(pull, done := anyio.Event()))
            await done.wait()
            if isinstance(item := pulled.pop(), StopIteration):
                return
            if isinstance(item, Exception):
                raise item
            yield item
