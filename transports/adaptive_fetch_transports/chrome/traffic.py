"""A tab's requests: which of them may still bring content, and the JSON that they brought."""

import math
import re
from urllib.parse import urlsplit

import anyio
from msgspec import Struct

from adaptive_fetch_transports.chrome.cdp import Params

# How long a request is waited for once the page has something to show.
REQUEST_SECONDS = 5.0
# The site's own /api/track/7 or /metrics may be what the page is about, whatever its name.
DOUBTFUL_SECONDS = 1.0
FIRST_MESSAGE_SECONDS = 1.5
NEXT_MESSAGE_SECONDS = 0.3
MOST_JSON = 20

# Generic words only. The page script applies them to the scripts that set timers.
NOISE = (
    r"(^|[/._-])(ads?|adserver|adservice|adsystem|advert\w{0,30}|pagead|prebid|beacon"
    r"|\w{0,30}analytics|collect|telemetry|tracking|track|metrics|rum|pixel|gtm|gtag|heartbeat"
    r"|ping|(long)?poll)([/.]|$)"
)
_NOISE = re.compile(NOISE, re.I)
MAY_BRING_CONTENT = {"Document", "Script", "Stylesheet", "XHR", "Fetch"}
_CACHE_BUSTER = re.compile(r"\d{10,}|0\.\d{5,}")
# A request is a poll once it has come round this often with no new text: the very same request,
# or one that differs only in the numbers of its query.
_SAME_ROUNDS, _SIMILAR_ROUNDS = 2, 8
_RETRIES = 4  # So many rounds that the server failed do not count.


class _Request(Struct):
    url: str
    similar: str
    until: float
    same: int
    same_round: int = 0
    similar_round: int = 0
    is_json: bool = False
    is_noise: bool = False
    is_doubtful: bool = False  # Named like noise, and yet waited for briefly.
    is_flowing: bool = False  # Some of its body has come since text last did.
    bytes_left: float = math.inf


class Traffic:
    def __init__(self) -> None:
        self.activity = 0  # Counts the starts and ends of requests that are waited for.
        self.novelty = 0  # The same for new requests only, which show that a chain goes on.
        self.json: dict[str, str] = {}  # Request ids to URLs.
        self.failed: set[str] = set()  # Data whose latest answer was a server's error.
        self._pending: dict[str, _Request] = {}
        self._sockets: dict[str, float] = {}  # Until when a message is expected.
        self._same: dict[int, int] = {}
        self._similar: dict[str, int] = {}
        self._seen: set[str] = set()
        self._retries = 0
        self._page_words: set[str] = set()
        self._page_host = ""

    @property
    def alive(self) -> bool:
        return bool(self._pending or self._sockets)

    @property
    def has_socket(self) -> bool:
        return bool(self._sockets)

    @property
    def overdue(self) -> bool:
        """Whether a request that may bring content is still out, however long it has taken."""
        return any(map(_is_awaited, self._pending.values()))

    def seconds_to_wait(self) -> float:
        ends = [r.until for r in self._pending.values() if _is_awaited(r) or r.is_doubtful]
        return max([0.0, *ends, *self._sockets.values()]) - anyio.current_time()

    def new_document(self, url: str, loader: str) -> None:
        self._pending = {id: each for id, each in self._pending.items() if id == loader}
        self._page_words = set(re.findall("[a-z]+", url.lower()))
        self._page_host = urlsplit(url).netloc
        self._sockets.clear()
        self.json.clear()
        self.failed.clear()
        self.text_grew()

    def text_grew(self) -> None:
        """What repeats while text arrives is a chain or a stream, and no poll."""
        now = anyio.current_time()
        for id in self._sockets.keys() & self._similar.keys():  # Those that have just spoken.
            self._sockets[id] = now + FIRST_MESSAGE_SECONDS
        self._same.clear()
        self._similar.clear()
        for request in self._pending.values():
            request.same_round = request.similar_round = 0
            if request.is_flowing:
                request.is_flowing, request.until = False, now + REQUEST_SECONDS

    def started(self, event: Params) -> None:
        url, kind = event["request"]["url"], event.get("type")
        if kind == "EventSource":
            return self.socket_opened(event | {"url": url})
        if kind not in MAY_BRING_CONTENT or not url.startswith("http"):
            self._pending.pop(event["requestId"], None)
            return None
        same = hash(_CACHE_BUSTER.sub("", url + event["request"].get("postData", "")))
        path, _, query = _CACHE_BUSTER.sub("", url).partition("?")
        similar = path + re.sub(r"\d+", "", query)
        request = _Request(url, similar, anyio.current_time() + REQUEST_SECONDS, same)
        request.is_noise = self._is_noise(url)
        if request.is_noise and path not in self._seen and self._reads_own_data(event):
            self._seen.add(path)
            request.is_doubtful, request.until = True, anyio.current_time() + DOUBTFUL_SECONDS
        request.same_round = self._same[same] = self._same.get(same, -1) + 1
        request.similar_round = self._similar.get(similar, 0)
        self._pending[event["requestId"]] = request
        self.activity += request.is_doubtful or not _is_background(request)
        self.novelty += _is_novel(request)
        return None

    def answered(self, event: Params) -> None:
        if request := self._pending.get(event["requestId"]):
            response = event["response"]
            headers = {name.lower(): value for name, value in response["headers"].items()}
            loaded = event["type"] in ("XHR", "Fetch")
            failed = response["status"] >= 500 or response["status"] == 429
            if not failed:
                self.failed.discard(request.similar)
            elif loaded and not request.is_noise:
                self.failed.add(request.similar)
            if failed and not _is_background(request) and self._retries < _RETRIES:
                self._retries += 1
                self._same[request.same] = request.same_round - 1
            request.is_json = (
                loaded and response["status"] == 200 and "json" in response["mimeType"]
            )
            # Chrome reports no end for such a body unless the page reads it, so count its bytes.
            length = "0" if response["status"] == 204 else headers.get("content-length", "")
            if length.isdecimal() and "no-store" in headers.get("cache-control", ""):
                request.bytes_left = int(length) if event["type"] == "Fetch" else math.inf

    def data_came(self, event: Params) -> None:
        if request := self._pending.get(event["requestId"]):
            request.bytes_left -= event["encodedDataLength"]
            request.is_flowing = not request.is_noise

    def finished(self, event: Params) -> None:
        request = self._pending.get(event["requestId"])
        if (
            request
            and request.is_json
            and not _is_background(request)
            and len(self.json) < MOST_JSON
        ):
            self.json[event["requestId"]] = request.url
        self.ended(event)

    def ended(self, event: Params) -> None:
        self._sockets.pop(event["requestId"], None)
        if request := self._pending.pop(event["requestId"], None):
            self._similar[request.similar] = request.similar_round + 1
            self.novelty += _is_novel(request)
            self.activity += request.is_doubtful or not _is_background(request)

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

    def _reads_own_data(self, event: Params) -> bool:
        request = event["request"]
        is_read = event["type"] in ("XHR", "Fetch") and request.get("method") == "GET"
        return is_read and urlsplit(request["url"]).netloc == self._page_host

    def _is_noise(self, url: str) -> bool:
        parts = urlsplit(url)
        # On a page about analytics, or on such a site, the word says nothing.
        return any(
            found[2].lower() not in self._page_words
            for found in _NOISE.finditer(f"{parts.hostname}{parts.path}")
        )


def _is_awaited(request: _Request) -> bool:
    return request.bytes_left > 0 and not _is_background(request)


def _is_novel(request: _Request) -> bool:
    first = request.same_round == 0 and request.similar_round < _SIMILAR_ROUNDS / 2
    return first and not request.is_noise


def _is_background(request: _Request) -> bool:
    repeats = request.same_round >= _SAME_ROUNDS or request.similar_round >= _SIMILAR_ROUNDS
    return repeats or request.is_noise
