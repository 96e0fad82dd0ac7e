"""Answers requests from a HAR file, with no DNS and no socket."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import anyio.lowlevel
import can_ada
import msgspec

from adaptive_fetch import redact
from adaptive_fetch.transport import FetchError, HttpRequest, HttpResponse
from adaptive_fetch_transports.har.format import Har, Response, as_utf8, url_key
from adaptive_fetch_transports.matching import Answers

_FIREFOX_KEEPS = 2**20  # Bytes of a body. Only `size` tells that there were more.


class ReplayTransport:
    """Matches on method and URL. Repeats come in recorded order, and the last one stays."""

    offline = True

    def __init__(self, har: Mapping[str, Any]) -> None:
        self.requests: list[HttpRequest] = []  # All that were asked for, for a test to look at.
        self._by_method: dict[str, Answers[HttpResponse | FetchError]] = defaultdict(
            lambda: Answers(url_key)
        )
        for entry in msgspec.convert(har, Har).log.entries:
            method, url = entry.request.method, entry.request.url
            if url.lower().startswith("http") and can_ada.can_parse(url):
                answer = _answer(entry.response, url)
                page = None
                if isinstance(answer, HttpResponse) and answer.status == 200:
                    page = answer.body
                self._by_method[method.upper()].add(url, answer, page)

    @classmethod
    def from_har(cls, path: str | os.PathLike[str]) -> Self:
        """Open a recording of ours, or one saved by a browser's developer tools."""
        try:
            return cls(json.loads(Path(path).read_bytes()))
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path} is not a HAR file: {error}") from None

    async def send(self, request: HttpRequest) -> HttpResponse:
        await anyio.lowlevel.checkpoint()
        self.requests.append(request)
        answers = self._by_method[request.method.upper()]
        answer = await answers.take(request.url, f"{request.method} {redact(request.url)}")
        if isinstance(answer, FetchError):
            raise FetchError(answer.reason, answer.detail)
        return answer

    async def aclose(self) -> None:
        """Rewind, so that the next Fetcher gets the same answers."""
        for answers in self._by_method.values():
            answers.rewind()


def _answer(response: Response, url: str) -> HttpResponse | FetchError:
    content = response.content
    if response.failure is not None:
        return FetchError(response.failure.reason, response.failure.detail)
    if response.status <= 0:
        return FetchError("connection", "it had failed when it was recorded")
    size, body = content.size or 0, content.body()
    if not content.text and response.status in (200, 304) and (size > 0 or content.file):
        return FetchError("not_recorded", f"{redact(url)} was saved without its content")
    # Developer tools list HTTP/2's pseudo-headers, and join repeated headers by newlines.
    headers = [
        (header.name, line)
        for header in response.headers
        if not header.name.startswith(":") and header.name.lower() != "content-type"
        for line in header.value.split("\n")
    ]
    declared = (each.value for each in response.headers if each.name.lower() == "content-type")
    content_type = next(declared, content.mime_type or "")
    if content.encoding != "base64" and not (content.text or "").isascii():
        content_type = as_utf8(content_type)
    if content_type:
        headers.append(("Content-Type", content_type))
    if response.redirect_url and all(name.lower() != "location" for name, _ in headers):
        headers.append(("Location", response.redirect_url))
    # They also save a revalidated page as a 304 that has the cached body.
    status = 200 if response.status == 304 and content.text else response.status
    cut_off = response.cut_off or (size > len(body) and abs(len(body) - _FIREFOX_KEEPS) < 4)
    return HttpResponse(status=status, headers=headers, body=body, complete=not cut_off)
