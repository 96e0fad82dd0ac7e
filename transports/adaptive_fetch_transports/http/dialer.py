"""Connects one connection to a vetted address, whatever name it is asked for.

Dialling here, below the URL, keeps SNI, the certificate check and the Host header right.
"""

from collections.abc import Iterable, Sequence

import httpcore

from adaptive_fetch_transports.http.stream import Stream
from adaptive_fetch_transports.network import first_to_answer, hang_up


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
        addresses = [host] if self._addresses is None else self._addresses
        self.address, self._stream = await first_to_answer(
            addresses, lambda address: self._network.connect_tcp(address, port)
        )
        if not self._mending:
            return Stream(self._stream)
        from adaptive_fetch_transports.http.mending import MendingStream  # Seldom needed.

        return MendingStream(self._stream)

    async def hang_up(self) -> None:
        """Close the socket itself: httpcore leaks one whose handshake is cancelled."""
        if self._stream is not None:
            await hang_up(self._stream)
