"""Text that is never in a page all at once: closed panels, a table's pages, recycled rows.

Each part is read by itself and set into an earlier reading, between the marks that
`scripts/marks.js` left for it. Nothing else that a click or a scroll causes reaches the result.
"""

import re
from contextlib import suppress

import anyio
from msgspec import structs

from adaptive_fetch.transport import BrowserResponse, FetchError
from adaptive_fetch_transports.chrome.settling import Settler
from adaptive_fetch_transports.chrome.traffic import Traffic

MOST_PANELS = 100
MOST_PAGES = 200
MOST_REQUESTED_PAGES = 20  # Those that a server has to send.
ANSWER_SECONDS = 1.0
UNOPENED = "The page has more closed tabs or sections than were opened."
PAGED = "The page splits a table into pages, and not all of its rows were read."
RECYCLED = "The page shows only a part of its list at a time, and the rest was not read."

_PARTS = "globalThis[Symbol.for('parts')]"  # Where the reader leaves them, by name.
_PANEL = re.compile(r"<!--(panel\d{1,3})-->")
_PAGER = re.compile(r"<!--(pager\d{1,3})-->")
_ROWS = "rows0"


def has_closed_parts(html: str) -> bool:
    return any(mark.search(html) for mark in (_PANEL, _PAGER))


def has_recycled_rows(html: str) -> bool:
    return f"<!--{_ROWS}-->" in html


async def with_closed_parts(
    response: BrowserResponse, page: Settler, traffic: Traffic, seconds: float
) -> BrowserResponse:
    until = min(anyio.current_time() + seconds, page.until)
    # A table's pages come first, since opening a tab may take the table away.
    html = response.html
    for name in _PAGER.findall(html)[:MOST_PANELS]:
        html = await _with_pages(html, name, page, traffic, until)
    html, missing = await _with_panels(html, page, traffic, until)
    opened = structs.replace(response, html=html, missing=missing, closed_panels=False)
    return with_note_on_pages(opened)


def with_note_on_pages(response: BrowserResponse) -> BrowserResponse:
    """A pager's mark goes only once all of its pages are read."""
    if PAGED in response.missing or not _PAGER.search(response.html):
        return response
    return structs.replace(response, missing=(*response.missing, PAGED))


async def _with_pages(html: str, name: str, page: Settler, traffic: Traffic, until: float) -> str:
    pages: list[str] = []
    requested, is_whole = 0, False
    with suppress(FetchError):
        while len(pages) < MOST_PAGES and requested < MOST_REQUESTED_PAGES:
            activity = traffic.activity
            is_turned = await _ask(page, name, "open()")
            rows = await _once_answered(page, name, until, ANSWER_SECONDS) if is_turned else ""
            if not rows:
                answer = await _ask(page, name, "isWhole()")
                has_left = answer is None and not (pages or page.hung)  # As by any link.
                is_whole = has_left or (rows == "" and answer is True)
                break
            pages.append(rows)
            requested += traffic.activity != activity
    mark = f"<!--{name}-->"
    return html.replace(mark, "".join(pages) + ("" if is_whole else mark), 1)


async def _with_panels(
    unopened: str, page: Settler, traffic: Traffic, until: float
) -> tuple[str, tuple[str, ...]]:
    html, names = unopened, _PANEL.findall(unopened)
    read, patience = 0, ANSWER_SECONDS if traffic.has_socket else 0.0
    with suppress(FetchError):  # A click that breaks the page costs only the panels after it.
        for name in names[:MOST_PANELS]:
            is_open = await _ask(page, name, "open()")
            if not is_open or (panel := await _once_answered(page, name, until, patience)) is None:
                break
            patience = patience if panel else 0.0
            html, read = _filled(html, name, panel), read + 1
    # Controls that brought no text were no panels after all.
    return html, (UNOPENED,) if read < len(names) and html != unopened else ()


async def with_rows(html: str, page: Settler, until: float) -> tuple[str, str | None]:
    """The page with all the rows of its list that the time allows, and what is missing."""
    screens: list[str] = []
    while moved := await _ask(page, _ROWS, "open(false)" if screens else "open(true)"):
        if (screen := await _once_settled(page, _ROWS, until)) is None:
            break
        screens.append(screen)
    is_whole = moved is False and await _ask(page, _ROWS, "isWhole()")
    is_whole = is_whole and not _PAGER.search(html)  # These were only its first page's.
    return _filled(html, _ROWS, "".join(screens)), None if is_whole else RECYCLED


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
