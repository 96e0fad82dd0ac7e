"""The part of HAR 1.2 that replay reads. Fields that start with "_" are additions to it."""

import base64
import json
import re
from urllib.parse import parse_qsl, unquote, urlsplit

import can_ada
from msgspec import Struct, field


class Header(Struct):
    name: str
    value: str = ""


class Content(Struct, rename="camel"):
    size: float | None = None
    mime_type: str | None = None
    text: str | None = None
    encoding: str | None = None
    file: str | None = field(default=None, name="_file")  # Playwright's, for a body kept apart.

    def body(self) -> bytes:
        text = self.text or ""
        return (
            base64.b64decode(text) if self.encoding == "base64" else text.encode(errors="replace")
        )


class Failure(Struct):
    reason: str
    detail: str = ""


class Request(Struct):
    url: str
    method: str = "GET"


class Response(Struct):
    status: int
    headers: list[Header] = []
    content: Content = field(default_factory=Content)
    redirect_url: str | None = field(default=None, name="redirectURL")
    failure: Failure | None = field(default=None, name="_failure")
    cut_off: bool = field(default=False, name="_cutOff")


class Entry(Struct):
    request: Request
    response: Response


class Log(Struct):
    entries: list[Entry]


class Har(Struct):
    log: Log


def as_utf8(content_type: str) -> str:
    """HAR keeps text decoded, so the charset that it was served in no longer applies."""
    return re.sub(r"(?i);\s*charset=[^;]*", "", content_type).rstrip() + "; charset=utf-8"


def url_key(url: str) -> str:
    """What has to agree for two requests to be for the same URL. Digests in files depend on it."""
    parts = urlsplit(can_ada.parse(url).href)
    pairs = parse_qsl(parts.query, keep_blank_values=True, errors="surrogateescape")
    path = unquote(parts.path, errors="surrogateescape")
    return json.dumps([parts.scheme, parts.netloc, path, sorted(pairs)])
