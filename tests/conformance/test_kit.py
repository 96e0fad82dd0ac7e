"""Our transports and the aiohttp example pass the kit, and careless ones do not."""

import os
import runpy
import sys
import urllib.request
from pathlib import Path
from unittest import SkipTest

import anyio
import pytest
from msgspec import structs

from adaptive_fetch import Fetcher
from adaptive_fetch.transport import BrowserResponse, FetchError
from adaptive_fetch_conformance.kit import BROWSER_CHECKS, HTTP_CHECKS
from adaptive_fetch_transports import ChromeTransport, HttpxTransport
from support.pages import PARAGRAPHS, article
from support.server import LOCAL

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture(scope="module")
def aiohttp_transport():
    return runpy.run_path(EXAMPLES / "aiohttp_transport.py")["AiohttpTransport"]


async def without_skipping(check, make):
    try:
        await check(make)
    except SkipTest as skip:
        pytest.fail(str(skip))


@pytest.mark.anyio
@pytest.mark.parametrize("check", HTTP_CHECKS, ids=str)
async def test_our_http_transport(check):
    await without_skipping(check, HttpxTransport)


@pytest.mark.parametrize("check", HTTP_CHECKS, ids=str)
def test_the_aiohttp_example(check, aiohttp_transport):
    anyio.run(without_skipping, check, aiohttp_transport)


def test_the_aiohttp_example_under_a_fetcher(aiohttp_transport, site):
    site.add("/new", article())

    async def read():
        async with Fetcher(http=aiohttp_transport(), **LOCAL) as fetcher:
            return await fetcher.fetch(site.add("/", status=301, headers={"Location": "/new"}))

    assert PARAGRAPHS[0] in anyio.run(read).content


def test_our_browser_transport(run):
    status, report = run("--browser-transport", "adaptive_fetch_transports:ChromeTransport")
    assert [case for case in report["cases"].values() if case["status"] != "passed"] == []
    assert (status, report["passed"]) == (0, len(BROWSER_CHECKS))


async def by_itself(host, port):
    return ["127.0.0.1"]


def careless(request=lambda request: {}, response=lambda response: {}):
    class Careless(HttpxTransport):
        async def send(self, asked):
            answer = await super().send(structs.replace(asked, **request(asked)))
            return structs.replace(answer, **response(answer))

    return Careless


class Remembering(HttpxTransport):
    addresses = None

    async def send(self, request):
        async def resolve(host, port):
            self.addresses = self.addresses or await request.resolve(host, port)
            return self.addresses

        return await super().send(structs.replace(request, resolve=resolve))


CARELESS = {
    "dials-only-the-vetted-address": careless(lambda _: {"resolve": by_itself}),
    "obeys-a-refusal": careless(lambda _: {"resolve": by_itself}),
    "asks-for-every-request": Remembering,
    "reuses-no-unvetted-connection": Remembering,
    "uses-the-given-proxy": careless(lambda _: {"proxy": None}),
    "never-goes-round-a-dead-proxy": careless(lambda _: {"proxy": None}),
    "leaves-proxy-variables-to-the-core": careless(lambda _: {"proxy": os.environ["http_proxy"]}),
    "sends-the-request": careless(lambda request: {"url": request.url.replace("%7E", "~")}),
    "asks-for-the-limit-by-content": careless(lambda r: {"limit": lambda _: r.limit(b"")}),
    "bounds-a-compressed-body": careless(lambda _: {"limit": lambda start: 2**25 - 1}),
    "marks-a-cut-off-body": careless(response=lambda _: {"complete": True}),
    "keeps-no-cookie": careless(response=lambda r: {"headers": list(dict(r.headers).items())}),
}


@pytest.mark.parametrize("id", CARELESS)
def test_a_careless_http_transport_is_caught(id):
    [check] = [check for check in HTTP_CHECKS if check.id == id]
    with pytest.raises((AssertionError, FetchError)):
        anyio.run(check, CARELESS[id])


class NoBrowser:
    """It runs no script, and asks no guard."""

    async def render(self, request):
        try:
            answer = urllib.request.urlopen(request.url)
        except urllib.error.HTTPError as error:
            answer = error
        with answer:
            return BrowserResponse(url=answer.url, html=answer.read().decode())

    async def aclose(self):
        pass


class GuardsOnlyThePage(ChromeTransport):
    async def render(self, request):
        return await super().render(structs.replace(request, resolve=by_itself))


@pytest.mark.parametrize(
    ("id", "make", "said"),
    [
        ("shows-what-scripts-made", NoBrowser, "script wrote is missing"),
        ("leaves-out-hidden-text", NoBrowser, "no reader can see"),
        ("dials-only-the-vetted-address", NoBrowser, "unvetted address"),
        ("obeys-a-refusal", NoBrowser, "private_network"),
        ("translates-failures", NoBrowser, "FetchError"),
        ("guards-all-that-the-page-loads", GuardsOnlyThePage, "(?=.*socket)(?=.*worker)"),
    ],
)
def test_a_careless_browser_transport_is_caught(id, make, said):
    [check] = [check for check in BROWSER_CHECKS if check.id == id]
    with pytest.raises(AssertionError, match=said):
        anyio.run(check, make)


def test_the_kit_reports_through_the_command(run, usage_error, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    status, report = run("--http-transport", "builtins:object", only=["returns-the-answer"])
    assert status == 1
    assert "AttributeError" in report["cases"]["returns-the-answer"]["output"]
    assert "cannot import no.such:Thing" in usage_error("--http-transport", "no.such:Thing")
