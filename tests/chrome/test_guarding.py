"""All that a fresh context loads goes through the guard and the caller's proxy."""

import socket

import pytest

from adaptive_fetch import SyncFetcher
from chrome.kit import BINARIES, REQUIRED, app, has_story, reaching_for
from support.pages import article
from support.proxy import ProxyServer, SocksServer
from support.server import Reply, Site, closed_port, resolver
from support.tls import TlsSite, authority


@pytest.mark.parametrize("binary", BINARIES)
def test_a_page_reaches_another_server_only_where_that_is_allowed(site, other_site, binary):
    url, ways = reaching_for(site, other_site)
    with SyncFetcher(**REQUIRED, chrome_path=binary) as fetcher:
        assert has_story(fetcher.fetch(url, allow_hosts=[site.host]))
        assert other_site.connections == 0
        fetcher.fetch(url, allow_hosts=[site.host, other_site.host])
    assert ways <= set(other_site.paths)


def test_each_fetch_has_its_own_guard_and_cookies(fetcher, site, other_site):
    url = site.add("/", app(f"show(); fetch('{other_site.url}/')"), headers={"Set-Cookie": "a=1"})
    fetcher.fetch(url)
    reached = other_site.connections
    fetcher.fetch(url, allow_hosts=[site.host])
    assert other_site.connections == reached > 0
    assert not any(request.headers["cookie"] for request in site.requests)


@pytest.mark.parametrize("how", ["302", "script"])
def test_a_refused_redirect_ends_the_ladder(fetcher, site, other_site, how):
    moves = {
        "302": Reply("", 302, {"Location": other_site.url}),
        "script": Reply(app(f"setTimeout(() => location = '{other_site.url}', 50)")),
    }
    result = fetcher.fetch(site.add("/", lambda _: moves[how]), allow_hosts=[site.host])
    assert (result.verdict, result.reason) == ("unsupported", "private_network")
    assert other_site.connections == 0


def test_a_resolver_that_changes_its_answer_gains_nothing(fetcher):
    with Site() as site, socket.create_server(("127.0.0.2", site.port)) as forbidden:
        site.add("/", article())
        asked = []

        async def rebinding(host):
            asked.append(host)
            return ["127.0.0.1" if len(asked) == 1 else "127.0.0.2"]

        result = fetcher.fetch(f"http://mill.example:{site.port}/", resolver=rebinding)
        assert result.reason == "private_network"
        forbidden.setblocking(False)
        with pytest.raises(BlockingIOError):
            forbidden.accept()


def test_names_come_from_the_callers_resolver(fetcher, site):
    site.add("/", app("show()"))
    names = resolver({"mill.example": ["127.0.0.1"]})
    assert has_story(fetcher.fetch(f"http://mill.example:{site.port}/", resolver=names))
    assert site.requests[0].headers["host"] == f"mill.example:{site.port}"
    assert fetcher.fetch("http://unknown.example/", resolver=names).reason == "dns"


def test_webrtc_is_off(fetcher, site):
    script = """const frame = document.body.appendChild(document.createElement('iframe'));
        show(); add(`It is ${typeof RTCPeerConnection}, ${typeof frames[0].RTCPeerConnection}.`)"""
    result = fetcher.fetch(site.add("/", app(script)), whole_page=True)
    assert "It is undefined, undefined." in result.content


def test_pictures_media_and_fonts_are_skipped_but_pictures_stay_in_the_text(fetcher, site):
    head = "<style>@font-face { font-family: f; src: url(/f.woff2) } p { font-family: f }</style>"
    extra = """<p><img src="/mill.png" alt="The mill" onerror="this.remove()"></p>
        <video src="/film.mp4" autoplay muted></video><p style="background: url(/b.png)">End.</p>"""
    result = fetcher.fetch(site.add("/", article(head=head, extra=extra)), whole_page=True)
    assert site.paths == ["/"] and f"![The mill]({site.url}/mill.png)" in result.content


def test_the_user_agent_follows_identity_and_nothing_else_is_disguised(fetcher, site):
    url = site.add("/", app("show(); fetch('/'); add('Driven: ' + navigator.webdriver)"))
    for identity in ("minimal", "chrome"):
        site.requests.clear()
        fetcher.fetch(url, identity=identity, browser="never")
        result = fetcher.fetch(url, identity=identity, whole_page=True)
        assert len(site.requests) == 3
        assert len({request.headers["user-agent"] for request in site.requests}) == 1
        assert "Driven: true" in result.content


def test_the_callers_headers_go_only_to_the_requested_origin(fetcher, site, other_site):
    other_site.add("/", app(f"show(); fetch('{site.url}/borrowed', {{mode: 'no-cors'}})"))
    site.add("/away", "", 302, {"Location": other_site.url + "/"})
    script = f"""Promise.allSettled([fetch('/api'),
        fetch('{other_site.url}/api', {{mode: 'no-cors'}})])
        .then(() => location = '/away')"""
    headers = {"Authorization": "Bearer sesame", "Cookie": "sid=sesame"}
    url = site.add("/", app(script))
    assert has_story(fetcher.fetch(url, headers=headers))
    sent = {r.path: (r.headers["authorization"], r.headers["cookie"]) for r in site.requests}
    own = tuple(headers.values())
    assert sent == {"/": own, "/api": own, "/away": own, "/borrowed": (None, None)}
    assert len(other_site.requests) == 2
    assert not any("sesame" in str(request.headers) for request in other_site.requests)


def test_the_callers_cookie_goes_with_those_that_the_site_sets(fetcher, site):
    url = site.add("/", app("fetch('/api').then(show)"), headers={"Set-Cookie": "theme=dark"})
    assert has_story(fetcher.fetch(url, headers={"Cookie": "sid=sesame"}))
    [sent] = [request.headers["cookie"] for request in site.requests if request.path == "/api"]
    assert set(sent.split("; ")) == {"sid=sesame", "theme=dark"}


@pytest.mark.parametrize("kind", [ProxyServer, SocksServer])
def test_the_callers_proxy_carries_everything(fetcher, site, kind):
    site.add("/", app("fetch('/api', {method: 'POST', body: 'x'.repeat(99999)}).then(show)"))
    with kind(password="p@ss word") as proxy:
        options = {"proxy": proxy.url, "resolver": resolver({})}
        result = fetcher.fetch(f"http://mill.example:{site.port}/", **options)
        assert has_story(result) and len(site.requests[1].body) == 99999
        assert not any("proxy-authorization" in request.headers for request in site.requests)
        options["proxy"] = proxy.url.replace("word", "wrong")
        refused = fetcher.fetch(f"http://mill.example:{site.port}/", **options)
    assert refused.reason == "proxy" and "wrong" not in str(refused.to_json(trace=True))


def test_a_proxy_that_speaks_tls(fetcher, site, tmp_path, monkeypatch):
    class SecureProxy(ProxyServer, TlsSite):
        pass

    url = site.add("/", app("show()"))
    with SecureProxy(password="word") as proxy:
        assert fetcher.fetch(url, proxy=proxy.url).reason == "proxy"
        authority().cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert has_story(fetcher.fetch(url, proxy=proxy.url))
    assert proxy.paths == [url]


def test_a_dead_proxy_never_means_a_direct_connection(fetcher, site):
    result = fetcher.fetch(site.add("/", article()), proxy=f"http://127.0.0.1:{closed_port()}")
    assert (result.reason, site.connections) == ("proxy", 0)


def test_an_untrusted_certificate_is_refused_also_through_a_proxy(fetcher):
    with TlsSite() as site, ProxyServer(password="word") as proxy:
        url = site.add("/", article())
        assert fetcher.fetch(url).reason == fetcher.fetch(url, proxy=proxy.url).reason == "tls"
        assert site.requests == [] and proxy.requests[0].method == "CONNECT"


@pytest.mark.parametrize("binary", BINARIES)
def test_a_private_authority_is_trusted_and_names_are_still_checked(binary, tmp_path, monkeypatch):
    authority().cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    names = resolver({"secure.example": ["127.0.0.1"], "other.example": ["127.0.0.1"]})
    with TlsSite() as site, SyncFetcher(**REQUIRED, chrome_path=binary, resolver=names) as fetcher:
        site.add("/", app("show()"))
        assert has_story(fetcher.fetch(f"https://secure.example:{site.port}/"))
        assert site.requests[0].protocol == "h2"
        assert fetcher.fetch(f"https://other.example:{site.port}/").reason == "tls"


def test_a_closed_port(fetcher):
    assert fetcher.fetch(f"http://127.0.0.1:{closed_port()}/").reason == "connection"


@pytest.mark.parametrize("binary", BINARIES)
def test_no_download_reaches_the_disk(site, binary, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    site.add("/parcel.bin", b"x" * 99, headers={"Content-Disposition": "attachment"})
    script = """show(); for (const href of ['/parcel.bin', URL.createObjectURL(new Blob(['x']))])
        Object.assign(document.createElement('a'), {href, download: 'parcel.bin'}).click();
        setTimeout(() => location = '/parcel.bin', 50); setTimeout(() => {}, 400)"""
    with SyncFetcher(**REQUIRED, chrome_path=binary) as fetcher:
        assert has_story(fetcher.fetch(site.add("/", app(script))))
        assert not [*tmp_path.rglob("parcel*.bin"), *tmp_path.rglob("*.crdownload")]
