"""Keeps the secrets of a series of exchanges out of what is stored about them."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from adaptive_fetch.safety.headers import holds_credential
from adaptive_fetch.safety.redaction import REDACTED, redact, scrub, secret_pairs

_COOKIE = re.compile(r"([^=;\s]+)=([^;]*)")


class Secrets:
    """Redacts URLs and headers, and remembers what it hid, since a page may repeat it."""

    def __init__(self) -> None:
        self._pairs: set[tuple[str, str]] = set()

    def url(self, url: str) -> str:
        self._pairs.update(secret_pairs(url))
        return redact(url)

    def headers(self, headers: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        return [(name, self._header(name.lower(), value)) for name, value in headers]

    def text(self, text: str) -> str:
        """Text without any secret seen so far."""
        for _, value in self._pairs:
            # A short value or a plain word, such as a cookie's "true", is also ordinary text.
            if len(value) >= 8 and not (
                value.isalpha() and value[1:].islower() and len(value) < 16
            ):
                text = text.replace(value, REDACTED).replace(unquote(value), REDACTED)
        return scrub(text, self._pairs)

    def _header(self, name: str, value: str) -> str:
        if name in ("cookie", "set-cookie"):
            cookies, _, attributes = (
                value.partition(";") if name == "set-cookie" else (value, 0, "")
            )
            found = _COOKIE.findall(cookies)
            self._pairs.update(pair for pair in found if len(pair[1]) >= 8)
            hidden = "; ".join(f"{key}={REDACTED}" for key, _ in found) or REDACTED
            return f"{hidden};{attributes}" if attributes else hidden
        if holds_credential(name, value):
            self._pairs.add((name, value.strip().rpartition(" ")[2]))
            return REDACTED
        return self.url(value)
