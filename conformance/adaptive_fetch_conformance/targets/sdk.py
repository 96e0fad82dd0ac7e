"""This SDK, in this process, behind transports that answer from the case."""

import json
import re
import traceback
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

import anyio
import msgspec

from adaptive_fetch import Fetcher, HumanRequest
from adaptive_fetch.transport import (
    BrowserRequest,
    BrowserResponse,
    FetchError,
    Headers,
    HttpRequest,
    HttpResponse,
    LoadedJson,
    Resolve,
)
from adaptive_fetch_conformance.case import Case, Tab, Via
from adaptive_fetch_conformance.observation import Observation, SeenRequest, Thrown
from adaptive_fetch_conformance.recordings import Recordings


class SdkTarget:
    name = "adaptive-fetch (the SDK)"

    def cannot_run(self, case: Case) -> str | None:
        if "pdf" in case.needs and find_spec("pypdfium2") is None:
            return "the extra 'pdf' is not installed"
        return None

    async def observe(self, case: Case, seconds: float) -> Observation:
        world = World(case)
        try:
            fetcher = Fetcher(**self.options(case, world))
        except ValueError as error:
            return Observation(thrown=Thrown(str(error)))
        with anyio.move_on_after(seconds):
            try:
                async with fetcher:
                    result = await fetcher.fetch(case.url)
            except Exception:
                return Observation(faults=["it raised"], output=traceback.format_exc())
            data = json.loads(result.to_json(trace=bool(case.options.trace)))
            return Observation(result=data, requests=world.requests)
        return Observation(faults=[f"it gave no result in {seconds:g} s"])

    def verdict_on_run(self) -> str | None:
        return None

    def options(self, case: Case, world: "World") -> dict[str, Any]:
        options = {
            re.sub("(?=[A-Z])", "_", name).lower(): value
            for name, value in msgspec.to_builtins(case.options).items()
            if name != "trace"
        }
        if "timeout_ms" in options:
            options["timeout"] = options.pop("timeout_ms") / 1000
        if "headers" in options:
            options["headers"] = {"/".join(case.url.split("/")[:3]): options["headers"]}
        parts = {"http": world, "chrome": world, "resolver": world.look_up, "on_human": world.tell}
        return options | parts | {"rate_per_host": None}


class World:
    """The HTTP transport, the browser, the DNS and the person of one case."""

    offline = True

    def __init__(self, case: Case) -> None:
        self.requests: list[SeenRequest] = []
        self._case = case
        self._recordings = Recordings(case.har)
        self._told = anyio.Event()

    async def look_up(self, host: str) -> Sequence[str]:
        return self._case.dns.get(host, [])

    async def tell(self, request: HumanRequest) -> None:
        self._told.set()

    async def send(self, request: HttpRequest) -> HttpResponse:
        await self._connect("http", request.url, request.headers, request.resolve)
        response = self._recordings.answer(request.url)
        if response.failure:
            if response.failure.reason == "timeout":
                await anyio.sleep_forever()
            raise FetchError(response.failure.reason)
        return HttpResponse(
            status=response.status,
            headers=[(header.name, header.value) for header in response.headers],
            body=response.content.body(),
            complete=not response.cut_off,
        )

    async def render(self, request: BrowserRequest) -> BrowserResponse:
        browser, own = self._case.browser, request.session == "user"
        tab = browser.user if own else browser.isolated
        if tab is None:
            raise FetchError("chrome_unreachable" if own else "chrome_missing")
        await self._connect(request.session, request.url, request.headers, request.resolve)
        wait = await request.review(response := _shown(tab))
        if wait and wait.prompt and browser.after_person:
            wait.prompt()
            await self._told.wait()
            await request.review(response := _shown(browser.after_person))
        return response

    async def aclose(self) -> None:
        pass

    async def _connect(self, via: Via, url: str, headers: Headers, resolve: Resolve) -> None:
        """A request counts as made unless the guard refuses it, even if its name is unknown."""
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        try:
            addresses = await resolve(parts.hostname or "", port)
        except FetchError as error:
            if error.reason != "dns":
                raise
            addresses = []
        self.requests.append(SeenRequest(via, url, {k.lower(): v for k, v in headers}))
        if not addresses:
            raise FetchError("dns", parts.hostname or "")


def _shown(tab: Tab) -> BrowserResponse:
    return BrowserResponse(
        url=tab.url,
        html=tab.html,
        status=tab.status,
        headers=list(tab.headers.items()),
        json=tuple(LoadedJson(url=each.url, body=each.body) for each in tab.json),
    )
