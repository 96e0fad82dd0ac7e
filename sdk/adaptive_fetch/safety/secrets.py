"""Keeps the secrets of a series of exchanges out of what is stored about them."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from adaptive_fetch.safety.headers import holds_credential
from adaptive_fetch.safety.redaction import (
    REDACTED,
    is_secret_name,
    redact,
    scrub,
    secret_pairs,
    spellings,
)

_COOKIE = re.compile(r"(?<![^=;\s])([^=;\s]+)=([^;]*)")
# A cookie that holds a URL, a path or a host name. Hiding those would break links and redirects.
_PLACE = re.compile(r'"?(https?:|/[a-z\d/._-]*($|[?"])|[a-z.-]+\.[a-z]+"?$)')
# Words and numbers, as in a time zone, a date or a slug, which a page has its own reasons to show.
_READABLE = re.compile(r"(?:(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,4}|\d{1,10})(?:[-_/:.,+ ]|$))+")
_SESSION = re.compile(r"(?i)sess|^_*[a-z]?id$|sid$|login|remember")
_STEP = 4


class Secrets:
    """Redacts URLs and headers, and remembers what it hid, since a page may repeat it."""

    def __init__(self) -> None:
        self._known: set[tuple[str, str]] = set()
        # Each fetch of a batch brings new cookies, too many to search every page for. So a secret
        # is filed under _STEP overlapping pieces, and a text that holds it has one of those at a
        # multiple of _STEP. One that is too short for this is filed under "".
        self._by_piece: dict[str, list[tuple[str, str]]] = {}

    def url(self, url: str) -> str:
        self._learn(secret_pairs(url))
        return redact(url)

    def headers(self, headers: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        return [(name, self._header(name.lower(), value)) for name, value in headers]

    def text(self, text: str) -> str:
        """Text without any secret seen so far."""
        pieces = {"", *(text[at : at + _STEP] for at in range(0, len(text), _STEP))}
        likely = {pair for piece in pieces for pair in self._by_piece.get(piece, ())}
        pairs = sorted(likely, key=lambda pair: (-len(pair[1]), pair))  # One may hold another.
        return scrub(conceal(text, [value for _, value in pairs]), pairs)

    def _learn(self, pairs: Iterable[tuple[str, str]]) -> None:
        for pair in set(pairs) - self._known:
            self._known.add(pair)
            for form in spellings(pair[1]):
                middle = len(form) // 2 - _STEP
                pieces = [form[at : at + _STEP] for at in range(middle, middle + _STEP)]
                for piece in pieces if middle >= 0 else [""]:
                    self._by_piece.setdefault(piece, []).append(pair)

    def _header(self, name: str, value: str) -> str:
        if name in ("cookie", "set-cookie"):
            cookies, _, attributes = (
                value.partition(";") if name == "set-cookie" else (value, 0, "")
            )
            found = _cookies(cookies)
            for key, text in found:
                if _PLACE.match(unquote(text)):
                    self.url(unquote(text))
                elif len(text) >= 8 and (
                    _is_session(key) or not _READABLE.fullmatch(unquote(text))
                ):
                    self._learn([(key, text)])
            hidden = "; ".join(f"{key}={REDACTED}" for key, _ in found) or REDACTED
            return f"{hidden};{attributes}" if attributes else hidden
        if holds_credential(name, value):
            self._learn([(name, _token(value))])
            return REDACTED
        return self.url(value)


def conceal(text: str, values: Iterable[str]) -> str:
    """Hide these values wherever they stand."""
    for value in values:
        # A short value or a plain word, such as a cookie's "true", is also ordinary text.
        if len(value) >= 8 and not (value.isalpha() and value[1:].islower() and len(value) < 16):
            for form in spellings(value):
                text = text.replace(form, REDACTED)
    return text


def credentials(headers: Iterable[tuple[str, str]]) -> list[str]:
    """The tokens in a request's headers, and the values of its cookies that stand for a login."""
    found = []
    for name, line in headers:
        if name.lower() == "cookie":
            logins = (value for key, value in _cookies(line) if _is_session(key))
            found += [value for value in logins if not _PLACE.match(unquote(value))]
        elif holds_credential(name, line):
            found.append(_token(line))
    return found


def _cookies(line: str) -> list[tuple[str, str]]:
    return [(name, value.strip().strip('"')) for name, value in _COOKIE.findall(line)]


def _is_session(name: str) -> bool:
    # As a header's name "cookie" means a secret, but `cookie_consent` holds none.
    return bool(_SESSION.search(name)) or is_secret_name(re.sub("(?i)cookie", "", name))


def _token(value: str) -> str:
    return value.strip().rpartition(" ")[2]
