"""Attaching as through chrome://inspect: no /json/version, and a question for each connection."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from adaptive_fetch import SyncFetcher
from chrome.kit import REQUIRED, app, has_story
from support.server import Reply, Site

USER = REQUIRED | {"browser_session": "user"}


class Asking(Site):
    """Stands before a real Chrome, and holds each handshake until its user has answered."""

    def __init__(self, hands):
        super().__init__()
        self.chrome = urlsplit(hands.ws_url)
        self.answered = threading.Event()
        self.allows = True
        self.questions = 0
        for path in ("/devtools/browser", self.chrome.path):
            self.add(path, self._ask)

    def _ask(self, request):
        self.questions += 1
        self.answered.wait(30)
        if not self.allows:
            return Reply("Connection rejected", 403)
        lines = [f"GET {self.chrome.path} HTTP/1.1", *map(": ".join, request.headers.items())]
        with socket.create_connection((self.chrome.hostname, self.chrome.port)) as chrome:
            chrome.sendall("\r\n".join([*lines, "", ""]).encode())
            threading.Thread(target=relay, args=(chrome, request.socket), daemon=True).start()
            relay(request.socket, chrome)
        return None


def relay(source, sink):
    with suppress(OSError):
        while data := source.recv(2**16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def asking(hands, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    with Asking(hands) as chrome:
        (tmp_path / "chromium").mkdir()
        (tmp_path / "chromium/DevToolsActivePort").write_text(
            f"{chrome.port}\n{chrome.chrome.path}"
        )
        yield chrome
        chrome.answered.set()


@pytest.mark.parametrize("by", ["profile", "cdp_url"])
def test_one_question_outlasts_a_fetch_and_serves_all_that_follow(asking, site, by):
    urls = [site.add(f"/{n}", app("show()")) for n in range(3)]
    with SyncFetcher(**USER, cdp_url=asking.url if by == "cdp_url" else None) as fetcher:
        early = fetcher.fetch(urls[0], timeout=0.5)
        assert early.reason == "chrome_unreachable" and "may be asking" in early.summary
        assert site.paths == []
        threading.Timer(0.3, asking.answered.set).start()
        assert all(map(has_story, fetcher.fetch_all(urls)))
    assert asking.questions == 1


def test_a_user_who_declines_is_not_asked_for_each_url(asking, site, monkeypatch):
    url = site.add("/", app("show()"))
    asking.allows = False
    asking.answered.set()
    with SyncFetcher(**USER) as fetcher:
        for result in (fetcher.fetch(url), fetcher.fetch(url)):
            assert result.reason == "chrome_unreachable" and "declined" in result.summary
        assert (asking.questions, site.paths) == (1, [])
        asking.allows = True
        monkeypatch.setattr("adaptive_fetch_transports.chrome.transport.DECLINED_SECONDS", 0)
        assert has_story(fetcher.fetch(url))
