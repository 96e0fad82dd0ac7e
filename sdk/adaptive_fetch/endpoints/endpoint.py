"""What an endpoint is: the URLs that it takes, and a function that reads them."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias
from urllib.parse import parse_qsl

from msgspec import Struct

from adaptive_fetch.endpoints.document import Document
from adaptive_fetch.endpoints.exchange import Asking
from adaptive_fetch.safety.urls import Url

# Returns None, before any request, for a URL that it does not take after all.
Reading: TypeAlias = Asking[Document | None]


class Link(Struct, frozen=True):
    """The page's URL, as an endpoint sees it. `path` is percent-encoded."""

    url: str  # Without its fragment.
    origin: str
    host: str
    path: str
    query: dict[str, str]

    @classmethod
    def of(cls, url: Url) -> "Link":
        return cls(url.address, url.origin, url.host, url.path, dict(parse_qsl(url.query[1:])))

    def match(self, pattern: str) -> re.Match[str] | None:
        """Match the whole path, with or without a trailing slash."""
        return re.fullmatch(f"(?:{pattern})/?", self.path, re.ASCII)


class Endpoint(Struct, frozen=True, kw_only=True):
    """One platform. `read` gets each URL on one of `hosts` whose path starts with `path`.

    A host may be `*.example.com`, for its subdomains, and may have a port. Without hosts, the
    endpoint is for software that anyone can run: it is asked on any host, and may ask only there.
    """

    name: str
    read: Callable[[Link], Reading]
    hosts: Sequence[str] = ()
    path: str = "/"  # A regular expression.

    def __post_init__(self) -> None:
        if isinstance(self.hosts, str):
            raise ValueError(f"hosts must be a list, such as [{self.hosts!r}]")
        if not callable(self.read):
            raise ValueError("read must be a generator function that takes a Link")

    def takes(self, url: Url) -> bool:
        if self.hosts and not any(_is_host(url, each.lower()) for each in self.hosts):
            return False
        return re.match(self.path, url.path) is not None


def _is_host(url: Url, wanted: str) -> bool:
    if wanted.startswith("*."):
        return url.host.endswith(wanted[1:])
    return wanted in (url.host, url.site)
