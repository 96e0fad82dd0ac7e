import gzip
import subprocess
import sys
import tracemalloc
import zlib

import brotli
import certifi
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch import Fetcher
from adaptive_fetch.transport import FetchError
from adaptive_fetch_transports import HttpxTransport
from adaptive_fetch_transports.http.decoding import Body
from support.pages import PARAGRAPHS, article
from support.proxy import ProxyServer, SocksServer
from support.server import LOCAL, Reply, closed_port, resolver
from support.tls import TlsSite, authority, trusting_context

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

pytestmark = pytest.mark.anyio

ENCODINGS = [
    ("gzip", gzip.compress),
    ("gzip", lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:])),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=3)),
    ("zstd", zstd.compress),
    ("zstd", lambda data: zstd.compress(data[:9]) + zstd.compress(data[9:])),
    ("GZIP, br", lambda data: brotli.compress(gzip.compress(data), quality=3)),
]
NAMES = resolver({"secure.example": ["127.0.0.1"], "other.example": ["127.0.0.1"]})


@pytest.fixture
async def fetcher():
    transport = HttpxTransport(ssl_context=trusting_context())
    async with Fetcher(**LOCAL, http=transport, resolver=NAMES) as fetcher:
        yield fetcher


@pytest.mark.parametrize(("label", "compress"), [*ENCODINGS, ("utf-8", bytes)])
async def test_encodings(fetcher, site, label, compress):
    url = site.add("/", compress(article().encode()), headers={"Content-Encoding": label})
    result = await fetcher.fetch(url)
    assert result.verdict == "strong_ok"
    assert PARAGRAPHS[4] in result.content


@given(st.sampled_from(ENCODINGS), st.binary(min_size=1), st.sampled_from([1, 70_000]), st.data())
def test_decoding_does_not_depend_on_how_bytes_arrive(encoding, unit, times, data):
    plain = (unit * times)[:600_000]
    packed = encoding[1](plain)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(packed)), max_size=4)))
    body = Body(encoding[0], lambda _: len(plain))
    for start, end in zip([0, *cuts], [*cuts, len(packed)], strict=True):
        body.feed(packed[start:end])
    assert (body.content(), body.finished) == (plain, True)


@pytest.mark.parametrize(("label", "compress"), ENCODINGS)
def test_a_bomb_is_stopped_in_bounded_memory(label, compress):
    bomb = compress(bytes(20_000_000))
    tracemalloc.start()
    try:
        with pytest.raises(FetchError, match="too_large"):
            Body(label, lambda _: 1_000_000).feed(bomb)
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "sent", [bytes(Reply("<p>plain", 200, {"Content-Encoding": "gzip"})), b"SSH-2.0\r\n\r\n"]
)
async def test_a_malformed_answer(fetcher, site, sent):
    result = await fetcher.fetch(site.add("/", lambda request: request.socket.sendall(sent)))
    assert (result.verdict, result.reason) == ("error", "bad_response")


@pytest.mark.parametrize("protocol", ["h2", "http/1.1"])
async def test_tls_names_the_host_and_keeps_the_connection(fetcher, protocol):
    with TlsSite(protocols=[protocol]) as site:
        site.add("/", article())
        for _ in range(3):
            assert (await fetcher.fetch(f"https://secure.example:{site.port}/")).ok
    assert (site.server_names, site.connections) == (["secure.example"], 1)
    assert {request.protocol for request in site.requests} == {protocol}


async def test_goaway_costs_no_attempt(fetcher):
    with TlsSite() as site:
        site.requests_per_connection = 1
        results = [await fetcher.fetch(site.add("/", article())) for _ in range(3)]
    assert [(result.ok, len(result.attempts)) for result in results] == [(True, 1)] * 3


async def test_a_stalled_http2_request_blocks_no_other(fetcher):
    with TlsSite() as site:
        stalled = site.add("/stall", lambda _: site.closing.wait() and None)
        async with fetcher.stream([stalled, site.add("/a", article())]) as stream:
            assert (await anext(stream)).ok


async def test_a_closed_idle_connection_costs_no_attempt(fetcher, site):
    url = site.add("/", lambda request: request.socket.sendall(bytes(Reply(article()))))
    for _ in range(3):
        result = await fetcher.fetch(url)
        assert (result.ok, len(result.attempts)) == (True, 1)


async def test_the_next_address_is_tried(fetcher, site):
    site.add("/", article())
    both = {
        "resolver": resolver({"a.example": ["127.0.0.2", "127.0.0.1"]}),
        "allow_hosts": ["a.example"],
    }
    assert (await fetcher.fetch(f"http://a.example:{site.port}/", **both)).ok


async def test_bad_certificates(fetcher):
    with TlsSite() as site:
        wrong_name = await fetcher.fetch(f"https://other.example:{site.port}/")
        unknown_ca = await fetcher.fetch(site.url, http=HttpxTransport())
    assert (wrong_name.reason, unknown_ca.reason, site.requests) == ("tls", "tls", [])
    assert "mismatch" in wrong_name.summary


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
async def test_ca_variables(monkeypatch, variable):
    with TlsSite() as site, authority().cert_pem.tempfile() as path:
        monkeypatch.setenv(variable, path)
        async with Fetcher(**LOCAL) as fetcher:
            assert (await fetcher.fetch(site.add("/", article()))).ok


async def test_a_folder_of_authorities_counts_unless_a_file_is_named(monkeypatch, tmp_path):
    authority().cert_pem.write_to_path(root := tmp_path / "root.pem")
    subprocess.run(["openssl", "rehash", tmp_path], check=True)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    reasons = []
    with TlsSite() as site:
        for file in ("", certifi.where(), f"{root}.missing"):
            monkeypatch.setenv("SSL_CERT_FILE", file)
            async with Fetcher(**LOCAL) as fetcher:
                reasons.append((await fetcher.fetch(site.add("/", article()))).reason)
    assert reasons == ["ok", "tls", "tls"]


@pytest.mark.parametrize("kind", [ProxyServer, SocksServer])
async def test_a_proxy_with_an_awkward_password(fetcher, site, kind):
    with kind("p@ss/w:rd") as proxy, TlsSite() as secure:
        urls = [site.add("/", article()), secure.add("/", article())]
        pasted = f"{proxy.scheme}://user:p@ss/w:rd@{proxy.host}"
        for form in (proxy.url, pasted):
            assert [result.ok for result in await fetcher.fetch_all(urls, proxy=form)] == [True] * 2
        assert proxy.connections >= 2
        refused = await fetcher.fetch_all(urls, proxy=pasted.replace("w:rd", "wrong"))
    assert [result.reason for result in refused] == ["proxy"] * 2
    assert not any("p@ss" in result.to_json(trace=True) for result in refused)


async def test_a_dead_proxy_is_never_gone_around(site):
    async with Fetcher(
        **LOCAL | {"browser": "auto"}, proxy=f"127.0.0.1:{closed_port()}"
    ) as fetcher:
        result = await fetcher.fetch(site.add("/", article()))
    assert (result.reason, site.connections) == ("proxy", 0)


@pytest.mark.parametrize(("no_proxy", "proxied"), [("", 1), ("127.0.0.1", 0)])
async def test_proxy_variables(site, monkeypatch, no_proxy, proxied):
    with ProxyServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", no_proxy)
        async with Fetcher(**LOCAL) as fetcher:
            assert (await fetcher.fetch(site.add("/", article()))).ok
    assert len(proxy.requests) == proxied


async def test_bytes_past_the_content_length_are_never_the_next_answer(fetcher, site):
    def two_answers(request):
        request.socket.sendall(bytes(Reply(article())) + bytes(Reply(article("Smuggled"))))
        site.closing.wait()

    assert (await fetcher.fetch(site.add("/a", two_answers))).reason == "cut_off"
    assert (await fetcher.fetch(site.add("/b", article("Second")))).title == "Second"
