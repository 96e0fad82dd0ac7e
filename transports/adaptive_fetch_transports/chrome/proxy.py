"""One context's HTTP proxy, through which all that it loads meets its own fetch's guard.

Chrome resolves no name itself, and a connection goes to the very address that was vetted. That
covers frames, workers and WebSockets, and leaves DNS rebinding nothing to gain. TLS passes
through untouched, so Chrome checks certificates as ever.
"""

import re
import socket
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

import anyio
from anyio.abc import ByteStream, SocketStream
from anyio.streams.buffered import BufferedByteStream

from adaptive_fetch.transport import BrowserRequest, FetchError
from adaptive_fetch_transports.chrome import upstream
from adaptive_fetch_transports.chrome.background import contained
from adaptive_fetch_transports.chrome.websocket import STREAM_ERRORS
from adaptive_fetch_transports.network import Proxy, parse_proxy

_LONGEST_HEAD = 3 * 2**20  # Chrome allows a URL of 2 MiB.
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.I)


def endpoint(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    default = 443 if parts.scheme in ("https", "wss") else 80
    return parts.hostname or "", default if parts.port is None else parts.port


class GuardProxy:
    """Listens on `own_address`, and serves only `chrome_address`."""

    def __init__(self, own_address: str, chrome_address: str) -> None:
        self.request: BrowserRequest | None = None  # Nothing passes before a render begins.
        # Chrome sees only a closed connection, so the cause is kept here.
        self.failures: dict[tuple[str, int], FetchError] = {}
        self.was_reached = False
        self._chrome_address = chrome_address
        family, host = socket.AF_INET, own_address
        if ":" in own_address:
            family, host = socket.AF_INET6, f"[{own_address}]"
        self._listener = socket.create_server((own_address, 0), family=family)
        self._listener.setblocking(False)
        self.url = f"http://{host}:{self._listener.getsockname()[1]}"

    async def listen(self) -> None:
        # anyio's own listener makes asyncio log an error if it is cancelled as a client arrives.
        with self._listener:
            async with anyio.create_task_group() as tasks:
                while True:
                    await anyio.wait_readable(self._listener)
                    with suppress(OSError):
                        tasks.start_soon(contained, partial(self._serve, *self._listener.accept()))

    async def _serve(self, client: socket.socket, address: tuple[str, int]) -> None:
        with client, suppress(*STREAM_ERRORS, ValueError):
            if address[0] != self._chrome_address:
                return
            self.was_reached = True
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with anyio.CancelScope(shield=True):
                stream = await SocketStream.from_socket(client)
            try:
                await self._forward(BufferedByteStream(stream))
            finally:
                await anyio.aclose_forcefully(stream)

    async def _forward(self, near: BufferedByteStream) -> None:
        head = await near.receive_until(b"\r\n\r\n", _LONGEST_HEAD)
        if (request := self.request) is None:
            return
        tunnel, (host, port) = head.startswith(b"CONNECT "), endpoint(_url(head))
        try:
            addresses = await request.resolve(host, port)
            chosen = request.proxy_for(_url(head).removesuffix(":443"))
            proxy = parse_proxy(chosen) if chosen else None
            far = await (
                upstream.through(proxy, host, port, tunnel=tunnel)
                if proxy
                else upstream.dial(host, addresses, port)
            )
        except FetchError as error:
            self.failures[host, port] = error
            return
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_pipe, far, near, tasks.cancel_scope)
                with suppress(*STREAM_ERRORS, ValueError):
                    if tunnel:
                        await near.send(b"HTTP/1.1 200 OK\r\n\r\n")
                        await _pipe(near, far, tasks.cancel_scope)
                    else:
                        await _pass_requests(head, near, far, proxy)
                tasks.cancel_scope.cancel()
        finally:
            await anyio.aclose_forcefully(far)


def _url(head: bytes) -> str:
    method, target, _ = head.split(b" ", 2)
    return ("https://" if method == b"CONNECT" else "") + target.decode("latin-1")


async def _pipe(source: ByteStream, sink: ByteStream, both_ways: anyio.CancelScope) -> None:
    with suppress(*STREAM_ERRORS):
        while True:
            await sink.send(await source.receive())
    both_ways.cancel()


async def _pass_requests(
    head: bytes, near: BufferedByteStream, far: ByteStream, proxy: Proxy | None
) -> None:
    """Plain requests, for as long as they are for the host that `far` was vetted for."""
    vetted = endpoint(_url(head))
    while endpoint(_url(head)) == vetted:
        first, *lines = head.split(b"\r\n")
        if proxy and proxy.scheme.startswith("http"):
            lines += upstream.authorization(proxy)
        else:
            first = re.sub(rb" http://[^/]*", b" ", first, count=1)
            lines = [re.sub(rb"^Proxy-(?=Connection:)", b"", line) for line in lines]
        await far.send(b"\r\n".join([first, *lines, b"", b""]))
        left = int(length[1]) if (length := _LENGTH.search(head)) else 0
        while left:  # Chrome never sends a chunked body over HTTP/1.1.
            await far.send(data := await near.receive(min(left, 2**16)))
            left -= len(data)
        head = await near.receive_until(b"\r\n\r\n", _LONGEST_HEAD)
