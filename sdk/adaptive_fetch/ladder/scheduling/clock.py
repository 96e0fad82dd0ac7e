"""One fetch's deadline, and its place among the fetches in flight."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import anyio

from adaptive_fetch.ladder.scheduling.slots import Slot


class Clock:
    def __init__(self, seconds: float, slot: Slot) -> None:
        self.scope = anyio.CancelScope(deadline=anyio.current_time() + seconds)
        self._slot = slot

    @property
    def remaining(self) -> float:
        return self.scope.deadline - anyio.current_time()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Time that does not count: a person's, or time queued behind other URLs."""
        remaining = self.remaining
        self.scope.deadline = math.inf
        try:
            yield
        finally:
            self.scope.deadline = anyio.current_time() + remaining

    async def queue_for(self, inner: Slot) -> None:
        """Wait behind other URLs for `inner`, whose holder may need this fetch's place to end."""
        with self.stopped():
            if not inner.is_free:
                self._slot.release()
            await inner.acquire()
            await self._slot.acquire()

    async def wait(self, seconds: float) -> None:
        """Sleep, and let a fetch of another host run meanwhile."""
        self._slot.release()
        await anyio.sleep(seconds)
        with self.stopped():
            await self._slot.acquire()
