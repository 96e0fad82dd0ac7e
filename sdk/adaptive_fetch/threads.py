"""Blocking work that its caller may give up on."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

import anyio

_T = TypeVar("_T")


async def in_thread(work: Callable[[], _T], limiter: anyio.CapacityLimiter | None = None) -> _T:
    """Run `work` in a thread. If the caller is cancelled, its outcome is dropped in silence."""
    outcome: Future[_T] = Future()

    def run() -> None:
        # An error left to the event loop is logged as "never retrieved" if the loop ends with it.
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    await anyio.to_thread.run_sync(run, abandon_on_cancel=True, limiter=limiter)
    return outcome.result()
