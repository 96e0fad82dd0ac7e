"""Work that outlives the fetch that started it, on asyncio and on trio."""

import logging
import traceback
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

import anyio
import sniffio

from adaptive_fetch import redact
from adaptive_fetch.transport import FetchError

_T = TypeVar("_T")
_log = logging.getLogger("adaptive_fetch")
_running: set[object] = set()  # asyncio holds its tasks only weakly.


def detach(work: Callable[[], Awaitable[None]]) -> None:
    """Run `work` in no task group: a Fetcher may be entered and left in different tasks."""
    if sniffio.current_async_library() == "trio":
        import trio

        trio.lowlevel.spawn_system_task(contained, work)
    else:
        import asyncio

        task = asyncio.get_running_loop().create_task(contained(work))
        _running.add(task)
        task.add_done_callback(_running.discard)


async def contained(work: Callable[[], Awaitable[object]]) -> None:
    """A fault in one background task must not end the other tabs, or the caller's loop."""
    try:
        await work()
    except FetchError:
        pass  # Chrome or the tab has gone, and the render notices that by itself.
    except Exception:
        _log.error("A task of the Chrome transport failed\n%s", redact(traceback.format_exc()))


class Promise(Generic[_T]):
    """A value or a failure that another task will supply. The first one counts."""

    def __init__(self) -> None:
        self._kept = anyio.Event()
        self._outcome: _T | FetchError

    def keep(self, outcome: _T | FetchError) -> None:
        if not self._kept.is_set():
            self._outcome = outcome
            self._kept.set()

    async def get(self) -> _T:
        await self._kept.wait()
        if isinstance(self._outcome, FetchError):
            raise type(self._outcome)(self._outcome.reason, self._outcome.detail)
        return self._outcome


class Signal:
    """Wakes whoever waits for the next change."""

    def __init__(self) -> None:
        self._event: anyio.Event | None = None

    def fire(self) -> None:
        if self._event is not None:
            self._event.set()
            self._event = None

    async def wait(self, seconds: float) -> None:
        self._event = self._event or anyio.Event()
        with anyio.move_on_after(seconds):
            await self._event.wait()
