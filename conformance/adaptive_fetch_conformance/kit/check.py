"""A check, and the bench that it runs on."""

import socket
import ssl
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from typing import Any
from unittest import SkipTest

import anyio

from adaptive_fetch.transport import FetchError
from adaptive_fetch_conformance.server import Incoming, Outgoing, Server, reply

SECONDS = 60.0
# URLs name localhost, so a transport that wrongly resolves by itself still stays on this machine.
HOST = "localhost"
SYSTEM_ADDRESS, OTHER_ADDRESS = "127.0.0.1", "127.0.0.2"

Make = Callable[..., Any]


class Bench:
    """The transport under test, its servers, and a guard that allows only those."""

    def __init__(self, make: Make, stack: AsyncExitStack) -> None:
        self.make = make
        self.vetted: dict[int, list[str]] = {}  # By port. Any other is refused.
        self.asked: list[tuple[str, int]] = []
        self._stack = stack
        self._transport: Any = None

    @property
    def transport(self) -> Any:
        return self.open() if self._transport is None else self._transport

    def open(self, **settings: object) -> Any:
        self._transport = self.make(**settings)
        self._stack.push_async_callback(self._close, self._transport)
        return self._transport

    def serve(
        self,
        routes: Outgoing | Mapping[str, Outgoing],
        address: str = SYSTEM_ADDRESS,
        port: int = 0,
        tls: ssl.SSLContext | None = None,
    ) -> Server:
        def answer(request: Incoming) -> Outgoing:
            if isinstance(routes, Outgoing):
                return routes
            return routes.get(request.target, reply(status=404))

        try:
            server = self._stack.enter_context(Server(answer, address, port, tls))
        except OSError as error:
            if address == SYSTEM_ADDRESS:
                raise
            raise SkipTest(f"{address} is not an address of this machine ({error})") from None
        self.vetted[server.port] = [address]
        return server

    def forbidden(self, routes: Outgoing) -> Server:
        server = self.serve(routes)
        del self.vetted[server.port]
        return server

    def closed_port(self) -> int:
        """One that refuses connections, and that no other program can take meanwhile."""
        holder = self._stack.enter_context(socket.socket())
        holder.bind((SYSTEM_ADDRESS, 0))
        return int(holder.getsockname()[1])

    async def resolve(self, host: str, port: int) -> Sequence[str]:
        self.asked.append((host, port))
        if port not in self.vetted or host not in (HOST, SYSTEM_ADDRESS):
            raise FetchError("private_network", host)
        return self.vetted[port]

    async def _close(self, transport: Any) -> None:
        with anyio.move_on_after(10, shield=True):
            await transport.aclose()


Body = Callable[[Bench], Awaitable[None]]


class Check:
    def __init__(self, body: Body) -> None:
        self._body = body
        self.id = body.__name__.replace("_", "-")
        self.about = " ".join((body.__doc__ or "").split())

    async def __call__(self, make: Make) -> None:
        async with AsyncExitStack() as stack:
            with anyio.move_on_after(SECONDS) as scope:
                await self._body(Bench(make, stack))
        expect(not scope.cancelled_caught, f"there was no answer in {SECONDS:g} s")

    def __repr__(self) -> str:
        return self.id


class Checks(list[Check]):
    def add(self, body: Body) -> None:
        self.append(Check(body))


def expect(holds: object, otherwise: str) -> None:
    """Not `assert`, which `python -O` would drop."""
    if not holds:
        raise AssertionError(otherwise)


def expect_equal(what: str, actual: object, expected: object) -> None:
    expect(actual == expected, f"{what} should be {expected!r:.200}, but is {actual!r:.200}")


async def expect_failure(call: Awaitable[object], *reasons: str) -> None:
    wanted = f"it should raise FetchError with the reason {' or '.join(reasons)}"
    try:
        answer = await call
    except FetchError as error:
        expect(error.reason in reasons, f"{wanted}, not {error.reason}")
    except Exception as error:
        raise AssertionError(f"{wanted}, not {error!r}") from error
    else:
        raise AssertionError(f"{wanted}, but it returned {answer!r:.200}")


async def eventually(holds: Callable[[], object], otherwise: str) -> None:
    with anyio.move_on_after(10):
        while not holds():
            await anyio.sleep(0.01)
    expect(holds(), otherwise)
