"""The blocking entry point: a Fetcher on an event loop in a thread of its own."""

import threading
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, Self, TypeVar

import anyio
from anyio.from_thread import BlockingPortal

from adaptive_fetch.contract.result import Result
from adaptive_fetch.fetcher import Fetcher, Stream, checked_urls
from adaptive_fetch.options import Options, also_takes, takes

_T = TypeVar("_T")
_BUFFERED_RESULTS = 16


class SyncFetcher:
    """`Fetcher` without `await`. Any thread may call it, even one that runs an event loop."""

    @takes(Options)
    def __init__(self, **options: Any) -> None:
        self.options = Fetcher(**options).options
        self._given = options
        self._lock = threading.Lock()
        self._running: tuple[_Loop, Callable[[], object]] | None = None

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
        loop = self._started()
        return _relayed(loop.portal, partial(loop.fetcher.stream, **options), urls)

    @also_takes(Options)
    def stream_in_order(self, urls: Iterable[str], **options: Any) -> "SyncStream":
        """Like `stream`, in input order."""
        loop = self._started()
        return _relayed(loop.portal, partial(loop.fetcher.stream_in_order, **options), urls)

    def submit(self, work: Callable[[Fetcher], Awaitable[_T]]) -> Future[_T]:
        """Start `work(fetcher)` on this SyncFetcher's event loop. The future can cancel it."""
        loop = self._started()
        return loop.portal.start_task_soon(work, loop.fetcher)

    def _call(self, work: Callable[[Fetcher], Awaitable[_T]]) -> _T:
        future = self.submit(work)
        try:
            return future.result()
        except CancelledError:
            raise RuntimeError("the SyncFetcher was closed before this fetch had ended") from None
        finally:
            future.cancel()  # On Ctrl-C.

    def _started(self) -> "_Loop":
        with self._lock:
            # A forked child, as in a worker pool, lacks the thread and must leave its sockets be.
            if self._running is None or not self._running[0].is_alive():
                loop = _Loop(Fetcher(**self._given))
                # Also run when a SyncFetcher that was never closed is collected, or at exit.
                self._running = loop, weakref.finalize(self, loop.shut_down)
            return self._running[0]


class _Loop(threading.Thread):
    """An event loop that holds a Fetcher open until it is told to shut down."""

    def __init__(self, fetcher: Fetcher) -> None:
        super().__init__(name="adaptive-fetch-portal", daemon=True)
        self.fetcher = fetcher
        self._ready: Future[tuple[BlockingPortal, anyio.Event]] = Future()
        self._ended: Future[None] = Future()
        self.start()
        self.portal, self._closing = self._ready.result()

    def run(self) -> None:
        try:
            self._ended.set_result(anyio.run(self._serve))
        except BaseException as error:  # Such as a recording that cannot be written.
            (self._ended if self._ready.done() else self._ready).set_exception(error)

    async def _serve(self) -> None:
        failure = None
        async with BlockingPortal() as portal:
            self._ready.set_result((portal, closing := anyio.Event()))
            await closing.wait()
            try:
                await self.fetcher.aclose()
            except Exception as error:  # Raised below, where no task group wraps it.
                failure = error
            await portal.stop(cancel_remaining=True)
        if failure is not None:
            raise failure

    def shut_down(self) -> None:
        if threading.current_thread() is self:  # The collector can run on any thread.
            threading.Thread(target=self.shut_down, daemon=False).start()
        elif self.is_alive():
            self.portal.start_task_soon(self._closing.set)
            self.join()
            self._ended.result()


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
