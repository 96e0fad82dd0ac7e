"""Many URLs: a queue for each host, so that a slow host holds up no other."""

from collections import OrderedDict, deque
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Awaitable,
    Callable,
    Iterable,
)
from contextlib import aclosing, asynccontextmanager
from typing import Self

import anyio
import anyio.lowlevel
from anyio.abc import TaskGroup
from msgspec import Struct, structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.result import Result
from adaptive_fetch.ladder.report import as_requested
from adaptive_fetch.options import Options
from adaptive_fetch.safety.urls import typed_url

Urls = Iterable[str] | AsyncIterable[str]

# A repeat of one of this many latest results is answered from memory.
REMEMBERED_RESULTS = 64
# A fetch that waits for its host's turn gives up its slot, so more are started than can run.
_WORKERS_PER_SLOT = 4


class _Host(Struct):
    queue: deque[str]
    workers: int = 0


class Batch:
    """An async iterator of one Result for each URL. `ahead` bounds the URLs taken but not given."""

    def __init__(
        self,
        fetch: Callable[[str], Awaitable[Result]],
        urls: Urls,
        options: Options,
        *,
        ahead: int,
        ordered: bool,
    ) -> None:
        self._fetch = fetch
        self._urls = urls
        self._ordered = ordered
        self._per_host = options.concurrency_per_host
        self._room = anyio.Semaphore(ahead, fast_acquire=True)
        self._workers = anyio.Semaphore(_WORKERS_PER_SLOT * options.concurrency, fast_acquire=True)
        self._send, self._receive = anyio.create_memory_object_stream[tuple[int, Result]](
            options.concurrency
        )
        self._hosts: dict[str, _Host] = {}
        self._wanted: dict[str, list[tuple[int, str]]] = {}  # By URL: its places in the input.
        self._latest: OrderedDict[str, Result] = OrderedDict()
        self._early: dict[int, Result] = {}
        self._given = 0
        self._error: Exception | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        try:
            with self._send, self._receive:
                async with anyio.create_task_group() as group:
                    group.start_soon(self._run)
                    yield self
                    group.cancel_scope.cancel()
        except BaseExceptionGroup as errors:
            if len(errors.exceptions) > 1:
                raise
            error = errors.exceptions[0]
        else:
            return
        raise error  # Outside the handler, so that the caller's KeyError is just that.

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Result:
        while self._given not in self._early:
            try:
                place, result = await self._receive.receive()
            except anyio.EndOfStream:
                if self._error is not None:
                    raise self._error from self._error.__cause__
                raise StopAsyncIteration from None
            self._early[place if self._ordered else self._given] = result
        self._given += 1
        self._room.release()
        return self._early.pop(self._given - 1)

    async def _run(self) -> None:
        with self._send:
            async with anyio.create_task_group() as workers:
                try:
                    place = 0
                    async with aclosing(_each(self._urls)) as urls:
                        async for typed in urls:
                            await self._room.acquire()
                            await self._queue(place, typed, workers)
                            place += 1
                            if place % 256 == 0:
                                await anyio.lowlevel.checkpoint()
                except Exception as error:  # Raised once the URLs before it have been given.
                    self._error = error

    async def _queue(self, place: int, typed: str, workers: TaskGroup) -> None:
        try:
            url = typed_url(typed)
        except FetchError:
            return await self._send.send((place, await self._fetch(typed)))
        if known := self._latest.get(url.href):
            return await self._give(known, place, typed)
        places = self._wanted.setdefault(url.href, [])
        places.append((place, typed))
        if len(places) == 1:
            host = self._hosts.setdefault(url.site, _Host(deque()))
            host.queue.append(url.href)
            if host.workers < self._per_host:
                host.workers += 1
                await self._workers.acquire()
                workers.start_soon(self._work, url.site, host, workers.cancel_scope)
        return None

    async def _work(self, site: str, host: _Host, everyone: anyio.CancelScope) -> None:
        while host.queue:
            href = host.queue.popleft()
            try:
                result = self._latest[href] = await self._fetch(self._wanted[href][0][1])
            except Exception as error:  # The Fetcher was closed: one error, and not one a worker.
                self._error = error
                return everyone.cancel()
            if len(self._latest) > REMEMBERED_RESULTS:
                self._latest.popitem(last=False)
            for place, typed in self._wanted.pop(href):
                await self._give(result, place, typed)
        host.workers -= 1
        self._workers.release()
        if not host.workers:
            del self._hosts[site]
        return None

    async def _give(self, result: Result, place: int, typed: str) -> None:
        if result.url != typed:
            result = structs.replace(result, url=as_requested(typed))
        await self._send.send((place, result))


async def _each(urls: Urls) -> AsyncGenerator[str]:
    if isinstance(urls, AsyncIterable):
        async for url in urls:
            yield url
    else:
        for url in urls:
            yield url
