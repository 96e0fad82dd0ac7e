"""Idle connections, by where they lead.

httpcore's own pool scans every connection for every request, and collapses with hundreds in
flight. Here a connection serves one request at a time, also over HTTP/2, where httpcore lets a
stalled stream block its neighbours and never resets a cancelled one.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import httpcore

from adaptive_fetch_transports.http.dialer import Dialer

MOST_IDLE = 256


class Route(NamedTuple):
    scheme: str
    host: str
    port: int
    proxy: str | None


class Connection(NamedTuple):
    route: Route
    http: httpcore.AsyncConnectionInterface
    dialer: Dialer

    def has_surplus(self) -> bool:
        """Whether the server sent more than its Content-Length said.

        The body is then cut short, and the rest would be read as the next request's answer.
        httpcore has no public way to ask.
        """
        inner: Any = self.http
        while hasattr(inner, "_connection"):
            inner = inner._connection
        return hasattr(inner, "_h11_state") and bool(inner._h11_state.trailing_data[0].strip())


class Pool:
    def __init__(self) -> None:
        self._idle: dict[Route, list[Connection]] = {}  # The least recently used route first.
        self._count = 0

    async def take(self, route: Route, addresses: Sequence[str]) -> Connection | None:
        """An open connection to an address that was vetted for this very request."""
        while route in self._idle:
            connection = self._pop(route, -1)
            vetted = route.proxy or connection.dialer.address in addresses
            if vetted and not connection.http.has_expired():
                return connection
            await connection.dialer.hang_up()
        return None

    async def give_back(self, connection: Connection) -> None:
        if not (connection.http.is_idle() and connection.http.is_available()):
            await connection.dialer.hang_up()
            return
        self._idle[connection.route] = self._idle.pop(connection.route, [])
        self._idle[connection.route].append(connection)
        self._count += 1
        if self._count > MOST_IDLE:
            await self._pop(next(iter(self._idle)), 0).dialer.hang_up()

    async def aclose(self) -> None:
        while self._idle:
            await self._pop(next(iter(self._idle)), -1).dialer.hang_up()

    def _pop(self, route: Route, index: int) -> Connection:
        connection = self._idle[route].pop(index)
        self._count -= 1
        if not self._idle[route]:
            del self._idle[route]
        return connection
