"""The guard, on the pure classifier, on stubs, and between two loopback servers."""

from ipaddress import IPv4Address, ip_network

import httpcore
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch import Fetcher
from adaptive_fetch.safety.addresses import as_address, is_public
from adaptive_fetch.safety.urls import parse_url
from adaptive_fetch_transports import HttpxTransport
from support.pages import article, page, shell
from support.replay import replay
from support.server import Reply, resolver

SPECIAL = [
    *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"),
    *("192.0.2.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/4", "240.0.0.0/4"),
]
PUBLIC = "93.184.215.14"


def ipv4_spellings(address):
    number, (a, b, c, d) = int(address), address.packed
    return [
        *(f"{address}", f"{address}.", f"{number}", f"0x{number:x}", f"0{number:o}"),
        *(f"0x{a:x}.0{b:o}.{c}.0X{d:X}", f"{a}.{number & 0xFFFFFF}", f"{a}.{b}.{number & 0xFFFF}"),
        str(address).replace(".", "。"),
        str(address).translate({ord("0") + n: ord("０") + n for n in range(10)}),
        "".join(f"%{ord(character):x}" for character in str(address)),
        *(f"[::ffff:{address}]", f"[64:ff9b::{address}]"),
    ]


def classify(host):
    return is_public(as_address(parse_url(f"http://{host}/").host))


@given(st.sampled_from(SPECIAL).flatmap(lambda block: st.ip_addresses(network=block)))
def test_no_spelling_hides_a_special_address(address):
    a, b, c, d = address.packed
    tunnels = [f"[::{address}]", f"[2002:{a:x}{b:02x}:{c:x}{d:02x}::1]", f"[::ffff:0:{address}]"]
    assert not any(map(classify, ipv4_spellings(address) + tunnels))


@given(st.integers(1, 2**32 - 1).map(IPv4Address))
def test_every_spelling_gets_the_same_answer(address):
    assert len(set(map(classify, ipv4_spellings(address)))) == 1
    if classify(str(address)):
        assert address.is_global or address in ip_network("192.0.0.0/24")


@pytest.mark.parametrize(
    "host",
    ["::", "::1", "fe80::1", "fc00::1", "fec0::1", "ff02::1", "2001::1", "2001:db8::1", "100::1"],
)
def test_special_ipv6(host):
    assert not classify(f"[{host}]")


@pytest.mark.parametrize("host", [PUBLIC, "172.32.0.1", "100.128.0.1", "[2606:4700::1111]"])
def test_public_addresses(host):
    assert classify(host)


class StubNetwork(httpcore.AsyncNetworkBackend):
    """Opens no socket. It notes what would have been dialled, and answers with an article."""

    def __init__(self):
        self.dialled = []

    async def connect_tcp(self, host, port, **_):
        self.dialled.append(host)
        return httpcore.AsyncMockStream([bytes(Reply(article()))] * 2)


async def stubbed(url, addresses, **options):
    network = StubNetwork()
    async with Fetcher(
        http=HttpxTransport(network=network),
        resolver=resolver({parse_url(url).host: addresses}),
        browser="never",
    ) as fetcher:
        return await fetcher.fetch(url, **options), network.dialled


@pytest.mark.anyio
class TestWithStubs:
    async def test_the_vetted_address_is_dialled(self):
        result, dialled = await stubbed("http://example.com/", [PUBLIC])
        assert (result.ok, dialled) == (True, [PUBLIC])

    @pytest.mark.parametrize("addresses", [["10.0.0.1"], [PUBLIC, "::1"], ["fe80::1%eth0"]])
    async def test_one_private_answer_refuses_the_name(self, addresses):
        result, dialled = await stubbed("http://example.com/", addresses)
        assert (result.verdict, result.reason, dialled) == ("unsupported", "private_network", [])

    @pytest.mark.parametrize(
        "host", ["localhost", "LOCALHOST.", "a.localhost", "wiki", "a.internal"]
    )
    async def test_a_local_name_is_refused_without_dns(self, host):
        async with Fetcher(http=replay({f"http://{host}/": article()})) as fetcher:
            assert (await fetcher.fetch(f"http://{host}/")).reason == "private_network"

    async def test_a_vpns_range_can_be_allowed_alone(self):
        refused, _ = await stubbed("http://example.com/", ["198.18.0.7"])
        assert "allow_hosts" in refused.summary
        assert "198.18.0.7" in refused.summary
        vpn = {"allow_hosts": ["198.18.0.0/15"]}
        assert (await stubbed("http://example.com/", ["198.18.0.7"], **vpn))[1] == ["198.18.0.7"]
        assert (await stubbed("http://example.com/", ["10.0.0.1"], **vpn))[1] == []

    @pytest.mark.parametrize(
        ("entry", "allowed"),
        [
            *((entry, True) for entry in ("Wiki.Internal", "wiki.internal:80", "10.0.0.1:80")),
            *((entry, False) for entry in ("wiki.internal:81", "internal", "10.0.0.2")),
        ],
    )
    async def test_allow_hosts_entries(self, entry, allowed):
        result, _ = await stubbed("http://wiki.internal/", ["10.0.0.1"], allow_hosts=[entry])
        assert result.ok == allowed

    async def test_behind_a_proxy_the_target_is_still_vetted(self):
        proxy = {"proxy": "http://proxy.example:3128"}
        assert (await stubbed("http://example.com/", ["10.0.0.1"], **proxy))[1] == []
        assert (await stubbed("http://example.com/", [], **proxy))[1] == ["proxy.example"]


@pytest.mark.anyio
class TestBetweenTwoServers:
    @pytest.mark.parametrize("how", ["redirect", "refresh", "script"])
    async def test_a_refused_redirect_ends_the_ladder(self, site, other_site, how):
        target = other_site.add("/", article())
        reply = {
            "redirect": Reply("", 302, {"Location": target}),
            "refresh": Reply(
                page("", head=f'<meta http-equiv="refresh" content="0;url={target}">')
            ),
            "script": Reply(page(f'<script>location.href = "{target}"</script>')),
        }[how]
        async with Fetcher(allow_hosts=[site.host], allow_archive=True) as fetcher:
            result = await fetcher.fetch(site.add("/a", lambda _: reply))
        assert (result.reason, len(result.attempts)) == ("private_network", 1)
        assert other_site.connections == 0

    @pytest.mark.parametrize(
        "link",
        [
            'rel="canonical"',
            'rel="amphtml"',
            'rel="alternate" type="application/rss+xml"',
            'rel="alternate" type="application/json+oembed"',
        ],
    )
    async def test_a_refused_derived_url_is_skipped(self, site, other_site, link):
        url = site.add("/a", shell(f'<link {link} href="{other_site.add("/b", article())}">'))
        async with Fetcher(allow_hosts=[site.host], browser="never") as fetcher:
            assert (await fetcher.fetch(url)).verdict == "browser_required"
        assert other_site.connections == 0

    async def test_a_changed_answer_is_vetted_again(self, site):
        answers = [["127.0.0.1"], ["127.0.0.2"]]

        async def rebinding(host):
            return answers.pop(0)

        site.add("/a", "", 302, {"Location": "/b"})
        async with Fetcher(allow_hosts=["127.0.0.1"], resolver=rebinding) as fetcher:
            result = await fetcher.fetch(f"http://example.com:{site.port}/a")
        assert (result.reason, site.paths) == ("private_network", ["/a"])

    async def test_one_calls_exception_is_not_the_next_ones(self, site):
        site.add("/", article())
        async with Fetcher(resolver=resolver({"example.com": ["127.0.0.1"]})) as fetcher:
            url = f"http://example.com:{site.port}/"
            assert (await fetcher.fetch(url, allow_private_network=True)).ok
            assert (await fetcher.fetch(url)).reason == "private_network"

    async def test_localhost_is_allowed_by_its_address(self, site):
        site.add("/", article())
        async with Fetcher(allow_hosts=["127.0.0.1"]) as fetcher:
            assert (await fetcher.fetch(f"localhost:{site.port}")).ok
