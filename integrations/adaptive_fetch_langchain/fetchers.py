"""Any kind of fetcher, from sync and from async code.

A Fetcher belongs to its caller's event loop, which a sync call may be blocking, even from another
thread. So a sync call never waits for that loop: it uses a SyncFetcher with the same options.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Self, TypeVar

from msgspec import structs

from adaptive_fetch import Fetcher, Options, Result, SyncFetcher

AnyFetcher = Fetcher | SyncFetcher
_T = TypeVar("_T")
_BUFFERED_RESULTS = 16


def checked(
    fetcher: AnyFetcher | None, options: dict[str, Any]
) -> tuple[Options, dict[str, Any], dict[str, Any]]:
    """All options in force; those for a fetcher that we make; and those for each call."""
    if fetcher is None:
        return Options().updated(**options), options, {}
    if not isinstance(fetcher, Fetcher | SyncFetcher):
        raise TypeError(f"fetcher must be a Fetcher or a SyncFetcher, not {type(fetcher).__name__}")
    return fetcher.options.updated(**options), structs.asdict(fetcher.options), options


async def run_on(fetcher: AnyFetcher, work: Callable[[Fetcher], Awaitable[_T]]) -> _T:
    if isinstance(fetcher, Fetcher):
        return await work(fetcher)
    return await asyncio.wrap_future(fetcher.submit(work))


class Results:
    """A stream whose task group lives in another task, so that a generator may yield inside it.

    It is no generator itself: at a loop's end asyncio closes nested ones all at once, and fails.
    """

    def __init__(
        self, fetcher: AnyFetcher, urls: Iterable[str], options: dict[str, Any], *, in_order: bool
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._queue: asyncio.Queue[Result | None] = asyncio.Queue()
        produce = partial(self._produce, urls=urls, options=options, in_order=in_order)
        self._producer = asyncio.create_task(run_on(fetcher, produce))
        self._producer.add_done_callback(lambda _: self._queue.put_nowait(None))

    async def _produce(
        self, fetcher: Fetcher, urls: Iterable[str], options: dict[str, Any], in_order: bool
    ) -> None:
        """Runs on the fetcher's loop, which for a SyncFetcher is not the consumer's."""
        room = asyncio.Semaphore(_BUFFERED_RESULTS)
        self._make_room = partial(asyncio.get_running_loop().call_soon_threadsafe, room.release)
        stream = fetcher.stream_in_order if in_order else fetcher.stream
        async with stream(urls, **options) as results:
            async for result in results:
                await room.acquire()
                self._loop.call_soon_threadsafe(self._queue.put_nowait, result)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Result:
        if (result := await self._queue.get()) is not None:
            with suppress(RuntimeError):  # The SyncFetcher's loop has ended; the producer says so.
                self._make_room()
            return result
        if self._producer.cancelled():
            raise RuntimeError("the fetcher was closed during the load")
        self._producer.result()
        raise StopAsyncIteration

    async def aclose(self) -> None:
        self._producer.cancel()
        await asyncio.gather(self._producer, return_exceptions=True)
