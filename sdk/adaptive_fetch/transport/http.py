"""The seam for HTTP: a transport does one exchange, and the core does everything else."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from msgspec import Struct

Headers = Sequence[tuple[str, str]]

# `await resolve(host, port)` gives the addresses that the guard has vetted, or raises FetchError.
Resolve = Callable[[str, int], Awaitable[Sequence[str]]]


class HttpRequest(Struct, frozen=True, kw_only=True):
    url: str  # Normalised ASCII, without a fragment.
    host: str  # As `resolve` takes it: an IPv6 address has no brackets.
    port: int
    headers: Headers  # Without Host and Accept-Encoding, which are the transport's.
    # A transport that dials awaits `resolve(host, port)` for every request, and connects only to
    # an address in the answer. Behind a proxy it still asks, and the answer may be empty.
    resolve: Resolve
    # The most decoded bytes allowed for a body that begins with the given bytes (PDFs get more).
    limit: Callable[[bytes], int]
    # Whether a body of this Content-Type and with this start is no document, such as a video. A
    # transport may then stop reading, and return what it has as not complete.
    is_unreadable: Callable[[str | None, bytes], bool] = lambda content_type, start: False
    proxy: str | None = None
    method: str = "GET"


class HttpResponse(Struct, frozen=True, kw_only=True):
    status: int
    headers: Headers
    body: bytes  # With its content encoding undone.
    complete: bool = True  # False where the body broke off.


class HttpTransport(Protocol):
    async def send(self, request: HttpRequest) -> HttpResponse:
        """Do one exchange, with no redirect, cookie or retry. Raise FetchError on failure.

        The core cancels the call when its time is up.
        """

    async def aclose(self) -> None: ...
