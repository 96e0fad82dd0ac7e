"""The async entry point."""

from collections.abc import AsyncIterable, AsyncIterator, Collection, Iterable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any, Self

import anyio

from adaptive_fetch.batch import Batch, Urls
from adaptive_fetch.contract.result import Result
from adaptive_fetch.ladder import run
from adaptive_fetch.ladder.shared import Shared
from adaptive_fetch.options import Options, also_takes, takes
from adaptive_fetch.safety.headers import bind_headers

# How far a stream looks past a slow host. A list is in memory anyway, but in input order the
# finished results have to wait too.
AHEAD = 256
AHEAD_IN_A_LIST = 10_000


class Fetcher:
    """Reads URLs, and shares connections, pacing and Chrome between them.

    Each option of `Options` can be given here, or for one call. A wrong option raises; anything
    about a URL or a site is a Result.
    """

    @takes(Options)
    def __init__(self, **options: Any) -> None:
        self.options = Options().updated(**options)
        bind_headers(self.options.headers or {}, urls=None)
        self._shared: Shared | None = Shared()

    async def __aenter__(self) -> Self:
        self._shared = self._shared or Shared()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Close the connections, Chrome, and the transports that the constructor was given."""
        shared, self._shared = self._shared, None
        if shared is not None:
            with anyio.CancelScope(shield=True):
                await shared.aclose(self.options.http, self.options.chrome)

    @also_takes(Options)
    async def fetch(self, url: str, **options: Any) -> Result:
        return await run.fetch(url, self._options_for([url], options), self._open())

    @also_takes(Options)
    async def fetch_all(self, urls: Iterable[str], **options: Any) -> list[Result]:
        """One result for each URL, in input order."""
        listed = list(checked_urls(urls))
        async with self._batch(listed, options, ahead=len(listed) + 1, ordered=True) as results:
            return [result async for result in results]

    @also_takes(Options)
    def stream(self, urls: Urls, **options: Any) -> "Stream":
        """Use with `async with`: results as they finish, in bounded memory."""
        ahead = AHEAD_IN_A_LIST if isinstance(urls, Collection) else AHEAD
        return self._batch(urls, options, ahead=ahead, ordered=False)

    @also_takes(Options)
    def stream_in_order(self, urls: Urls, **options: Any) -> "Stream":
        """Like `stream`, in input order."""
        return self._batch(urls, options, ahead=AHEAD, ordered=True)

    def _batch(self, urls: Urls, changes: dict[str, Any], *, ahead: int, ordered: bool) -> "Stream":
        if not isinstance(urls, AsyncIterable):
            checked_urls(urls)
        options = self._options_for(urls, changes)
        fetch = partial(run.fetch, options=options, shared=self._open())
        ahead = max(ahead, 4 * options.concurrency)
        return Batch(fetch, urls, options, ahead=ahead, ordered=ordered).running()

    def _options_for(self, urls: Urls, changes: dict[str, Any]) -> Options:
        options = self.options.updated(**changes)
        if changes.get("headers"):
            return options.updated(headers=bind_headers(changes["headers"], urls))
        return options

    def _open(self) -> Shared:
        if self._shared is None:
            raise RuntimeError("this Fetcher is closed; use it inside its `async with` block")
        return self._shared


Stream = AbstractAsyncContextManager[AsyncIterator[Result]]


def checked_urls(urls: Iterable[str]) -> Iterable[str]:
    if isinstance(urls, str | bytes) or not isinstance(urls, Iterable):
        raise TypeError("urls must be a list or another iterable of URLs; `fetch` takes one URL")
    return urls
