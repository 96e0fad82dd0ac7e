"""Opens the tabs and accordions whose text a script makes only then.

One that opens may close another, so each panel is read by itself and set into the earlier reading,
at the mark that `scripts/read.js` left for it. Nothing else that a click causes reaches the result.
"""

import re
from contextlib import suppress

import anyio
from msgspec import structs

from adaptive_fetch.transport import BrowserResponse, FetchError
from adaptive_fetch_transports.chrome.settling import Settler

MOST_PANELS = 100
UNOPENED = "The page has more closed tabs or sections than were opened."

_PANELS = "globalThis[Symbol.for('panels')]"  # Where the reader leaves them.
_MARK = re.compile(r"<!--panel (\d{1,3})-->")


def has_closed_panels(html: str) -> bool:
    return _MARK.search(html) is not None


async def with_panels(response: BrowserResponse, page: Settler, seconds: float) -> BrowserResponse:
    until = min(anyio.current_time() + seconds, page.until)
    numbers = _MARK.findall(response.html)
    panels: dict[str, str] = {}
    with suppress(FetchError):  # A click that breaks the page costs only the panels after it.
        for number in numbers[:MOST_PANELS]:
            panel = f"{_PANELS}?.[{int(number)}]"
            if not await page.evaluate(f"{panel}?.open()", apart=True):
                break
            await page.settle(until=until)
            if page.hung or anyio.current_time() >= until:
                break
            panels[number] = await page.evaluate(f"{panel}?.read()", apart=True) or ""
    # Controls that brought no text were no panels after all.
    is_unfinished = len(panels) < len(numbers) and any(panels.values())
    return structs.replace(
        response,
        html=_MARK.sub(lambda mark: panels.get(mark[1], ""), response.html),
        missing=(UNOPENED,) if is_unfinished else (),
        closed_panels=False,
    )
