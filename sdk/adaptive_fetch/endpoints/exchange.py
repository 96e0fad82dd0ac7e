"""What an endpoint asks for, and what it gets back."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from adaptive_fetch.extraction.page import Page

_T = TypeVar("_T")

# The bound on paging: this many requests for one list of replies.
MOST_PAGES = 10
MOST_PLAYLIST_ENTRIES = 200


class Unavailable(Exception):
    """The API failed, has nothing, or answered in another shape. The message is our own clause."""

    def __init__(self, detail: str, answer: "Answer | None" = None) -> None:
        super().__init__(detail)
        self.answer = answer
        self.status = answer.status if answer else None
        if answer:  # An endpoint may catch this and ask elsewhere; the trace must still tell.
            answer.flaw = detail


class Withheld(Exception):
    """The author asks that logged-out readers not be shown this, so no other step reads it."""


class Limit(NamedTuple):
    requests: int
    seconds: float


class Api(Struct, frozen=True, kw_only=True):
    """An API's published limits. They count for each host, unless hosts share a `pool`."""

    limits: Sequence[Limit] = ()
    limits_with_contact: Sequence[Limit] | None = None
    at_once: int = 0  # Requests in flight; 0 for no bound.
    pool: str | None = None
    # The seconds to stay away, where an answer says so otherwise than by the usual headers.
    pause: "Callable[[Answer], float | None] | None" = None


class Request(Struct, frozen=True):
    """A GET. Any status but 2xx is raised at the `yield`, as Unavailable."""

    url: str
    api: Api = Api()
    headers: Mapping[str, str] = {}
    # The answer is a page or a PDF that stands for this URL: extract it and judge it.
    page_url: str | None = None
    signed: bool = False  # The query holds signatures and the caller's address; show none of it.


class Inspect(Struct, frozen=True):
    """Asks for yt-dlp's description of a media page."""

    url: str


class Answer(Struct, kw_only=True):
    url: str  # After redirects.
    status: int = 200
    headers: Mapping[str, str] = {}  # Lower-case names.
    body: bytes
    page: Page = Page()  # For a request with `page_url`; `partial` unless it was judged whole.
    flaw: str = ""  # Why the endpoint had no use for it.

    @property
    def text(self) -> str:
        return self.body.decode("utf-8-sig", "replace")

    def json(self, shape: type[_T]) -> _T:
        """The body as `shape`. A key whose value is null counts as absent."""
        from adaptive_fetch.endpoints.decoding import decode_json

        try:
            data = decode_json(self.text)
        except ValueError:
            raise Unavailable("the answer is not JSON", self) from None
        if data is None:
            raise Unavailable("the API has nothing", self)
        return typed(data, shape, self)


Asking: TypeAlias = Generator[Request | Inspect, Answer, _T]


def typed(data: Any, shape: type[_T], answer: Answer | None = None) -> _T:
    try:
        return msgspec.convert(data, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError, RecursionError):
        raise Unavailable("the answer has an unexpected shape", answer) from None


def get_json(
    url: str, shape: type[_T], api: Api | None = None, headers: Mapping[str, str] | None = None
) -> Asking[_T]:
    """Use as `reply = yield from get_json(url, Reply)`, with any type that msgspec converts to."""
    answer = yield Request(url, api or Api(), headers or {})
    return answer.json(shape)
