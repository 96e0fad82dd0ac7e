"""Reads as much of a response's body as can be of use, and tells whether it is whole."""

import math
import re
from contextlib import aclosing, suppress
from typing import Any, cast
from urllib.parse import quote

import anyio
import httpcore

from adaptive_fetch.transport import FetchError, HttpRequest, HttpResponse
from adaptive_fetch_transports.http.decoding import Body
from adaptive_fetch_transports.http.errors import NoAnswer, is_protocol_fault
from adaptive_fetch_transports.http.pool import Connection

_ASCII = bytes(range(128))
_REDIRECTS = {301, 302, 303, 307, 308}
_REDIRECT_BODY_SECONDS = 0.25  # It is read only to keep the connection.
SILENCE_SECONDS = 3.0
_LOOK_AFTER = 64 * 1024  # A shorter body is just read, which keeps the connection.
_END_MARKS = {"content-length", "transfer-encoding", "content-encoding"}


async def receive(
    response: httpcore.Response, request: HttpRequest, connection: Connection
) -> HttpResponse:
    headers = [
        # Servers put raw UTF-8 into Location, and browsers pass those bytes on.
        (
            name.decode("latin-1"),
            quote(value, _ASCII) if name.lower() == b"location" else value.decode("latin-1"),
        )
        for name, value in response.headers
    ]
    named = {name.lower(): value for name, value in headers}
    encodings = [value for name, value in headers if name.lower() == "content-encoding"]
    body = Body(",".join(encodings), request.limit)
    complete = False
    try:
        if response.status in _REDIRECTS and named.get("location"):
            with anyio.move_on_after(_REDIRECT_BODY_SECONDS), suppress(NoAnswer):
                complete = await _fill(body, response, named, request)
        else:
            complete = await _fill(body, response, named, request)
    except FetchError:
        # A 404 or an image is what it is, however large or broken its body.
        if response.status < 300 and not _is_unreadable(body, named, request):
            raise
        return HttpResponse(
            status=response.status, headers=headers, body=body.start, complete=False
        )
    content = body.content()
    framed = not _END_MARKS.isdisjoint(named) or _is_http2(response)
    complete = complete and not connection.has_surplus() and (framed or not _breaks_off(content))
    return HttpResponse(status=response.status, headers=headers, body=content, complete=complete)


async def _fill(
    body: Body, response: httpcore.Response, named: dict[str, str], request: HttpRequest
) -> bool:
    """Whether the body was read to its end."""
    received = 0
    # A page that is streamed may go on after its </html>.
    is_streamed = "transfer-encoding" in named or _is_http2(response)
    try:
        with anyio.CancelScope() as silence:
            async with aclosing(cast(Any, response.stream).__aiter__()) as pieces:
                async for piece in pieces:
                    body.feed(piece)
                    if received < _LOOK_AFTER <= (received := received + len(piece)):
                        if _is_unreadable(body, named, request):
                            return False
                        body.check(int(named.get("content-length", 0)))
                    if not is_streamed and str(received) != named.get("content-length"):
                        silence.deadline = anyio.current_time() + _patience(body)
        if silence.cancelled_caught:
            return "content-length" not in named and body.finished
        await response.aclose()
    except FetchError:
        raise
    except Exception as error:
        if _is_http2(response) and is_protocol_fault(error):
            raise NoAnswer(error) from None
        return False
    return body.finished


def _patience(body: Body) -> float:
    """Some servers neither end a page nor hang up. A browser shows it all the same."""
    return SILENCE_SECONDS if body.end.rstrip().lower().endswith(b"</html>") else math.inf


def _is_unreadable(body: Body, named: dict[str, str], request: HttpRequest) -> bool:
    return request.is_unreadable(named.get("content-type"), body.start)


def _is_http2(response: httpcore.Response) -> bool:
    return bool(response.extensions["http_version"] == b"HTTP/2")


def _breaks_off(body: bytes) -> bool:
    """Where only the hang-up ends a body, HTML that stops in mid-text is the one sign of a cut."""
    is_html = re.match(rb"(?i)\s*<(!doctype )?html", body)
    return bool(
        is_html and body.rstrip()[-1:] != b">" and not re.search(rb"(?i)</(body|html)", body)
    )
