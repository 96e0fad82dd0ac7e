"""What a tab's events say about its main frame: which document shows, and which is on its way."""

import re

from msgspec import Struct

from adaptive_fetch.transport import BrowserRequest, BrowserResponse, FetchError, Headers
from adaptive_fetch_transports.chrome.cdp import Params
from adaptive_fetch_transports.chrome.errors import translated
from adaptive_fetch_transports.chrome.gate import Gate, origin, public_headers
from adaptive_fetch_transports.chrome.policy import Policy
from adaptive_fetch_transports.chrome.proxy import GuardProxy, endpoint
from adaptive_fetch_transports.chrome.traffic import MAY_BRING_CONTENT, Traffic

_SANDBOX = re.compile(r"(^|[;,\n])\s*sandbox\b(?![^;,\n]*allow-scripts)", re.I)
_NO_WAY_BACK = "it cannot connect back to this machine, whose guard has to see all that it loads"


class Document(Struct):
    """An answer to a navigation of the main frame."""

    loader: str
    url: str
    status: int = 200
    headers: Headers = ()
    size: int = 0
    cut_off: bool = False
    method: str = "GET"
    is_our_reload: bool = False

    @property
    def runs_scripts(self) -> bool:
        """A sandboxed document runs no timer, not even one of ours."""
        policies = (v for name, v in self.headers if name.lower() == "content-security-policy")
        return not any(_SANDBOX.search(policy) for policy in policies)


class MainFrame:
    def __init__(
        self,
        id: str,
        request: BrowserRequest,
        gate: Gate,
        policy: Policy,
        traffic: Traffic,
        proxy: GuardProxy | None,
    ) -> None:
        self.document: Document | None = None  # The one that shows.
        self.coming: Document | None = None  # The one on its way.
        self.failure: FetchError | None = None  # Of the latest navigation.
        self.writes: set[str] = set()  # The document's requests by POST and the like.
        self._id, self._request, self._proxy = id, request, proxy
        self._gate, self._policy, self._traffic = gate, policy, traffic
        self._foreign_frames: set[str] = set()

    def started(self, event: Params) -> None:
        url, frame = event["request"]["url"], event.get("frameId")
        if event.get("type") == "Document":
            if frame == self._id:
                last, id = self.coming, event["requestId"]
                ours = last is not None and last.is_our_reload and last.loader in ("", id)
                self.coming = Document(
                    id, url, method=event["request"]["method"], is_our_reload=ours
                )
                self.failure = self._gate.refusal = self._gate.file = None
            elif self.document and origin(url) == origin(self.document.url):
                self._foreign_frames.discard(str(frame))
            else:
                self._foreign_frames.add(str(frame))
        elif self._proxy is None and event.get("type") in MAY_BRING_CONTENT:
            self._policy.note_blocked(url, self._gate.top_url)  # No issue names a redirect's end.
            if event["request"]["method"] not in ("GET", "HEAD", "OPTIONS"):
                self.writes.add(event["requestId"])
        if frame in self._foreign_frames:  # Such as an ad, which is never read.
            self._traffic.ended(event)
        else:
            self._traffic.started(event)

    def answered(self, event: Params) -> None:
        self._traffic.answered(event)
        if self.coming and self.coming.loader == event["requestId"]:
            self.coming.status = event["response"]["status"]
            self.coming.headers = public_headers(list(event["response"]["headers"].items()))

    def committed(self, event: Params) -> None:
        frame = event["frame"]
        if frame["id"] != self._id or "unreachableUrl" in frame:
            return
        if not frame["url"].startswith("http"):
            if self.document is not None:
                self.failure = FetchError("empty", "a script replaced it with a blank page")
            return
        if self.coming and self.coming.loader == frame["loaderId"]:
            self.document, self.coming = self.coming, None
        else:  # From the back-forward cache, with no request.
            self.document = Document(frame["loaderId"], frame["url"])
        self._gate.top_url = self.document.url = frame["url"]
        self.writes.clear()
        self._traffic.new_document(frame["url"], frame["loaderId"])

    def data_came(self, event: Params) -> None:
        self._traffic.data_came(event)
        if self.document and self.document.loader == event["requestId"]:
            self.document.size += event["dataLength"]
            if self.document.size > (limit := self._request.limit(b"")):
                self.failure = FetchError("too_large", f"it is over {limit:,} bytes")

    def failed(self, event: Params) -> None:
        self._traffic.ended(event)
        if event.get("blockedReason") == "csp":
            self.writes.discard(event["requestId"])
        if self.document and self.document.loader == event["requestId"]:
            self.document.cut_off = not event.get("canceled")
        if not self.coming or self.coming.loader != event["requestId"]:
            return
        coming, self.coming, text = self.coming, None, event["errorText"]
        if coming.status >= 400:  # It has no body, so Chrome shows an error page of its own.
            self.document = None
            self._gate.file = BrowserResponse(
                url=coming.url, status=coming.status, headers=coming.headers, file=b""
            )
        elif text == "net::ERR_ABORTED" and coming.headers and self.document is None:
            self.failure = FetchError("unsupported_type", "Chrome takes it for a download")
        elif text != "net::ERR_ABORTED" or self.document is None:
            known = self._proxy and self._proxy.failures.get(endpoint(coming.url))
            self.failure = known or translated(text)
            if self._proxy and not self._proxy.was_reached and "PROXY_CONNECTION" in text:
                self.failure = FetchError("chrome_unreachable", _NO_WAY_BACK)
