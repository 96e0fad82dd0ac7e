"""The far side of the guard's proxy: a vetted address, or the caller's own proxy."""

import base64
import os
import ssl
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import SplitResult, unquote_to_bytes

import anyio
from anyio.abc import ByteStream
from anyio.streams.buffered import BufferedByteStream

from adaptive_fetch.transport import FetchError
from adaptive_fetch_transports.chrome.websocket import STREAM_ERRORS

_NEXT_ADDRESS_AFTER = 0.25  # RFC 8305, section 5.
_PROXY_PORTS = {"http": 80, "https": 443}
PROXY_REFUSED = "it refused the connection or the password"


async def dial(host: str, addresses: Sequence[str], port: int) -> ByteStream:
    """Connect to whichever of the vetted addresses answers first."""
    if not addresses:
        raise FetchError("dns", host)
    streams: list[ByteStream] = []

    async def attempt(address: str, failed: anyio.Event) -> None:
        try:
            streams.append(await anyio.connect_tcp(address, port))
            race.cancel_scope.cancel()
        except OSError:
            failed.set()

    try:
        async with anyio.create_task_group() as race:
            for address in addresses:
                race.start_soon(attempt, address, failed := anyio.Event())
                with anyio.move_on_after(_NEXT_ADDRESS_AFTER):
                    await failed.wait()
        if not streams:
            raise FetchError("connection", "the host could not be reached")
        return streams.pop()
    finally:
        for stream in streams:
            await anyio.aclose_forcefully(stream)


async def through(proxy: SplitResult, host: str, port: int, *, tunnel: bool) -> ByteStream:
    """A stream to the target; without `tunnel`, one to an HTTP proxy itself."""
    stream = None
    try:
        name, number = proxy.hostname or "", proxy.port or _PROXY_PORTS.get(proxy.scheme, 1080)
        stream = BufferedByteStream(
            await anyio.connect_tcp(
                name,
                number,
                ssl_context=_trust(os.environ.get("SSL_CERT_FILE")),
                tls_standard_compatible=False,
            )
            if proxy.scheme == "https"
            else await anyio.connect_tcp(name, number)
        )
        if proxy.scheme.startswith("socks"):
            await _socks(stream, proxy, host, port)
        elif tunnel:
            await _connect(stream, proxy, host, port)
        opened, stream = stream, None
        return opened
    except STREAM_ERRORS:
        raise FetchError("proxy", "no connection could be made through it") from None
    finally:
        if stream is not None:
            await anyio.aclose_forcefully(stream)


def authorization(proxy: SplitResult) -> list[bytes]:
    """The header line that an HTTP proxy's password needs, if it has one."""
    if not any(pair := _credentials(proxy)):
        return []
    return [b"Proxy-Authorization: Basic " + base64.b64encode(b":".join(pair))]


def _credentials(proxy: SplitResult) -> tuple[bytes, bytes]:
    return unquote_to_bytes(proxy.username or ""), unquote_to_bytes(proxy.password or "")


async def _connect(stream: BufferedByteStream, proxy: SplitResult, host: str, port: int) -> None:
    target = (f"[{host}]:{port}" if ":" in host else f"{host}:{port}").encode()
    lines = [b"CONNECT %s HTTP/1.1" % target, b"Host: " + target, *authorization(proxy), b"", b""]
    await stream.send(b"\r\n".join(lines))
    head = await stream.receive_until(b"\r\n\r\n", 2**16)
    if not head.partition(b" ")[2].startswith(b"2"):
        raise FetchError("proxy", PROXY_REFUSED)


async def _socks(stream: BufferedByteStream, proxy: SplitResult, host: str, port: int) -> None:
    from socksio import ProtocolError, socks5

    state = socks5.SOCKS5Connection()

    async def ask(request: Any) -> Any:
        state.send(request)
        await stream.send(state.data_to_send())
        return state.receive_data(await stream.receive())

    pair, methods = _credentials(proxy), socks5.SOCKS5AuthMethod
    method = methods.USERNAME_PASSWORD if any(pair) else methods.NO_AUTH_REQUIRED
    connect = socks5.SOCKS5CommandRequest.from_address(socks5.SOCKS5Command.CONNECT, (host, port))
    try:
        accepted = (
            (await ask(socks5.SOCKS5AuthMethodsRequest([method]))).method == method
            and (not any(pair) or (await ask(socks5.SOCKS5UsernamePasswordRequest(*pair))).success)
            and (await ask(connect)).reply_code == socks5.SOCKS5ReplyCode.SUCCEEDED
        )
    except ProtocolError:
        accepted = False
    if not accepted:
        raise FetchError("proxy", PROXY_REFUSED)


@cache
def _trust(variable: str | None) -> ssl.SSLContext:
    """Kept for each value of the variable, which httpx reads itself."""
    import httpx  # Slow to import, and only an https proxy needs it.

    return httpx.create_ssl_context()
