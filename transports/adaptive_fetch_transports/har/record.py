"""Records another transport's exchanges as a HAR file that holds no secret."""

import base64
import json
import os
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import can_ada
from msgspec import Struct

from adaptive_fetch import Secrets, __version__
from adaptive_fetch.transport import FetchError, Headers, HttpRequest, HttpResponse, HttpTransport
from adaptive_fetch_transports.har.format import url_key
from adaptive_fetch_transports.matching import is_marked, stored_urls


class _Exchange(Struct):
    method: str
    url: str
    headers: Headers
    started: float
    seconds: float = 0.0
    # What it stays where the core gives up waiting.
    outcome: HttpResponse | tuple[str, str] = ("timeout", "")


class RecordTransport:
    """Passes requests to `inner`, by default the real network, and writes `path` when closed."""

    def __init__(
        self, path: str | os.PathLike[str] | None = None, inner: HttpTransport | None = None
    ) -> None:
        self._path = None if path is None else Path(path)
        if self._path is not None and (self._path.is_dir() or not self._path.parent.is_dir()):
            raise ValueError(f"cannot record to {path}: give a file in a folder that exists")
        if inner is None:
            from adaptive_fetch_transports.http.transport import HttpxTransport

            inner = HttpxTransport()
        self._inner = inner
        self._exchanges: list[_Exchange] = []
        self.offline = getattr(inner, "offline", False)

    async def send(self, request: HttpRequest) -> HttpResponse:
        exchange = _Exchange(request.method, request.url, request.headers, time.time())
        self._exchanges.append(exchange)
        try:
            exchange.outcome = response = await self._inner.send(request)
        except FetchError as error:
            exchange.outcome = (error.reason, error.detail)
            raise
        finally:
            exchange.seconds = time.time() - exchange.started
        return response

    async def aclose(self) -> None:
        await self._inner.aclose()
        if self._path is not None:
            self._path.write_text(json.dumps(self.to_har(), indent=1) + "\n", encoding="utf-8")

    def to_har(self) -> dict[str, Any]:
        # All secrets are learnt first: an early page can hold the token of a later request.
        secrets = Secrets()
        targets: set[str] = set()
        for exchange in self._exchanges:
            secrets.url(exchange.url)
            secrets.headers(exchange.headers)
            if isinstance(exchange.outcome, HttpResponse):
                secrets.headers(exchange.outcome.headers)
                targets.update(
                    _target(exchange.url, value)
                    for name, value in exchange.outcome.headers
                    if name.lower() == "location"
                )

        def redacted(url: str) -> str:
            # A target may repeat a cookie, and has to match the Location that replay follows.
            return secrets.text(secrets.url(url)) if url in targets else secrets.url(url)

        stored = stored_urls(((each.url, redacted(each.url)) for each in self._exchanges), url_key)
        creator = {"name": "adaptive-fetch", "version": __version__}
        entries = [_entry(exchange, secrets, stored) for exchange in self._exchanges]
        return {"log": {"version": "1.2", "creator": creator, "entries": entries}}


_UNKNOWN = {"httpVersion": "", "cookies": [], "headersSize": -1, "bodySize": -1}


def _target(url: str, location: str) -> str:
    with suppress(ValueError):
        return (can_ada.parse(url) + location).href.partition("#")[0]
    return ""


def _entry(exchange: _Exchange, secrets: Secrets, stored: dict[str, str]) -> dict[str, Any]:
    url, milliseconds = stored[exchange.url], round(exchange.seconds * 1000)
    response = _response(exchange.outcome, secrets)
    if isinstance(exchange.outcome, HttpResponse):
        headers = exchange.outcome.headers
        for (name, value), header in zip(headers, response["headers"], strict=True):
            if name.lower() != "location":
                continue
            target = stored.get(_target(exchange.url, value), "")
            if is_marked(target):  # Replay has only the Location to tell its target by.
                fragment = "".join(header["value"].partition("#")[1:])
                header["value"] = response["redirectURL"] = target + fragment
    return {
        "startedDateTime": datetime.fromtimestamp(exchange.started, UTC).isoformat(),
        "time": milliseconds,
        "request": {
            "method": exchange.method,
            "url": url,
            "headers": _headers(exchange.headers, secrets),
            "queryString": _pairs(parse_qsl(urlsplit(url).query, keep_blank_values=True)),
            **_UNKNOWN,
        },
        "response": response,
        "cache": {},
        "timings": {"send": 0, "wait": milliseconds, "receive": 0},
    }


def _response(outcome: HttpResponse | tuple[str, str], secrets: Secrets) -> dict[str, Any]:
    if not isinstance(outcome, HttpResponse):
        failure = {"reason": outcome[0], "detail": secrets.text(secrets.url(outcome[1]))}
        return _response(HttpResponse(status=0, headers=(), body=b""), secrets) | {
            "_failure": failure
        }
    headers = _headers(outcome.headers, secrets)
    by_name = {header["name"].lower(): header["value"] for header in headers}
    return {
        "status": outcome.status,
        "statusText": "",
        "headers": headers,
        "content": _content(outcome.body, by_name.get("content-type", ""), secrets),
        "redirectURL": by_name.get("location", ""),
        **_UNKNOWN,
        **({} if outcome.complete else {"_cutOff": True}),
    }


def _content(body: bytes, content_type: str, secrets: Secrets) -> dict[str, Any]:
    if b"%PDF-" not in body[:1024]:  # A change of length would break a PDF's offsets.
        body = secrets.text(body.decode("latin-1")).encode("latin-1")
    content = {"size": len(body), "mimeType": content_type}
    # Readable text only where replay gives back the very same bytes under the same charset.
    text = body.decode(errors="replace")
    if body.isascii() or ("utf-8" in content_type.lower() and text.encode() == body):
        return content | {"text": text}
    return content | {"text": base64.b64encode(body).decode(), "encoding": "base64"}


def _headers(headers: Headers, secrets: Secrets) -> list[dict[str, str]]:
    return _pairs([(name, secrets.text(value)) for name, value in secrets.headers(headers)])


def _pairs(pairs: Headers) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]
