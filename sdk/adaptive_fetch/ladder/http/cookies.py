"""One fetch's cookies. They are never shared with another fetch, Chrome or a third party."""

import re
from typing import TYPE_CHECKING

from adaptive_fetch.transport import Headers

if TYPE_CHECKING:
    from http.cookiejar import CookieJar

# Browsers drop a cookie with a control character; sent back, it would spoil the request.
_SENDABLE = re.compile(r"[\t\x20-\x7e\x80-\xff]*")
# What browsers heed. They ignore any other attribute, where http.cookiejar may drop the cookie.
_HEEDED = re.compile(
    r"(?i)secure(=.*)?|path\s*=\s*/.*|domain\s*=\s*(?!localhost$)\S+|max-age\s*=\s*-?\d{1,18}"
    r"|expires\s*=.{,40}(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).{,40}"
)


class Cookies:
    """Most fetches make one request, so cookies are parsed only when another one follows."""

    def __init__(self) -> None:
        self._unparsed: list[tuple[str, list[str]]] = []
        self._jar: CookieJar | None = None

    def keep(self, url: str, headers: Headers) -> None:
        if lines := [value for name, value in headers if name.lower() == "set-cookie"]:
            self._unparsed.append((url, lines))

    def header_for(self, url: str) -> str | None:
        if self._jar is None and not self._unparsed:
            return None
        from email.message import Message
        from http.cookiejar import CookieJar, DefaultCookiePolicy
        from io import BytesIO
        from urllib.request import Request
        from urllib.response import addinfourl

        if self._jar is None:
            # As in a browser, a cookie without a Domain stays on its own host.
            strict = DefaultCookiePolicy.DomainStrictNonDomain
            self._jar = CookieJar(DefaultCookiePolicy(strict_ns_domain=strict, strict_domain=True))
        for source, lines in self._unparsed:
            message = Message()
            for line in filter(_SENDABLE.fullmatch, lines):
                pair, *attributes = map(str.strip, line.split(";"))
                message["Set-Cookie"] = "; ".join([pair, *filter(_HEEDED.fullmatch, attributes)])
            response = addinfourl(BytesIO(), message, source)
            self._jar.extract_cookies(response, Request(source))  # type: ignore[arg-type]
        self._unparsed.clear()
        request = Request(url)
        self._jar.add_cookie_header(request)
        return request.get_header("Cookie")


def renewed(given: str, kept: str) -> str:
    """The caller's Cookie header with the jar's, which replace those of the same name."""
    names = {pair.partition("=")[0] for pair in kept.split("; ")}
    pairs = [pair.strip() for pair in given.split(";") if pair.strip()]
    return "; ".join([*(pair for pair in pairs if pair.partition("=")[0] not in names), kept])
