"""Bounds on the fetches in flight, overall and for each host."""

from collections import deque

import anyio
from msgspec import Struct


class _Line(Struct):
    taken: int = 0
    waiting: deque[anyio.Event] | None = None


class Slots:
    """First come, first served. A key that nobody holds takes no memory."""

    def __init__(self) -> None:
        self._lines: dict[object, _Line] = {}

    def taken(self, key: object) -> int:
        return self._lines[key].taken if key in self._lines else 0

    async def acquire(self, key: object, limit: int) -> None:
        line = self._lines.setdefault(key, _Line())
        if line.taken < limit:
            line.taken += 1
            return
        turn = anyio.Event()
        if line.waiting is None:
            line.waiting = deque()
        line.waiting.append(turn)
        try:
            await turn.wait()
        except BaseException:
            if turn.is_set():  # Handed over and cancelled at once: pass it on.
                self.release(key)
            turn.set()  # `release` skips it; removing it here would take quadratic time.
            raise

    def release(self, key: object) -> None:
        line = self._lines[key]
        while line.waiting:
            if not (turn := line.waiting.popleft()).is_set():
                turn.set()
                return
        line.taken -= 1
        if not line.taken:
            del self._lines[key]


class Slot:
    """One place in a line, which its holder may give up for a while."""

    def __init__(self, slots: Slots, key: object, limit: int) -> None:
        self._slots, self._key, self._limit = slots, key, limit
        self._held = False

    @property
    def is_free(self) -> bool:
        return self._slots.taken(self._key) < self._limit

    async def acquire(self) -> None:
        if not self._held:
            await self._slots.acquire(self._key, self._limit)
            self._held = True

    def release(self) -> None:
        if self._held:
            self._held = False
            self._slots.release(self._key)

    async def __aenter__(self) -> "Slot":
        await self.acquire()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        self.release()
