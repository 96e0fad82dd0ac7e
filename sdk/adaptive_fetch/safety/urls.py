"""URLs as a browser reads them (WHATWG), so that the guard and Chrome never disagree."""

import re

import can_ada
from msgspec import Struct

from adaptive_fetch.contract.reasons import FetchError

MAX_URL_LENGTH = 65_536
_DEFAULT_PORTS = {"http": 80, "https": 443}
# "localhost:8000" is a host and a port, not a scheme.
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.I)
_NUMBER = re.compile(r"\d+\.\d+")
# Parsing would glue the two together. After a "?", a space may be part of a search.
_SECOND_URL = r"(?is)(?:[^?]*? |.*?[\t\r\n])[^\w\s]{0,3}https?://"
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
# Each opening mark with its closing one. Square brackets are an IPv6 address's.
_WRAPPERS = dict(zip("<(`*_\"'“„‘«»‹「（", ">)`*_\"'”“’»«›」）", strict=True))
_MOST_WRAPPERS = 8
# A Markdown link, as models write URLs.
_LINK = re.compile(
    r"""\[(?:[^\[\]]|\[[^\[\]]*\])*\]\((<[^<>]*>|\S+)(?:\s+(?:"[^"]*"|'[^']*'))?\)[.,;]?"""
)


class Url(Struct, frozen=True):
    """A parsed http or https URL without credentials."""

    href: str
    scheme: str
    host: str  # An IPv6 address has no brackets.
    port: int
    origin: str
    path: str
    query: str  # With its "?", or empty.

    @property
    def address(self) -> str:
        """The URL as it is sent: without its fragment."""
        return self.href.partition("#")[0]

    @property
    def site(self) -> str:
        """What counts as one host for pacing: the name, and a port that is not the default."""
        return self.origin.partition("://")[2]


def parse_url(text: str, base: str | None = None) -> Url:
    """Parse a link or a Location. Raises FetchError for all but plain http and https URLs."""
    if len(text) > MAX_URL_LENGTH:
        raise FetchError("invalid_url", f"it is longer than {MAX_URL_LENGTH:,} characters")
    try:
        parsed = can_ada.parse(base) + text if base else can_ada.parse(text)
    except (ValueError, TypeError):  # TypeError: a lone surrogate.
        raise FetchError("invalid_url") from None
    scheme = parsed.protocol[:-1]
    if scheme not in _DEFAULT_PORTS:
        raise FetchError("unsupported_scheme")
    if parsed.username or parsed.password:
        raise FetchError("credential_url")
    port = int(parsed.port or _DEFAULT_PORTS[scheme])
    host = parsed.hostname.strip("[]")
    return Url(parsed.href, scheme, host, port, parsed.origin, parsed.pathname, parsed.search)


def typed_url(text: str) -> Url:
    """Read a URL as an address bar would: trimmed, and with a scheme where it has none."""
    if not isinstance(text, str):  # Such as an empty cell of a spreadsheet.
        raise FetchError("invalid_url", f"it is of type {type(text).__name__}, not str")
    text = _trimmed(text)
    if text.count("://") > 1 and re.match(_SECOND_URL, text):
        raise FetchError("invalid_url", "it holds several, so pass them as a list")
    if has_scheme(text):
        return parse_url(text)
    if text.startswith(("/", ".", "~")) and not text.startswith("//"):
        raise FetchError("invalid_url", "it has no host")
    authority = re.split(r"[/?#\\]", text.lstrip("/"), maxsplit=1)[0]
    if not re.search(r"[.。:]|^localhost$", authority, re.I) or _NUMBER.fullmatch(authority):
        raise FetchError("invalid_url")  # A word or a number, which a browser would search for.
    if authority.endswith(":") and f"{authority}//" in text:
        raise FetchError("invalid_url", "something stands before its scheme")
    url = parse_url(f"https://{text.lstrip('/')}")
    # Like Chrome, guess plain HTTP where a certificate is unlikely.
    unlikely = url.port != 443 or re.fullmatch(r"[\d.]+|.*:.*|(.*\.)?localhost", url.host)
    if unlikely and not authority.endswith(":443"):
        return parse_url(f"http://{text.lstrip('/')}")
    return url


def has_scheme(text: str) -> bool:
    return _SCHEME.match(_trimmed(text)) is not None


def _trimmed(text: str) -> str:
    for _ in range(_MOST_WRAPPERS):
        text = text.strip().strip(_INVISIBLE).strip()
        closed = text.rstrip(".,;:!?")  # A sentence's mark, where it stands outside the wrapper.
        if link := _LINK.fullmatch(text):
            text = link[1]
        elif len(closed) > 1 and _WRAPPERS.get(closed[0]) == closed[-1]:
            text = closed[1:-1]
        else:
            break
    return text
