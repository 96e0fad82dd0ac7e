"""A small HTTP server on loopback, which can also misbehave."""

import socket
import socketserver
import ssl
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from http.client import HTTPException, parse_headers
from typing import Literal, Self

from msgspec import Struct


class Incoming(Struct, frozen=True):
    method: str
    target: str
    headers: dict[str, str]  # By lower-case name.


class Outgoing(Struct, frozen=True):
    """Bytes for the wire, and what then becomes of the connection."""

    data: bytes = b""
    then: Literal["keep", "close", "stall"] = "keep"


HANG_UP = Outgoing(then="close")
STALL = Outgoing(then="stall")
_TLS_HANDSHAKE = b"\x16"


def reply(
    body: bytes = b"",
    status: int = 200,
    headers: Sequence[tuple[str, str]] = (),
    *,
    cut_off: bool = False,
) -> Outgoing:
    length = 2 * len(body) + 1 if cut_off else len(body)
    fields = [(name, value) for name, value in headers if name.lower() != "content-length"]
    lines = [f"{name}: {value}\r\n" for name, value in [*fields, ("Content-Length", length)]]
    head = f"HTTP/1.1 {status} Status\r\n{''.join(lines)}\r\n"
    return Outgoing(head.encode() + body, "close" if cut_off else "keep")


class Server:
    def __init__(
        self,
        answer: Callable[[Incoming], Outgoing],
        address: str = "127.0.0.1",
        port: int = 0,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self.requests: list[Incoming] = []
        self.connections = 0
        self._answer = answer
        self._tls = tls
        self._open: set[socket.socket] = set()
        serve = self._serve

        class Handler(socketserver.BaseRequestHandler):
            def handle(self) -> None:
                serve(self.request)

        self._listener = _Listener((address, port), Handler)
        self.port: int = self._listener.server_address[1]
        self.origin = f"{'https' if tls else 'http'}://{address}:{self.port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._listener.shutdown()
        self._listener.server_close()
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    @property
    def open_connections(self) -> int:
        return len(self._open)

    def _serve(self, plain: socket.socket) -> None:
        self.connections += 1
        self._open.add(plain)
        with suppress(OSError, HTTPException, ValueError):
            if self._tls:
                with self._tls.wrap_socket(plain.dup(), server_side=True) as secure:
                    self._converse(secure)
            elif plain.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
                plain.recv(65536)
                plain.sendall(reply(status=400).data)
            else:
                self._converse(plain)
        self._open.discard(plain)

    def _converse(self, connection: socket.socket) -> None:
        with connection.makefile("rb") as stream:
            while len(words := stream.readline(100_000).decode("latin-1").split()) == 3:
                headers = {name.lower(): value for name, value in parse_headers(stream).items()}
                stream.read(int(headers.get("content-length", 0)))
                self.requests.append(request := Incoming(words[0], words[1], headers))
                outgoing = self._answer(request)
                head, gap, _ = outgoing.data.partition(b"\r\n\r\n")
                connection.sendall(head + gap if request.method == "HEAD" else outgoing.data)
                while outgoing.then == "stall" and connection.recv(4096):
                    pass
                if outgoing.then != "keep":
                    return


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    block_on_close = False
    request_queue_size = 128
