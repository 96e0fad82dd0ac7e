"""The Content Security Policy that each document gets in the user's Chrome, beside its own.

Chrome starts a sandboxed `srcdoc` frame in a process of its own, and runs it before the gate or
the fence can be there. But the frame inherits its parent's policy, which is in force from its
first byte. A policy cannot say "no private address", so this one lists the hosts that may be
reached without TLS: the document's own, and those that the guard has passed.
"""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from adaptive_fetch.transport import BrowserRequest, FetchError
from adaptive_fetch_transports.chrome.cdp import Params
from adaptive_fetch_transports.chrome.proxy import endpoint

MOST_HOSTS = 100
_ALWAYS = "'self' https: wss: data: blob: filesystem: 'unsafe-inline' 'unsafe-eval'"
_WITHOUT_TEXT = ("img-src", "media-src", "font-src", "manifest-src")
_PLAIN = re.compile(r"(http|ws)://[a-z\d.-]+(:\d+)?(/|$)")  # No other host fits in a policy.
_PUBLIC_NAME = re.compile(r"\.(?!local(host)?$)[a-z]+$")


class Policy:
    def __init__(self, request: BrowserRequest) -> None:
        self.wanted: set[tuple[str, int]] = set()  # Blocked, and not yet put to the guard.
        self._asked: set[tuple[str, int]] = set()
        self._sources = [_ALWAYS]
        self._request = request

    @property
    def text(self) -> str:
        return f"default-src {' '.join(self._sources)}"

    def note_issue(self, event: Params, page_url: str) -> None:
        issue = event["issue"]["details"].get("contentSecurityPolicyIssueDetails")
        if issue and not issue["isReportOnly"] and issue["violatedDirective"] not in _WITHOUT_TEXT:
            self.note_blocked(issue.get("blockedURL", ""), page_url)

    def note_blocked(self, url: str, page_url: str) -> None:
        if not _PLAIN.match(url) or urlsplit(url).netloc == urlsplit(page_url).netloc:
            return
        host, port = endpoint(f"http:{url.partition(':')[2]}")
        is_mixed = page_url.startswith("https:") and _PUBLIC_NAME.search(host)  # Blocked anyway.
        if not is_mixed and (host, port) not in self._asked and len(self._asked) < MOST_HOSTS:
            self._asked.add((host, port))
            self.wanted.add((host, port))

    async def widen(self) -> bool:
        """Whether the guard passed a host that was blocked. It counts from the next document."""
        before = len(self._sources)
        while self.wanted:
            host, port = self.wanted.pop()
            with suppress(FetchError):
                await self._request.resolve(host, port)
                self._sources.append(f"http://{host}:{port} ws://{host}:{port}")
        return len(self._sources) > before
