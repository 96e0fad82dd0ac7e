"""Name look-ups, shared by a Fetcher's fetches. Answers are vetted by the guard on every use."""

import socket
import time
from collections.abc import Sequence
from functools import partial

import anyio

from adaptive_fetch.contract.callbacks import Resolver
from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.threads import in_thread

_KEEP_SECONDS = 30.0
_MOST_NAMES = 1024


async def system_resolver(host: str) -> Sequence[str]:
    if host.rstrip(".").rpartition(".")[2] == "localhost":  # RFC 6761: never ask DNS.
        return ["127.0.0.1", "::1"]
    # A thread of its own: in asyncio's small pool, one dead name server would stall every host.
    answers = await in_thread(
        partial(socket.getaddrinfo, host.encode(), None, type=socket.SOCK_STREAM),
        anyio.CapacityLimiter(1),
    )
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


class Names:
    """Keeps the system resolver's answers briefly, since each costs a thread and a round trip."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[float, Sequence[str]]] = {}

    async def look_up(self, host: str, resolver: Resolver | None) -> Sequence[str]:
        try:
            answer = await (resolver or self._remembered)(host)
        except (OSError, UnicodeError) as error:  # UnicodeError: a resolver that encodes labels.
            raise FetchError("dns", host) from error
        if not answer:
            raise FetchError("dns", host)
        return answer

    async def _remembered(self, host: str) -> Sequence[str]:
        expires, answer = self._known.get(host, (0.0, ()))
        if expires < time.monotonic():
            answer = await system_resolver(host)
            if len(self._known) >= _MOST_NAMES:
                self._known.clear()
            self._known[host] = (time.monotonic() + _KEEP_SECONDS, answer)
        return answer
