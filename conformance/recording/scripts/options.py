"""Each option does what it says, and a wrong one raises."""

from .. import pages as p
from ..script import (
    AUTO,
    NO_ISOLATED,
    NO_USER,
    NOTHING,
    ORIGIN,
    URL,
    Page,
    Script,
    asked,
    data,
    has,
    lacks,
    never,
    only,
)

_HOURS = '<aside id="hours"><p>Open on Saturdays from ten until the tide turns.</p></aside>'
_ONLY_HOURS = {"ok": True, "content": has("Open on Saturdays", lacks=[p.FIRST])}
_ITEM = "https://news.ycombinator.com/item?id=4100"
_POST = {"id": 4100, "type": "story", "title": p.TITLE, "author": "miller", "children": []}
_ALGOLIA = "https://hn.algolia.com/api/v1/items/4100"


def wrong(id: str, about: str, word: str, **options: object) -> Script:
    return Script(f"option-{id}", about, p.NOTE, {}, NOTHING, options=options, rejects=[word])


# fmt: off
SCRIPTS = [
    Script("option-identity-auto", "By default the headers are a browser's.", p.NOTE, {"ok": True},
           [asked(URL, headers={"user-agent": has("Mozilla/5.0"), "accept": has("text/html"),
                                "accept-language": {"min": 2}})]),
    Script("option-identity-minimal", "`minimal` sends no browser's signals.", p.NOTE, {"ok": True},
           [asked(URL, headers={"user-agent": lacks("Mozilla", "Chrome"), "sec-fetch-dest": "",
                                "sec-ch-ua": ""})], options={"identity": "minimal"}),
    Script("option-identity-chrome", "`chrome` sends Chrome's headers, and asks for no Markdown.",
           p.NOTE, {"ok": True},
           [asked(URL, headers={"user-agent": has("Chrome/"), "sec-fetch-mode": "navigate",
                                "accept": has("text/html", lacks=["markdown"])})],
           options={"identity": "chrome"}),
    Script("option-selector", "A selector applies to HTTP, and HTML is asked for.",
           p.article(1, before=_HOURS), _ONLY_HOURS,
           [asked(URL, headers={"accept": lacks("markdown")})], options={"selector": "#hours"}),
    Script("option-selector-in-chrome", "A selector applies to Chrome alike.", p.SHELL, _ONLY_HOURS,
           options={"browser": "required", "selector": "#hours"},
           isolated=p.app(_HOURS + p.prose(1))),
    Script("option-selector-no-match", "A selector that matches nothing is an `error`.",
           p.article(1), {"verdict": "error"}, options={"selector": "#hours"}),
    Script("option-selector-skips-endpoints", "With a selector, no API is asked.",
           {_ITEM: p.article(1, before=_HOURS), _ALGOLIA: data(_POST)}, _ONLY_HOURS,
           [only("https://news.ycombinator.com")], url=_ITEM, options={"selector": "#hours"}),
    Script("option-metadata-only", "`metadataOnly` gives the description and not the text.",
           p.article(head=p.DESCRIBED),
           {"ok": True, "source": "metadata", "title": p.TITLE, "content": lacks(p.THIRD),
            "metadata.description": p.DESCRIPTION}, options={"metadataOnly": True}),
    Script("option-format-text", "The format `text` has no Markdown marks.",
           p.article(end='<h2>Visits</h2><p>The <a href="/map">map</a> shows <b>every</b> path '
                     "that stays dry at high water, and where to leave a bicycle.</p>"),
           {"content": has("The map shows every path", lacks=["# ", "](", "**"])},
           options={"format": "text"}),
    Script("option-whole-page", "`wholePage` keeps the menu and the footer.",
           p.article(1, before=p.MENU).replace("</body>", f"{p.FOOTER}</body>"),
           {"content": has("Front page", p.FIRST, "Terms of use")}, options={"wholePage": True}),
    Script("option-max-bytes-fits", "A body of exactly `maxBytes` is read.", p.NOTE, {"ok": True},
           options={"maxBytes": len(p.NOTE)}),
    Script("option-timeout", "A server that never answers is an `error` after `timeoutMs`.",
           Page(fault="stall"), {"verdict": "error"}, options={"timeoutMs": 300}),
    Script("option-deadline", "`deadline` ends the whole ladder.", Page(fault="stall"),
           {"verdict": "error"}, options={"timeoutMs": 60_000, "deadline": 0.3}),
    Script("option-session-fresh", "The session `fresh` means no Chrome.", p.SHELL,
           {"verdict": "browser_required", "chromeUsed": False}, [NO_ISOLATED, NO_USER],
           options=AUTO | {"browserSession": "fresh"}, isolated={URL: p.DECOY}),
    Script("option-contact", "`contact` goes into the User-Agent for a public API.",
           {_ITEM: p.NOTE, _ALGOLIA: data(_POST)}, {},
           [asked(f"{_ALGOLIA}*", headers={"user-agent": has("ops@example.org")})], url=_ITEM,
           options={"contact": "ops@example.org"}),
    Script("option-respect-robots", "`respectRobots` leaves a disallowed page alone.",
           {URL: p.DECOY,
            f"{ORIGIN}/robots.txt": Page("User-agent: *\nDisallow: /tide", type="text/plain")},
           {"ok": False}, [never(URL)], options={"respectRobots": True}),
    wrong("wrong-browser", "An unknown browser mode raises.", "browser", browser="sometimes"),
    wrong("wrong-identity", "An unknown identity raises.", "identity", identity="nobody"),
    wrong("contradiction", "Options that contradict each other raise.", "browser",
          browserSession="user"),
]
# fmt: on
