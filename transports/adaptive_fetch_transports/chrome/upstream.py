"""The far side of the guard's proxy: a vetted address, or the caller's own proxy."""

import base64
import os
import ssl
from collections.abc import Sequence
from functools import cache
from typing import Any

import anyio
from anyio.abc import ByteStream
from anyio.streams.buffered import BufferedByteStream

from adaptive_fetch.transport import FetchError
from adaptive_fetch_transports.chrome.websocket import STREAM_ERRORS
from adaptive_fetch_transports.network import (
    PROXY_REFUSED,
    Proxy,
    first_to_answer,
    trusting_context,
)


async def dial(host: str, addresses: Sequence[str], port: int) -> ByteStream:
    """Connect to whichever of the vetted addresses answers first."""
    if not addresses:
        raise FetchError("dns", host)
    try:
        return (await first_to_answer(addresses, lambda each: anyio.connect_tcp(each, port)))[1]
    except OSError:
        raise FetchError("connection", "the host could not be reached") from None


async def through(proxy: Proxy, host: str, port: int, *, tunnel: bool) -> ByteStream:
    """A stream to the target; without `tunnel`, one to an HTTP proxy itself."""
    stream = None
    try:
        stream = BufferedByteStream(
            await anyio.connect_tcp(
                proxy.host,
                proxy.port,
                ssl_context=_trust(os.environ.get("SSL_CERT_FILE")),
                tls_standard_compatible=False,
            )
            if proxy.scheme == "https"
            else await anyio.connect_tcp(proxy.host, proxy.port)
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


def authorization(proxy: Proxy) -> list[bytes]:
    """The header line that an HTTP proxy's password needs, if it has one."""
    if not (pair := proxy.credentials):
        return []
    return [b"Proxy-Authorization: Basic " + base64.b64encode(b":".join(pair))]


async def _connect(stream: BufferedByteStream, proxy: Proxy, host: str, port: int) -> None:
    target = (f"[{host}]:{port}" if ":" in host else f"{host}:{port}").encode()
    lines = [b"CONNECT %s HTTP/1.1" % target, b"Host: " + target, *authorization(proxy), b"", b""]
    await stream.send(b"\r\n".join(lines))
    head = await stream.receive_until(b"\r\n\r\n", 2**16)
    if not head.partition(b" ")[2].startswith(b"2"):
        raise FetchError("proxy", PROXY_REFUSED)


async def _socks(stream: BufferedByteStream, proxy: Proxy, host: str, port: int) -> None:
    from socksio import ProtocolError, socks5

    state = socks5.SOCKS5Connection()

    async def ask(request: Any) -> Any:
        state.send(request)
        await stream.send(state.data_to_send())
        return state.receive_data(await stream.receive())

    pair, methods = proxy.credentials, socks5.SOCKS5AuthMethod
    method = methods.USERNAME_PASSWORD if pair else methods.NO_AUTH_REQUIRED
    connect = socks5.SOCKS5CommandRequest.from_address(socks5.SOCKS5Command.CONNECT, (host, port))
    try:
        accepted = (
            (await ask(socks5.SOCKS5AuthMethodsRequest([method]))).method == method
            and (not pair or (await ask(socks5.SOCKS5UsernamePasswordRequest(*pair))).success)
            and (await ask(connect)).reply_code == socks5.SOCKS5ReplyCode.SUCCEEDED
        )
    except ProtocolError:
        accepted = False
    if not accepted:
        raise FetchError("proxy", PROXY_REFUSED)


@cache
def _trust(variable: str | None) -> ssl.SSLContext:
    """Kept for each value of the variable, since certificates are slow to load."""
    return trusting_context()
