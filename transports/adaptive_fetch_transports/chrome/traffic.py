"""A tab's requests: which of them may still bring content, and the JSON that they brought."""

import re
from urllib.parse import urlsplit

import anyio
from msgspec import Struct

from adaptive_fetch_transports.chrome.cdp import Params

# How long a request is waited for once the page has something to show.
REQUEST_SECONDS = 5.0
FIRST_MESSAGE_SECONDS = 1.5
NEXT_MESSAGE_SECONDS = 0.3
MOST_JSON = 20

# Generic words only. The page script applies them to the scripts that set timers.
NOISE = (
    r"(^|[/._-])(ads?|adserver|adservice|adsystem|advert\w*|pagead|prebid|\w*analytics|beacon"
    r"|collect|telemetry|tracking|track|metrics|rum|pixel|gtm|gtag|heartbeat|ping|(long)?poll)"
    r"([/.]|$)"
)
_NOISE = re.compile(NOISE, re.I)
_MAY_BRING_CONTENT = {"Document", "Script", "Stylesheet", "XHR", "Fetch"}
_CACHE_BUSTER = re.compile(r"\d{10,}|0\.\d{5,}")
# A request is a poll once it has come round this often with no new text: the very same request,
# or one that differs only in its numbers.
_SAME_ROUNDS, _SIMILAR_ROUNDS = 2, 8


class _Request(Struct):
    url: str
    similar: str
    until: float
    same_round: int = 0
    similar_round: int = 0
    is_json: bool = False


class Traffic:
    def __init__(self) -> None:
        self.activity = 0  # Counts the starts and ends of requests that are waited for.
        self.novelty = 0  # Counts the requests of a new kind, which show that a chain goes on.
        self.json: dict[str, str] = {}  # Request ids to URLs.
        self._pending: dict[str, _Request] = {}
        self._sockets: dict[str, float] = {}  # Until when a message is expected.
        self._same: dict[int, int] = {}
        self._similar: dict[str, int] = {}
        self._seen: set[str] = set()
        self._page = ""

    @property
    def alive(self) -> bool:
        return bool(self._pending or self._sockets)

    @property
    def overdue(self) -> bool:
        """Whether a request that is no poll is still out, however long it has taken."""
        return any(not _is_poll(request) for request in self._pending.values())

    def seconds_to_wait(self) -> float:
        ends = [request.until for request in self._pending.values() if not _is_poll(request)]
        return max([0.0, *ends, *self._sockets.values()]) - anyio.current_time()

    def new_document(self, url: str, loader: str) -> None:
        self._pending = {id: each for id, each in self._pending.items() if id == loader}
        self._page = url
        self._sockets.clear()
        self.json.clear()
        self.text_grew()

    def text_grew(self) -> None:
        """What repeats while text arrives is a chain or a stream, and no poll."""
        self._same.clear()
        self._similar.clear()
        for request in self._pending.values():
            request.same_round = request.similar_round = 0

    def started(self, event: Params) -> None:
        url, kind = event["request"]["url"], event.get("type")
        if kind == "EventSource":
            return self.socket_opened(event | {"url": url})
        if kind not in _MAY_BRING_CONTENT or not url.startswith("http") or self._is_noise(url):
            self._pending.pop(event["requestId"], None)
            return None
        same = hash(_CACHE_BUSTER.sub("", url + event["request"].get("postData", "")))
        similar = re.sub(r"\d+", "", url)
        request = _Request(url, similar, anyio.current_time() + REQUEST_SECONDS)
        request.same_round = self._same[same] = self._same.get(same, -1) + 1
        request.similar_round = self._similar.get(similar, 0)
        self._pending[event["requestId"]] = request
        self.activity += not _is_poll(request)
        if (path := url.partition("?")[0]) not in self._seen:
            self._seen.add(path)
            self.novelty += not _is_poll(request)
        return None

    def answered(self, event: Params) -> None:
        if request := self._pending.get(event["requestId"]):
            response = event["response"]
            headers = {name.lower(): value for name, value in response["headers"].items()}
            loaded = event["type"] in ("XHR", "Fetch")
            request.is_json = (
                loaded and response["status"] == 200 and "json" in response["mimeType"]
            )
            length = headers.get("content-length", "")
            # Chrome reports no end for a body that the page never reads.
            if loaded and (response["status"] == 204 or length == "0"):
                self.ended(event)

    def finished(self, event: Params) -> None:
        request = self._pending.get(event["requestId"])
        if request and request.is_json and not _is_poll(request) and len(self.json) < MOST_JSON:
            self.json[event["requestId"]] = request.url
        self.ended(event)

    def ended(self, event: Params) -> None:
        self._sockets.pop(event["requestId"], None)
        if request := self._pending.pop(event["requestId"], None):
            self._similar[request.similar] = request.similar_round + 1
            self.activity += not _is_poll(request)

    def socket_opened(self, event: Params) -> None:
        if not self._is_noise(event["url"]):
            # One that only reconnects is expected to say nothing.
            seconds = 0.0 if event["url"] in self._seen else FIRST_MESSAGE_SECONDS
            self._seen.add(event["url"])
            self._sockets[event["requestId"]] = anyio.current_time() + seconds

    def message_came(self, event: Params) -> None:
        if (id := event["requestId"]) in self._sockets:
            count = self._similar[id] = self._similar.get(id, 0) + 1
            if count <= _SAME_ROUNDS:
                soon = anyio.current_time() + NEXT_MESSAGE_SECONDS
                self._sockets[id] = max(self._sockets[id], soon)

    def _is_noise(self, url: str) -> bool:
        parts = urlsplit(url)
        # On a page about analytics, or on such a site, the word says nothing.
        return any(
            found[2].lower() not in self._page.lower()
            for found in _NOISE.finditer(f"{parts.hostname}{parts.path}")
        )


def _is_poll(request: _Request) -> bool:
    return request.same_round >= _SAME_ROUNDS or request.similar_round >= _SIMILAR_ROUNDS
