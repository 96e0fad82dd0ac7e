"""Connects one connection to a vetted address, whatever name it is asked for.

Dialling here, below the URL, keeps SNI, the certificate check and the Host header right.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, zip_longest

import anyio
import httpcore

_NEXT_ADDRESS_AFTER = 0.25  # RFC 8305, section 5.


class Dialer(httpcore.AsyncNetworkBackend):
    """With `addresses` of None it dials by name, which only the caller's own proxy gets."""

    def __init__(
        self, network: httpcore.AsyncNetworkBackend, addresses: Sequence[str] | None, mending: bool
    ) -> None:
        self._mending = mending
        self._network = network
        self._addresses = addresses
        self._stream: httpcore.AsyncNetworkStream | None = None
        self.address: str | None = None

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        addresses = [host] if self._addresses is None else _alternating(self._addresses)
        errors: list[Exception] = []

        async def dial(address: str, failed: anyio.Event) -> None:
            try:
                stream = await self._network.connect_tcp(address, port)
            except httpcore.ConnectError as error:
                errors.append(error)
                failed.set()
                return
            if self._stream is None:
                self._stream, self.address = stream, address
                race.cancel_scope.cancel()
            else:
                await _close(stream)

        async with anyio.create_task_group() as race:
            for address in addresses:
                race.start_soon(dial, address, failed := anyio.Event())
                with anyio.move_on_after(_NEXT_ADDRESS_AFTER):
                    await failed.wait()
        if self._stream is None:
            raise errors[0] if errors else httpcore.ConnectError("there is no address to dial")
        if not self._mending:
            return self._stream
        from adaptive_fetch_transports.http.mending import MendingStream  # Seldom needed.

        return MendingStream(self._stream)

    async def hang_up(self) -> None:
        """Close the socket itself: httpcore leaks one whose handshake is cancelled."""
        if self._stream is not None:
            await _close(self._stream)


def _alternating(addresses: Sequence[str]) -> list[str]:
    """IPv6 and IPv4 in turn, so that a broken family costs one delay (RFC 8305, section 4)."""
    families: dict[bool, list[str]] = {}
    for address in addresses:
        families.setdefault(":" in address, []).append(address)
    return list(filter(None, chain(*zip_longest(*families.values()))))


async def _close(stream: httpcore.AsyncNetworkStream) -> None:
    # RuntimeError: the connection is from an earlier `asyncio.run`, whose loop is closed.
    with anyio.move_on_after(1, shield=True), suppress(RuntimeError):
        await stream.aclose()
