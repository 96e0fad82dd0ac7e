"""A WebSocket client: the sans-IO protocol of `websockets` on an anyio stream."""

import logging
from typing import Self

import anyio
from anyio.abc import ByteStream, SocketAttribute
from websockets.client import ClientProtocol
from websockets.exceptions import InvalidStatus
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

# At DEBUG the library logs every message, with the caller's headers and the page's text.
_SILENT = logging.Logger(__name__, logging.CRITICAL)
_LONGEST_MESSAGE = 512 * 2**20

STREAM_ERRORS = (
    OSError,
    anyio.EndOfStream,
    anyio.BrokenResourceError,
    anyio.ClosedResourceError,
    anyio.IncompleteRead,
    anyio.DelimiterNotFound,
)


class Forbidden(ConnectionError):
    """The handshake was answered with 403, as when Chrome's user declines it."""


class WebSocket:
    def __init__(self, stream: ByteStream, protocol: ClientProtocol) -> None:
        self._stream = stream
        self._protocol = protocol
        self._parts: list[bytes] = []
        self.local_address = str(stream.extra(SocketAttribute.local_address)[0])
        self.remote_address = str(stream.extra(SocketAttribute.remote_address)[0])

    @classmethod
    async def connect(cls, url: str) -> Self:
        """Raises one of STREAM_ERRORS. It sends no Origin, which Chrome would refuse."""
        uri = parse_uri(url)
        stream: ByteStream = await (
            anyio.connect_tcp(uri.host, uri.port, tls=True, tls_standard_compatible=False)
            if uri.secure
            else anyio.connect_tcp(uri.host, uri.port)
        )
        try:
            protocol = ClientProtocol(uri, max_size=_LONGEST_MESSAGE, logger=_SILENT)
            protocol.send_request(protocol.connect())
            await stream.send(b"".join(protocol.data_to_send()))
            while protocol.state is State.CONNECTING and protocol.handshake_exc is None:
                protocol.receive_data(await stream.receive())
            error = protocol.handshake_exc
            if isinstance(error, InvalidStatus) and error.response.status_code == 403:
                raise Forbidden
            if error is not None:
                raise ConnectionError("the handshake was refused")
            return cls(stream, protocol)
        except BaseException:
            await anyio.aclose_forcefully(stream)
            raise

    def queue(self, text: bytes) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_text(text)

    async def flush(self) -> None:
        while data := b"".join(self._protocol.data_to_send()):
            await self._stream.send(data)

    async def receive(self) -> list[bytes]:
        """The messages that one read completes. The protocol may then have a pong to flush."""
        if self._protocol.state is not State.OPEN:
            raise anyio.EndOfStream
        self._protocol.receive_data(await self._stream.receive(2**18))
        messages = []
        for frame in self._protocol.events_received():
            if isinstance(frame, Frame) and frame.opcode in (Opcode.TEXT, Opcode.CONT):
                self._parts.append(bytes(frame.data))
                if frame.fin:
                    messages.append(b"".join(self._parts))
                    self._parts.clear()
        return messages

    async def aclose(self) -> None:
        await anyio.aclose_forcefully(self._stream)
