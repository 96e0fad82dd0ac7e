"""Serves a script's site on loopback, and records it with the product's recorders and Chromium.

Every page is recorded, not only those that our ladder asks for: the pages that a reader must leave
alone have to be there to tempt it, and no case should depend on what our ladder happens to do.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import anyio
import msgspec
from msgspec import structs

from adaptive_fetch import extract
from adaptive_fetch.transport import (
    BrowserRequest,
    BrowserTransport,
    FetchError,
    HttpRequest,
    HttpResponse,
)
from adaptive_fetch_conformance.case import Case
from adaptive_fetch_conformance.recordings import origin
from adaptive_fetch_conformance.server import HANG_UP, STALL, Incoming, Outgoing, Server, reply
from adaptive_fetch_transports import HttpxTransport, RecordBrowserTransport, RecordTransport

from .script import Page, Script, Site

PUBLIC_ADDRESS = "93.184.215.14"  # Only ever listed, never dialled.
_SAME_EACH_TIME = {
    "startedDateTime": "2027-01-01T00:00:00Z",
    "time": 0,
    "timings": {"send": 0, "wait": 0, "receive": 0},
}


class Recorder:
    def __init__(self, chrome: BrowserTransport | None) -> None:
        """Without `chrome`, what the browsers show is left out."""
        self._chrome = chrome
        self._http = HttpxTransport()
        self._serving: dict[str, Page] = {}
        self._page = Page()
        self._response: HttpResponse | None = None
        self.server = Server(self._answer)

    async def record(self, script: Script, level: str) -> dict[str, Any]:
        har = RecordTransport(inner=self).to_har()
        for url, pages in script.pages.items():
            for page in _listed(pages):
                har["log"]["entries"].append(await self._exchange(url, page))
        har["log"]["creator"]["version"] = ""  # Or else each release would change every file.
        hosts = [urlsplit(url).hostname or "" for url in script.pages]
        names = {host: [PUBLIC_ADDRESS] for host in hosts if re.search(r"\.[a-z]+$", host)}
        sites = {"isolated": script.isolated, "user": script.user}
        tabs = {
            session: await self._tab(script, site, self._chrome)
            for session, site in (sites | {"afterPerson": script.after_person}).items()
            if site is not None and self._chrome
        }
        expect = {
            "result": script.result,
            "requests": script.requests,
            "secrets": script.secrets,
            "mayThrow": script.may_throw,
            "rejects": script.rejects,
        }
        fields = {
            "id": script.id,
            "level": level,
            "about": script.about,
            "url": script.url,
            "options": script.all_options,
            "needs": script.all_needs,
        }
        dns = {name: found for name, found in (names | dict(script.dns)).items() if found}
        case = msgspec.convert(
            {**fields, "dns": dns, "expect": expect, "har": har, "browser": tabs}, Case
        )
        return dict(msgspec.to_builtins(case), har=har)

    async def send(self, request: HttpRequest) -> HttpResponse:
        """The transport under the recorder: any name and port lead to our server."""
        scheme = "https" if self._page.fault == "no tls" else "http"
        url = f"{scheme}://{request.url.partition('://')[2]}"
        self._response = await self._http.send(structs.replace(request, url=url))
        return self._response

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _exchange(self, url: str, page: Page) -> dict[str, Any]:
        self._serving, self._page, self._response = {_address(url): page}, page, None
        recorder = RecordTransport(inner=self)
        request = HttpRequest(
            url=url,
            host=urlsplit(url).hostname or "",
            port=self.server.port,
            headers=(),
            resolve=self._resolve,
            limit=lambda start: 2**20,
        )
        with anyio.move_on_after(0.2 if page.fault == "stall" else 30), suppress(FetchError):
            await recorder.send(request)
        [entry] = recorder.to_har()["log"]["entries"]
        return _with_secrets(entry, url, self._response) | _SAME_EACH_TIME

    async def _tab(self, script: Script, site: Site, chrome: BrowserTransport) -> dict[str, Any]:
        pages = {**script.pages, **site}
        self._serving = {_address(url): _listed(page)[0] for url, page in pages.items()}
        # Chromium trusts only its own roots, so it reads the site without TLS, on our port.
        public = origin(script.url)
        local = f"http://{urlsplit(public).hostname}:{self.server.port}"
        recorder = RecordBrowserTransport(inner=chrome)
        url = script.url.replace(public, local)
        await recorder.render(BrowserRequest(url=url, resolve=self._resolve))
        view = msgspec.json.encode(recorder.to_dict()["renders"][0]["views"][-1]).decode()
        shown = msgspec.json.decode(view.replace(local, public))
        html, selector = shown["html"], script.options.get("selector")
        title = re.search("<title>(.*?)</title>", html)
        return {
            "url": shown.get("url", script.url),
            "status": shown.get("status", 200),
            "html": html,
            "title": title[1] if title else "",
            "text": extract(html, format="text", whole_page=True).content,
            "headers": {
                name.lower(): value
                for name, value in shown.get("headers", {}).items()
                if name.lower() not in ("content-length", "connection")
            },
            "selected": selector and extract(html, format="text", selector=selector).content,
            "json": shown.get("json", []),
        }

    async def _resolve(self, host: str, port: int) -> Sequence[str]:
        if port != self.server.port:
            raise FetchError("dns", host)
        return ["127.0.0.1"]

    def _answer(self, request: Incoming) -> Outgoing:
        host = request.headers.get("host", "").removesuffix(f":{self.server.port}")
        page = self._serving.get(host + request.target, Page(status=404))
        if page.fault in ("hang up", "stall"):
            return STALL if page.fault == "stall" else HANG_UP
        body = page.body.encode() if isinstance(page.body, str) else page.body
        headers = [*([("Content-Type", page.type)] if page.type else []), *page.headers.items()]
        return reply(body, page.status, headers, cut_off=page.fault == "cut off")


def _with_secrets(entry: dict[str, Any], url: str, response: HttpResponse | None) -> dict[str, Any]:
    """The recorder hides secrets, but these are made up, and a case needs them to catch a leak."""
    entry["request"] |= {"url": url, "queryString": []}
    if response is not None:
        headers = [pair for pair in response.headers if pair[0] != "Content-Length"]
        entry["response"]["headers"] = [{"name": name, "value": value} for name, value in headers]
        if "[redacted]" in entry["response"]["content"]["text"]:
            entry["response"]["content"] |= {
                "text": response.body.decode(),
                "size": len(response.body),
            }
    return entry


def _listed(pages: str | Page | Sequence[Page]) -> Sequence[Page]:
    if isinstance(pages, str):
        return [Page(pages)]
    return [pages] if isinstance(pages, Page) else pages


def _address(url: str) -> str:
    return url.partition("://")[2]
