"""An HTTP transport on aiohttp: `Fetcher(http=AiohttpTransport())`. It runs on asyncio only."""

import ssl

import aiohttp
import yarl

from adaptive_fetch.transport import FetchError, HttpRequest, HttpResponse


class AiohttpTransport:
    def __init__(self, ssl_context: ssl.SSLContext | None = None) -> None:
        self._ssl = ssl_context or True
        self._session: aiohttp.ClientSession | None = None

    async def send(self, request: HttpRequest) -> HttpResponse:
        addresses = await request.resolve(request.host, request.port)
        url = yarl.URL(request.url, encoded=True)
        # With the vetted address in the URL, aiohttp resolves nothing and pools by address.
        for target in [url] if request.proxy else map(url.with_host, addresses):
            try:
                return await self._exchange(request, target)
            except aiohttp.ClientSSLError:
                raise FetchError("tls") from None
            except aiohttp.ClientConnectorError:
                continue
            except aiohttp.ClientError:
                break
        raise FetchError("proxy" if request.proxy else "connection")

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.close()

    async def _exchange(self, request: HttpRequest, target: yarl.URL) -> HttpResponse:
        self._session = self._session or aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
        async with self._session.request(
            request.method,
            target,
            headers=[("Host", request.url.split("/")[2]), *request.headers],
            server_hostname=request.host if target.scheme == "https" else None,
            ssl=self._ssl,
            proxy=request.proxy,
            allow_redirects=False,
        ) as answer:
            body, complete = bytearray(), True
            try:
                async for piece in answer.content.iter_any():
                    body += piece
                    if len(body) > request.limit(bytes(body[:1024])):
                        raise FetchError("too_large")
            except aiohttp.ClientPayloadError:
                complete = False
            headers = list(answer.headers.items())
            return HttpResponse(
                status=answer.status, headers=headers, body=bytes(body), complete=complete
            )
