"""Answers that a browser reads though they break the rules, and bodies not worth reading."""

import httpcore
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch import Fetcher
from adaptive_fetch_transports import HttpxTransport
from adaptive_fetch_transports.http import receiving
from adaptive_fetch_transports.http.dialer import Dialer
from adaptive_fetch_transports.http.errors import translated
from adaptive_fetch_transports.http.mending import mended
from support.pages import PARAGRAPHS, article
from support.proxy import ProxyServer, SocksServer
from support.replay import replay
from support.server import LOCAL, Reply, resolver
from support.tls import TlsSite, trusting_context

pytestmark = pytest.mark.anyio

PAGE = article().encode()
OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
CHUNKS = b"%x\r\n%b\r\n0\r\n\r\n" % (len(PAGE), PAGE)
SLOPPY = OK + b"Content-Length : %d\r\nno colon\r\n\r\n" % len(PAGE) + PAGE
PNG = b"\x89PNG\r\n\x1a\n" + bytes(200_000)


@pytest.fixture
async def fetcher():
    transport = HttpxTransport(ssl_context=trusting_context())
    async with Fetcher(**LOCAL, http=transport, timeout=10) as fetcher:
        yield fetcher


def sends(data, then=lambda: None):
    def handler(request):
        request.socket.sendall(data)
        then()

    return handler


ANSWERS = {
    "space and no colon": SLOPPY,
    "space in a name": OK + b"X Powered By: mills\r\n\r\n" + PAGE,
    "control character": OK + b"X-A: a\x0bb\r\n\r\n" + PAGE,
    "blank line first": b"\r\n" + OK + b"\r\n" + PAGE,
    "after early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + SLOPPY,
    "chunked twice": OK + b"Transfer-Encoding: chunked\r\n" * 2 + b"\r\n" + CHUNKS,
    "identity": OK + b"Transfer-Encoding: identity\r\n\r\n" + PAGE,
    "negative length": OK + b"Content-Length: -1\r\n\r\n" + PAGE,
    "many cookies": OK + b"Set-Cookie: a=%b\r\n" % (b"x" * 4000) * 50 + b"\r\n" + PAGE,
}


@pytest.mark.parametrize("name", ANSWERS)
async def test_a_sloppy_head_is_read(fetcher, site, name):
    clean = await fetcher.fetch(site.add("/", PAGE))
    result = await fetcher.fetch(site.add("/", sends(ANSWERS[name])))
    assert (result.verdict, result.content) == ("strong_ok", clean.content)
    assert len(result.attempts) == 1


@pytest.mark.parametrize("kind", [ProxyServer, SocksServer])
async def test_a_sloppy_head_over_tls_and_a_proxy(fetcher, kind):
    with kind("secret") as proxy, TlsSite(protocols=["http/1.1"]) as site:
        assert (await fetcher.fetch(site.add("/", sends(SLOPPY)), proxy=proxy.url)).ok


@pytest.mark.parametrize(
    "head",
    [b"Content-Length: 5\r\nContent-Length: 900\r\n", b"X-A: %b\r\n" % (b"x" * 400_000)],
    ids=["two lengths", "endless"],
)
async def test_a_head_that_browsers_refuse_too(fetcher, site, head):
    result = await fetcher.fetch(site.add("/", sends(OK + head + b"\r\n" + PAGE)))
    assert result.reason == "bad_response"


async def test_an_overlong_head_is_named_as_the_cause(fetcher, site):
    head = OK + b"X: " + b"a" * 400_000 + b"\r\n\r\n"
    assert (
        "headers are too long" in (await fetcher.fetch(site.add("/", sends(head + PAGE)))).summary
    )


@given(st.binary())
def test_a_mended_head_ends_once_and_keeps_its_good_lines(junk):
    head = mended(OK + b"x" + junk + b"\r\nLocation: /a")
    assert head.index(b"\r\n\r\n") == len(head) - 4
    assert b"\r\nlocation: /a\r\n" in head


@pytest.mark.parametrize("moment", ["headers", "body"])
async def test_an_answer_that_follows_goaway(fetcher, moment):
    with TlsSite() as site:
        site.goaway_before = moment
        result = await fetcher.fetch(site.add("/", PAGE))
    assert (result.verdict, len(result.attempts)) == ("strong_ok", 1)


async def test_a_host_with_its_final_dot(fetcher):
    names = resolver({"secure.example.": ["127.0.0.1"]})
    with TlsSite() as site:
        site.add("/", PAGE)
        assert (await fetcher.fetch(f"https://secure.example.:{site.port}/", resolver=names)).ok


@pytest.mark.parametrize(("kept", "reason"), [(len(PAGE) * 2 // 3, "cut_off"), (None, "ok")])
async def test_a_body_that_only_the_hang_up_ends(fetcher, site, kept, reason):
    url = site.add("/", sends(b"HTTP/1.0 200 OK\r\n\r\n" + PAGE[:kept]))
    assert (await fetcher.fetch(url)).reason == reason


@pytest.mark.parametrize(("whole", "reason"), [(len(PAGE), "ok"), (99_999, "cut_off")])
async def test_a_206_that_nobody_asked_for(fetcher, site, whole, reason):
    url = site.add("/", PAGE, 206, {"Content-Range": f"bytes 0-{len(PAGE) - 1}/{whole}"})
    assert (await fetcher.fetch(url)).reason == reason


@pytest.mark.parametrize("body", [b"", b"x" * 9000], ids=["never ends", "too large"])
async def test_a_redirects_body_does_not_matter(fetcher, site, body):
    site.add("/a", PAGE)
    url = site.add(
        "/", sends(b"HTTP/1.1 302 Found\r\nLocation: /a\r\n\r\n" + body, site.closing.wait)
    )
    assert PARAGRAPHS[0] in (await fetcher.fetch(url, max_bytes=5000)).content


async def test_a_large_image_is_refused_by_its_start(fetcher, site):
    head = b"HTTP/1.1 200 OK\r\nContent-Type: image/png\r\nContent-Length: 90000000\r\n\r\n"
    result = await fetcher.fetch(site.add("/", sends(head + PNG, site.closing.wait)))
    assert (result.reason, result.status) == ("unsupported_type", 200)
    assert (result.content_type, len(site.requests)) == ("image/png", 1)


async def test_a_declared_length_over_the_limit_is_not_waited_for(fetcher, site):
    start = OK + b"Content-Length: 90000000\r\n\r\n" + PAGE * 100
    assert (
        await fetcher.fetch(site.add("/", sends(start, site.closing.wait)))
    ).reason == "too_large"


@pytest.mark.parametrize("replayed", [False, True])
@pytest.mark.parametrize(
    ("status", "body", "reason"),
    [(404, PAGE, "not_found"), (404, PNG, "not_found"), (200, PNG, "unsupported_type")],
    ids=["404", "404 image", "image"],
)
async def test_raising_the_limit_is_advised_only_where_it_helps(
    fetcher, site, replayed, status, body, reason
):
    url = site.add("/", lambda _: Reply(body, status))
    other = {"http": replay({url: (status, body)})} if replayed else {}
    result = await fetcher.fetch(url, max_bytes=500, **other)
    assert (result.reason, result.summary.count(f"HTTP {status}")) == (reason, status == 404)


async def test_address_families_take_turns():
    dialled = []

    class Unreachable(httpcore.AsyncNetworkBackend):
        async def connect_tcp(self, host, port):
            dialled.append(host)
            raise httpcore.ConnectError

    with pytest.raises(httpcore.ConnectError):
        await Dialer(Unreachable(), ["::1", "::2", "::3", "127.0.0.1"], False).connect_tcp("a", 1)
    assert dialled == ["::1", "127.0.0.1", "::2", "::3"]


@pytest.mark.parametrize(
    ("answer", "reason"), [("502 Bad Gateway", "connection"), ("407", "proxy")]
)
def test_a_dead_host_is_not_the_proxys_fault(answer, reason):
    assert translated(httpcore.ProxyError(answer), proxied=True).reason == reason


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        (b"\r\n" + PAGE, "ok"),
        (b"Content-Length: 9000\r\n\r\n" + PAGE, "cut_off"),
        (b"\r\n" + PAGE[:-20], "timeout"),
        (b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n" % (len(PAGE), PAGE), "timeout"),
    ],
    ids=["no length", "too long a length", "half a page", "a stream"],
)
async def test_a_whole_page_needs_no_hang_up(fetcher, site, monkeypatch, start, reason):
    monkeypatch.setattr(receiving, "SILENCE_SECONDS", 0.05)
    url = site.add("/", sends(OK + start, site.closing.wait))
    result = await fetcher.fetch(url, timeout=0.3 if reason == "timeout" else 10)
    assert (result.reason, "sell their own flour" in result.content) == (reason, result.ok)
