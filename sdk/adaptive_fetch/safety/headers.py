"""The caller's headers: well-formed, and each credential bound to one origin."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.safety.redaction import is_secret_name
from adaptive_fetch.safety.urls import typed_url

# Names to values, for the requested origin; or origins to such mappings; or both.
CallerHeaders = Mapping[str, str | Mapping[str, str]]

_TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_FIELD_VALUE = re.compile(r"[\t\x20-\x7e\xa0-\xff]*")
_TRANSPORTS_OWN = {"host", "content-length", "transfer-encoding", "proxy-authorization"}


def check_headers(headers: CallerHeaders) -> None:
    """Raise ValueError for a header that cannot be sent. The message never holds a value."""
    for name, value in headers.items():
        if isinstance(value, Mapping) and all(isinstance(each, str) for each in value.values()):
            if _origin(name) is None:
                raise ValueError("headers: a key that holds a mapping must be an origin")
            check_headers(value)
        elif not isinstance(name, str) or not _TOKEN.fullmatch(name):
            raise ValueError("headers: a name may hold only letters, digits and hyphens")
        elif not isinstance(value, str) or not _FIELD_VALUE.fullmatch(value.strip()):
            raise ValueError(f"headers: the value of {name} must be one line of Latin-1 text")
        elif name.lower() in _TRANSPORTS_OWN:
            raise ValueError(f"headers: {name} is set by the transport")


def bind_headers(headers: CallerHeaders, urls: object) -> CallerHeaders:
    """Name the origin of each credential, taking it from a list of URLs that share one.

    Raises ValueError for a credential whose origin cannot be told in advance.
    """
    loose = {
        name: value
        for name, value in headers.items()
        if isinstance(value, str) and holds_credential(name, value)
    }
    if not loose:
        return headers
    origins = {*map(_origin, urls)} if isinstance(urls, Collection) else set()
    if origins == {None}:  # Only bad URLs, which are results and not errors.
        return {name: value for name, value in headers.items() if name not in loose}
    named = [origin for origin in origins if origin]
    if len(named) != 1:
        name = next(iter(loose))
        raise ValueError(
            f"headers: {name} holds a credential, so name its origin, as in "
            f"headers={{'https://example.com': {{'{name}': ...}}}}, "
            "or pass it in a call whose URLs all share one origin"
        )
    rest = {name: value for name, value in headers.items() if name not in loose}
    return rest | {named[0]: named_headers(headers, named[0]) | loose}


def named_headers(headers: CallerHeaders, origin: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in headers.items():
        if not isinstance(value, str) and _origin(name) == origin:
            found |= value
    return found


def plain_headers(headers: CallerHeaders) -> dict[str, str]:
    return {name: value for name, value in headers.items() if isinstance(value, str)}


def all_headers(headers: CallerHeaders) -> list[tuple[str, str]]:
    """Each name and value, for whichever origin."""
    named = (each for each in headers.values() if not isinstance(each, str))
    return [pair for each in (plain_headers(headers), *named) for pair in each.items()]


def holds_credential(name: str, value: str) -> bool:
    return is_secret_name(name) or value.strip().lower().startswith(("bearer ", "basic "))


def _origin(url: str) -> str | None:
    with suppress(FetchError):
        return typed_url(url).origin
    return None
