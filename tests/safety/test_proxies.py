import pytest

from adaptive_fetch import Fetcher
from support.pages import article
from support.replay import replay


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("host", "no_proxy", "proxied"),
    [
        ("127.0.0.1:8000", ".example.com, 127.0.0.0/8", False),
        ("127.0.0.1", "127.1.0.0/16,::1", True),
        ("[::1]:8000", "localhost,::1", False),
        ("example.com", "0.0.0.0/0", True),
    ],
)
async def test_no_proxy_may_name_a_range(monkeypatch, host, no_proxy, proxied):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:3128")
    monkeypatch.setenv("no_proxy", no_proxy)
    http = replay({f"http://{host}/": article()})
    async with Fetcher(http=http, browser="never", allow_private_network=True) as fetcher:
        assert (await fetcher.fetch(f"http://{host}/")).ok
    assert bool(http.requests[0].proxy) == proxied
