"""The seam for a browser: a transport does one render, and the core decides what it is worth."""

from collections.abc import Awaitable, Callable
from typing import Literal, Protocol

from msgspec import Struct

from adaptive_fetch.transport.http import Headers, Resolve

# In `missing`, it says that the server hung up and not that the time ran out.
CUT_OFF = "The response ended before its body did."


class LoadedJson(Struct, frozen=True, kw_only=True):
    """A successful JSON answer to a request that the page itself made."""

    url: str
    body: str


class BrowserResponse(Struct, frozen=True, kw_only=True):
    """What a tab shows at one moment."""

    url: str
    html: str = ""  # The document as it stands, without text that no reader could see.
    # The same without text that is covered or folded away, if any. It is read in case of a wall.
    uncovered: str | None = None
    file: bytes | None = None  # In place of `html`, the body of a PDF or another non-HTML answer.
    status: int = 200
    headers: Headers = ()  # The document's, without cookies.
    json: tuple[LoadedJson, ...] = ()
    # A sentence for each reason to know that content is missing, such as a feed without end.
    missing: tuple[str, ...] = ()
    # A timer, request or socket is still alive, so the page may yet change by itself.
    busy: bool = False
    # It has tabs, accordions or pages of a table whose text comes only on a click.
    closed_panels: bool = False


class Wait(Struct, frozen=True):
    """Keep the tab open until it changes, for at most `seconds`."""

    seconds: float
    # Set where a person is to act: bring the tab to the front, then call this. Their time does
    # not count against the request's `timeout`.
    prompt: Callable[[], None] | None = None
    opens_panels: bool = False  # Use the time to open the page's `closed_panels`.


async def _accept(response: BrowserResponse) -> Wait | None:
    return None


class BrowserRequest(Struct, frozen=True, kw_only=True):
    url: str  # Normalised ASCII, with its fragment.
    # Awaited for everything that the page loads. An isolated render connects only to an address
    # in the answer, which is empty for a name that only a proxy or the user's Chrome may know.
    resolve: Resolve
    # "isolated" is a fresh context; "user" is a new tab among the user's own.
    session: Literal["isolated", "user"] = "isolated"
    proxy_for: Callable[[str], str | None] = lambda url: None  # The caller's proxy for a URL.
    headers: Headers = ()  # The caller's, for the origin of `url` and no other.
    user_agent: str | None = None  # None leaves the browser's own.
    limit: Callable[[bytes], int] = lambda start: 5 * 2**20  # As in HttpRequest.
    timeout: float = 30.0  # Return the best reading by then; the core cancels a little later.
    # Show it the page each time that it has settled. None says that this reading will do. After
    # a Wait, show it the changed page, or return the last reading if nothing changed. A transport
    # that never calls it works too, but waits for no late content, bot check or person.
    review: Callable[[BrowserResponse], Awaitable[Wait | None]] = _accept


class BrowserTransport(Protocol):
    async def render(self, request: BrowserRequest) -> BrowserResponse:
        """Load one URL in a new tab, read it and close the tab. Raise FetchError on failure."""

    async def aclose(self) -> None: ...
