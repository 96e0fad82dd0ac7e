"""The default HTTP transport."""

import logging
import ssl
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import cached_property
from typing import cast

import httpcore

from adaptive_fetch.transport import FetchError, HttpRequest, HttpResponse
from adaptive_fetch_transports.http.decoding import ACCEPT_ENCODING
from adaptive_fetch_transports.http.dialer import Dialer
from adaptive_fetch_transports.http.errors import NoAnswer, is_protocol_fault, translated
from adaptive_fetch_transports.http.pool import Connection, Pool, Route
from adaptive_fetch_transports.http.receiving import receive
from adaptive_fetch_transports.network import parse_proxy, trusting_context

_KEEP_ALIVE_SECONDS = 30.0

# At DEBUG these libraries log whole headers and URLs. Mute them for our requests only.
_sending = ContextVar("sending", default=False)
for _part in ("http11", "http2", "proxy", "socks"):
    logging.getLogger(f"httpcore.{_part}").addFilter(lambda _: not _sending.get())
for _part in ("hpack", "table"):
    logging.getLogger(f"hpack.{_part}").addFilter(lambda _: not _sending.get())


class HttpxTransport:
    """`ssl_context` replaces the default trust; `network` replaces real sockets, as in a test."""

    def __init__(
        self,
        *,
        ssl_context: ssl.SSLContext | None = None,
        network: httpcore.AsyncNetworkBackend | None = None,
    ) -> None:
        self._given_context = ssl_context
        self._network = network or cast(httpcore.AsyncNetworkBackend, httpcore.AnyIOBackend())
        self._pool = Pool()

    async def send(self, request: HttpRequest) -> HttpResponse:
        addresses = await request.resolve(request.host, request.port)
        route = Route(request.url.partition(":")[0], request.host, request.port, request.proxy)
        if connection := await self._pool.take(route, addresses):
            try:
                return await self._exchange(connection, request)
            except NoAnswer:
                pass  # The server had closed the idle connection, which is no failure.
        try:
            return await self._exchange(self._connect(route, addresses), request)
        except NoAnswer as failure:
            error = failure.error
        # h11 and h2 refuse much that browsers read: a sloppy header, or an answer after GOAWAY.
        if is_protocol_fault(error):
            with suppress(NoAnswer):
                return await self._exchange(self._connect(route, addresses, lenient=True), request)
        raise translated(error, proxied=bool(request.proxy))

    async def aclose(self) -> None:
        pool, self._pool = self._pool, Pool()
        await pool.aclose()

    async def _exchange(self, connection: Connection, request: HttpRequest) -> HttpResponse:
        pool, token, reusable = self._pool, _sending.set(True), False
        try:
            try:
                response = await connection.http.handle_async_request(_outgoing(request))
            except Exception as error:  # httpcore lets h2's, ssl's and socksio's errors through.
                raise NoAnswer(error) from None
            if response.status == 407 and request.proxy:
                raise FetchError("proxy", "it refused the password")
            answer = await receive(response, request, connection)
            reusable = answer.complete and pool is self._pool
            return answer
        finally:
            _sending.reset(token)
            await (pool.give_back(connection) if reusable else connection.dialer.hang_up())

    def _connect(self, route: Route, addresses: Sequence[str], lenient: bool = False) -> Connection:
        dialer = Dialer(self._network, None if route.proxy else addresses, mending=lenient)
        factory = httpcore.AsyncConnectionPool(
            ssl_context=self._context if route.scheme == "https" else None,
            proxy=self._proxy(route.proxy) if route.proxy else None,
            http2=not lenient,
            keepalive_expiry=_KEEP_ALIVE_SECONDS,
            network_backend=dialer,
        )
        origin = httpcore.Origin(route.scheme.encode(), _host(route.host, route.proxy), route.port)
        return Connection(route, factory.create_connection(origin), dialer)

    def _proxy(self, proxy: str) -> httpcore.Proxy:
        scheme, host, port, credentials = parse_proxy(proxy)
        return httpcore.Proxy(
            httpcore.URL(scheme=scheme, host=host, port=port, target="/"),
            auth=credentials,
            ssl_context=self._context if scheme == "https" else None,
        )

    @cached_property
    def _context(self) -> ssl.SSLContext:
        return self._given_context or trusting_context()


def _host(host: str, proxy: str | None) -> bytes:
    """httpcore writes the host as it is into SNI and an HTTP proxy's request line."""
    host = host.removesuffix(".")  # No certificate names a host with its final dot.
    return (f"[{host}]" if ":" in host and proxy and proxy.startswith("http") else host).encode()


def _outgoing(request: HttpRequest) -> httpcore.Request:
    scheme, _, rest = request.url.partition("://")
    authority, _, path = rest.partition("/")
    headers = [("Host", authority), *request.headers, ("Accept-Encoding", ACCEPT_ENCODING)]
    host = _host(request.host, request.proxy)
    return httpcore.Request(
        request.method,
        httpcore.URL(scheme=scheme, host=host, port=request.port, target=f"/{path}"),
        headers=[(name.encode(), value.encode("latin-1")) for name, value in headers],
    )
