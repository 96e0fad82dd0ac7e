"""Text that is never in a page all at once: closed panels, and the rows of a recycling list.

Each part is read by itself and set into an earlier reading, between the marks that
`scripts/marks.js` left for it. Nothing else that a click or a scroll causes reaches the result.
"""

import re
from contextlib import suppress

import anyio
from msgspec import structs

from adaptive_fetch.transport import BrowserResponse, FetchError
from adaptive_fetch_transports.chrome.settling import Settler

MOST_PANELS = 100
ANSWER_SECONDS = 1.0
UNOPENED = "The page has more closed tabs or sections than were opened."
RECYCLED = "The page shows only a part of its list at a time, and the rest was not read."

_PARTS = "globalThis[Symbol.for('parts')]"  # Where the reader leaves them, by name.
_PANEL = re.compile(r"<!--(panel\d{1,3})-->")


def has_closed_panels(html: str) -> bool:
    return _PANEL.search(html) is not None


async def with_panels(
    response: BrowserResponse, page: Settler, seconds: float, *, over_a_socket: bool
) -> BrowserResponse:
    until = min(anyio.current_time() + seconds, page.until)
    html, names = response.html, _PANEL.findall(response.html)
    read, patience = 0, ANSWER_SECONDS if over_a_socket else 0.0
    with suppress(FetchError):  # A click that breaks the page costs only the panels after it.
        for name in names[:MOST_PANELS]:
            is_open = await _ask(page, name, "open()")
            if not is_open or (panel := await _once_answered(page, name, until, patience)) is None:
                break
            patience = patience if panel else 0.0
            html, read = _filled(html, name, panel), read + 1
    # Controls that brought no text were no panels after all.
    missing = (UNOPENED,) if read < len(names) and html != response.html else ()
    return structs.replace(response, html=html, missing=missing, closed_panels=False)


async def with_rows(html: str, page: Settler, until: float) -> tuple[str, str | None]:
    """The page with all the rows of its list that the time allows, and what is missing."""
    screens: list[str] = []
    while moved := await _ask(page, "rows", "open(false)" if screens else "open(true)"):
        if (screen := await _once_settled(page, "rows", until)) is None:
            break
        screens.append(screen)
    is_whole = moved is False and await _ask(page, "rows", "isWhole()")
    return _filled(html, "rows", "".join(screens)), None if is_whole else RECYCLED


async def _ask(page: Settler, name: str, call: str) -> object:
    return await page.evaluate(f"{_PARTS}?.{name}?.{call}", apart=True)


async def _once_settled(page: Settler, name: str, until: float) -> str | None:
    """A part's HTML. None where the time, the size limit or the page has come to an end."""
    await page.settle(until=until)
    is_in_time = not page.hung and anyio.current_time() < until
    html = await _ask(page, name, "read()") if is_in_time else None
    return html if isinstance(html, str) else None


async def _once_answered(page: Settler, name: str, until: float, patience: float) -> str | None:
    """A server may send a panel over a socket that is open already, where no request shows it."""
    end = anyio.current_time() + patience
    while (html := await _once_settled(page, name, until)) == "" and anyio.current_time() < end:
        await anyio.sleep(0.03)
    return html


def _filled(html: str, name: str, part: str) -> str:
    before, _, rest = html.partition(f"<!--{name}-->")
    _, found, after = rest.partition(f"<!--/{name}-->")
    return f"{before}{part}{after}" if found and part else html
