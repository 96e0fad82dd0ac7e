"""A small HTTP/1.1 server on loopback that can also misbehave."""

import socket
import socketserver
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.client import parse_headers

HTML = "text/html; charset=utf-8"
LOCAL = {"allow_hosts": ["127.0.0.1"], "rate_per_host": None, "browser": "never"}


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict | list = field(default_factory=dict)
    content_type: str | None = HTML

    def parts(self):
        body = self.body.encode() if isinstance(self.body, str) else self.body
        headers = list(self.headers.items() if isinstance(self.headers, dict) else self.headers)
        names = {name.lower() for name, _ in headers}
        if self.content_type and "content-type" not in names:
            headers.append(("Content-Type", self.content_type))
        if "content-length" not in names:
            headers.append(("Content-Length", str(len(body))))
        return headers, body

    def __bytes__(self):
        headers, body = self.parts()
        lines = [f"HTTP/1.1 {self.status} Status", *(f"{k}: {v}" for k, v in headers), "", ""]
        return "\r\n".join(lines).encode() + body


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    socket: socket.socket
    body: bytes = b""
    protocol: str = "http/1.1"


class Site:
    """A handler takes a Request and returns a Reply, or writes to the socket and returns None."""

    scheme = "http"

    def __init__(self, address="127.0.0.1"):
        self.routes = {}
        self.requests = []
        self.connections = 0
        self.closing = threading.Event()  # A handler that stalls waits for this.
        self._sockets = set()
        self._server = _Server((address, 0), lambda connection, *_: self._accept(connection))
        self.port = self._server.server_address[1]
        self.host = f"{address}:{self.port}"
        self.url = f"{self.scheme}://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self.closing.set()
        self._server.shutdown()
        self.close()

    def close(self):
        self._server.server_close()
        for connection in list(self._sockets):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def add(self, path, body=b"", status=200, headers=(), content_type=HTML):
        reply = Reply(body, status, headers or {}, content_type)
        self.routes[path] = body if callable(body) else lambda _: reply
        return self.url + path

    def answer(self, request):
        self.requests.append(request)
        route = self.routes.get(request.path) or self.routes.get(request.path.partition("?")[0])
        return route(request) if route else Reply("<h1>Not Found</h1>", 404)

    def _accept(self, connection):
        self.connections += 1
        self._sockets.add(connection)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError):
            self.serve(connection)
        self._sockets.discard(connection)

    def serve(self, connection):
        with connection.makefile("rb") as incoming:
            while len(words := incoming.readline().decode("latin-1").split()) == 3:
                headers = parse_headers(incoming)
                body = incoming.read(int(headers.get("content-length", 0)))
                reply = self.answer(Request(words[0], words[1], headers, connection, body))
                if reply is None:
                    return
                connection.sendall(bytes(reply))


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    block_on_close = False
    request_queue_size = 512


def in_turn(*replies):
    """A handler that gives these replies in order, and then the last one again."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def resolver(answers):
    """A stub resolver from a mapping of names to lists of addresses."""

    async def resolve(host):
        return answers.get(host, [])

    return resolve
