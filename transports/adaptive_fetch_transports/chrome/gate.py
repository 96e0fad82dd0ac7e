"""What a tab may load, decided while Chrome holds each request or answer back.

In a fresh context the proxy is the guard, and only documents, pictures and the requests that get
the caller's headers stop here. In the user's Chrome every request does.
"""

import base64
import re
from collections.abc import Callable
from urllib.parse import urlsplit

from adaptive_fetch.transport import BrowserRequest, BrowserResponse, FetchError, Headers
from adaptive_fetch_transports.chrome.cdp import Params, Refused, Session
from adaptive_fetch_transports.chrome.proxy import endpoint
from adaptive_fetch_transports.network import PROXY_REFUSED

MOST_REDIRECTS = 10
MOST_RELOADS = 8
# A picture that fails makes many pages remove it, alt text and all; so each gets a clear one.
# It is 8 pixels square: an image that took its size from a single pixel would count as hidden.
_BLANK_IMAGE = "R0lGODlhCAAIAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
# An app may wait for its font before it renders. This WOFF2 has no characters, so text falls back.
_BLANK_FONT = (
    "d09GMgABAAAAAADoAAoAAAAAAiAAAACiAAEAAAAAAAAAAAAAAAAAAAAAAAAAAAAABmAALAoUMgE2AiQD"
    "BAsEAAQgBS4HIBuJAfgvDsxTnwer6fDSUPx0XTSe//5i5773oaRkm4mayCJeLpB8gby8jb/b2HAO13M4"
    "nkF0WkFVoJ8GPF81AAkbcJzQzpPAOtAmtwAIXLCBljp7YpCH4L3pnDsoNBYtWAxXlII5mVMAAYWgMQAD"
    "pJOLAILwfhY/9z/oL3zWl4oRQSsQepvITn4iAIBkRxAtoAAAUG5axlEUzy8nZWVtvBUHAA=="
)
_STAND_INS = {"Image": ("image/gif", _BLANK_IMAGE), "Font": ("font/woff2", _BLANK_FONT)}
_SKIPPED = ("Image", "Media", "Font")
_HTML = ("text/html", "application/xhtml+xml")
_SHOWN = (*_HTML, "text/plain", "application/json")  # A person has to see a refusal to act on it.
_REDIRECTS = (301, 302, 303, 307, 308)
SOCKET_QUESTION = "/.adaptive-fetch-socket"  # See scripts/fence.js.


def origin(url: str) -> tuple[str, str, int]:
    return (url.partition(":")[0], *endpoint(url))


def public_headers(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in pairs if name.lower() != "set-cookie"]


class Gate:
    def __init__(
        self, request: BrowserRequest, main_frame: str, changed: Callable[[], None]
    ) -> None:
        self.refusal: FetchError | None = None  # Of the main frame's navigation.
        self.file: BrowserResponse | FetchError | None = None  # Where that led to no page.
        self.top_url = request.url
        self.has_person = False
        self._request = request
        self._main_frame = main_frame
        self._changed = changed
        self._redirects = 0
        self._navigations = 0

    def patterns(self) -> list[Params]:
        patterns: list[Params] = [{"resourceType": "Document", "requestStage": "Response"}]
        if self._request.session == "user":
            return [*patterns, {"urlPattern": "*"}]
        patterns += [{"resourceType": kind} for kind in (*_SKIPPED, "Other")]
        if self._request.headers:
            parts = urlsplit(self._request.url)
            patterns.append({"urlPattern": f"{parts.scheme}://{parts.netloc}/*"})
        return [*patterns, {"resourceType": "Document"}]

    async def decide(self, session: Session, event: Params) -> None:
        is_top = event["resourceType"] == "Document" and event.get("frameId") == self._main_frame
        try:
            if "responseErrorReason" in event:
                session.post("Fetch.continueRequest", requestId=event["requestId"])
            elif "responseStatusCode" in event:
                await self._answer(session, event, is_top)
            else:
                await self._ask(session, event, is_top)
        except FetchError as error:
            if is_top and not isinstance(error, Refused):
                self.refusal = error
                self._changed()
            session.post("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")

    async def _ask(self, session: Session, event: Params, is_top: bool) -> None:
        request, id, url = self._request, event["requestId"], event["request"]["url"]
        kind = event["resourceType"]
        if kind == "Other" and event["request"]["headers"].get("Accept", "").startswith("image/"):
            kind = "Image"  # The page's icon.
        if request.session == "isolated" and kind in _SKIPPED:
            if kind not in _STAND_INS:
                return session.post("Fetch.failRequest", requestId=id, errorReason="Aborted")
            return _fulfil(session, id, 200, *_STAND_INS[kind])
        if is_top and not self._admits_navigation(url, "redirectedRequestId" in event):
            return session.post("Fetch.failRequest", requestId=id, errorReason="Aborted")
        if url.endswith(SOCKET_QUESTION):
            return _fulfil(session, id, 200 if await self._allows(url) else 403, "text/plain", "")
        # For a fresh context too: Chrome refuses some ports before its proxy hears of them.
        if url.startswith("http") and (is_top or request.session == "user"):
            await request.resolve(*endpoint(url))
        # Another site that the tab has moved to must not send requests with the caller's token.
        if request.headers and origin(url) == origin(request.url) == origin(self.top_url):
            headers = _merged(event["request"]["headers"], request.headers)
            # Chrome does not carry these over a redirect, which stops here again.
            return session.post("Fetch.continueRequest", requestId=id, headers=headers)
        return session.post("Fetch.continueRequest", requestId=id)

    def _admits_navigation(self, url: str, redirected: bool) -> bool:
        """False for a page that reloads for ever, which has to hold still to be read."""
        if "@" in urlsplit(url).netloc:
            raise FetchError("credential_url", "a redirect leads to such a URL")
        self._redirects = self._redirects + 1 if redirected else 0
        if not redirected and not self.has_person:
            if url == self.top_url and self._navigations > MOST_RELOADS:
                return False
            self._navigations += 1
        if self._redirects > MOST_REDIRECTS or self._navigations > MOST_REDIRECTS + 1:
            raise FetchError("redirect_loop", f"there were more than {MOST_REDIRECTS}")
        self.top_url = url
        return True

    async def _allows(self, url: str) -> bool:
        try:
            await self._request.resolve(*endpoint(url))
        except FetchError:
            return False
        return True

    async def _answer(self, session: Session, event: Params, is_top: bool) -> None:
        """Let a page through. Anything else would be a download or a viewer, so read it here."""
        id, status = event["requestId"], event["responseStatusCode"]
        pairs = public_headers([(h["name"], h["value"]) for h in event.get("responseHeaders", ())])
        headers = {name.lower(): value.strip().lower() for name, value in pairs}
        if is_top and status == 407:
            raise FetchError("proxy", PROXY_REFUSED)
        redirects = status in _REDIRECTS and "location" in headers
        if redirects and re.match(r"(?!https?:)[a-z][a-z\d+.-]*:", headers["location"]):
            raise FetchError("unsupported_scheme", "a redirect leads to such a URL")
        is_page = (
            headers.get("content-type", "text/html").startswith(_SHOWN if status >= 400 else _HTML)
            and not headers.get("content-disposition", "").startswith("attachment")
            and status not in (204, 205)
        )
        if is_page or redirects:
            return session.post("Fetch.continueRequest", requestId=id)
        if is_top:
            try:
                body = await self._body(session, id)
                url = event["request"]["url"]
                self.file = BrowserResponse(url=url, status=status, headers=pairs, file=body)
            except FetchError as error:
                self.file = error
            self._changed()
        return session.post("Fetch.failRequest", requestId=id, errorReason="Aborted")

    async def _body(self, session: Session, id: str) -> bytes:
        handle = (await session.call("Fetch.takeResponseBodyAsStream", requestId=id))["stream"]
        body = bytearray()
        while True:
            piece = await session.call("IO.read", self._request.timeout, handle=handle, size=2**20)
            data = piece["data"]
            body += base64.b64decode(data) if piece.get("base64Encoded") else data.encode()
            if len(body) > (limit := self._request.limit(bytes(body[:1024]))):
                raise FetchError("too_large", f"it is over {limit:,} bytes")
            if piece["eof"]:
                return bytes(body)


def _merged(chromes: dict[str, str], callers: Headers) -> list[dict[str, str]]:
    merged = {name.lower(): {"name": name, "value": value} for name, value in chromes.items()}
    for name, value in callers:
        if name.lower() == "cookie" and "cookie" in merged:
            value = f"{value}; {merged['cookie']['value']}"
        merged[name.lower()] = {"name": name, "value": value.strip()}
    return list(merged.values())


def _fulfil(session: Session, id: str, status: int, content_type: str, body: str) -> None:
    headers = {"Content-Type": content_type, "Access-Control-Allow-Origin": "*"}
    session.post(
        "Fetch.fulfillRequest",
        requestId=id,
        responseCode=status,
        responseHeaders=[{"name": name, "value": value} for name, value in headers.items()],
        body=body,
    )
