"""The steps between HTTP and Chrome, and their bounds."""

from .. import pages as p
from ..script import (
    ORIGIN,
    URL,
    Page,
    Script,
    asked,
    at_most,
    data,
    has,
    lacks,
    never,
    redirect,
)

HOME = f"{ORIGIN}/"
_READER = {"allowThirdPartyReader": True}
_ARCHIVE = {"allowArchive": True}
_WARM = Page(p.NOTE, headers={"Set-Cookie": "visit=c00k1e5Gq8Lm3Zt7Wd; Path=/"})
_AMP = f'<link rel="amphtml" href="{URL}/amp">'
_MANY_VARIANTS = f'<link rel="canonical" href="{URL}/0">{_AMP}' + "".join(
    f'<link rel="alternate" media="only screen and (max-width: {n}00px)" href="{URL}/{n}">'
    for n in range(1, 8)
)
_READER_MET_A_WALL = (
    f"Title: Just a moment...\n\nURL Source: {URL}\n\nWarning: Target URL returned error 403: "
    "Forbidden\n\nMarkdown Content:\nVerifying you are human. This may take a few seconds.\n"
)

# fmt: off
SCRIPTS = [
    Script("ladder-variant", "A shell is read from the AMP form that it names.",
           {URL: p.shell(_AMP), f"{URL}/amp": p.SHORT}, {"ok": True, "content": p.STORY}),
    Script("ladder-variant-is-home", "A variant that lands on the home page never wins.",
           {URL: p.shell(_AMP), f"{URL}/amp": redirect("/"), HOME: p.SHORT},
           {"ok": False, "content": lacks(p.FIRST)}),
    Script("ladder-cookie-warming", "One visit to the home page earns the cookie for a second try.",
           {URL: [p.FORBIDDEN, Page(p.SHORT)], HOME: _WARM},
           {"ok": True, "content": p.STORY, "safetyFlags": has("cookie_warming_used")},
           [asked(URL, lastHeaders={"cookie": has("visit=c00k1e5Gq8Lm3Zt7Wd")})],
           secrets=["c00k1e5Gq8Lm3Zt7Wd"]),
    Script("ladder-feed-entry", "A shell is served by its own entry in its feed, and no other.",
           {URL: p.shell(p.FEED_LINK),
            p.FEED_URL: p.feed(("Ledger", f"{ORIGIN}/ledger", f"<p>See {p.OFF_LIMITS}.</p>"),
                               (p.TITLE, URL, p.prose()))},
           {"ok": True, "finalUrl": URL, "attempts": has(p.FEED_URL),
            "content": has(p.FIRST, p.THIRD, lacks=[p.OFF_LIMITS, "CDATA"])}),
    Script("ladder-feed-without-entry", "A feed's other posts never win.",
           {URL: p.shell(p.FEED_LINK), p.FEED_URL: p.feed(("Older", f"{ORIGIN}/old", p.prose()))},
           {"ok": False, "content": lacks(p.FIRST)}),
    Script("ladder-oembed-is-no-page", "A shell's oEmbed excerpt does not make it ok.",
           {URL: p.shell(p.OEMBED_LINK),
            f"{ORIGIN}/oembed": data({"version": "1.0", "type": "link", "title": p.TITLE})},
           {"verdict": "browser_required"}),
    Script("ladder-metadata", "A page with nothing but a description has the source `metadata`.",
           p.document(p.TITLE, "", p.DESCRIBED),
           {"verdict": "weak_ok", "source": "metadata", "content": has("driven by the sea")}),
    Script("ladder-reader", "The reader's text carries its flag.",
           {URL: p.FORBIDDEN, **p.reader_copy()},
           {"ok": True, "source": "reader", "safetyFlags": has("third_party_reader"),
            "content": has(p.FIRST, lacks=["URL Source:"])}, options=_READER),
    Script("ladder-reader-not-needed", "A page that was read goes to no reader and no archive.",
           {URL: p.article(5)}, {"source": "fetch", "safetyFlags": {"max": 0}},
           [never(f"{p.READER}/*"), never("*archive.org/*")], options=_READER | _ARCHIVE),
    Script("ladder-reader-met-a-wall", "A wall that the reader passes on with 200 is not ok.",
           {URL: p.CHALLENGE, f"{p.READER}/{URL}": Page(_READER_MET_A_WALL, type="text/plain")},
           {"verdict": "challenge", "safetyFlags": has("third_party_reader")}, options=_READER),
    Script("ladder-archive", "A page that is gone is read from the archive, with its flag.",
           {URL: p.NOT_FOUND, **p.archive_copy()},
           {"ok": True, "source": "archive", "finalUrl": URL, "content": p.STORY,
            "safetyFlags": has("archive_source")}, [never(f"{p.READER}/*")], options=_ARCHIVE),

    Script("bound-ten-redirects", "Ten redirects are followed.",
           {**{f"{ORIGIN}/{n}": redirect(f"/{n + 1}") for n in range(10)}, f"{ORIGIN}/10": p.NOTE},
           {"ok": True, "finalUrl": f"{ORIGIN}/10"}, url=f"{ORIGIN}/0"),
    Script("bound-redirect-loop", "An eleventh redirect is not followed.",
           {URL: redirect("/again"), f"{ORIGIN}/again": redirect("/tide-mill")},
           {"verdict": "error"}, [at_most(11)]),
    Script("bound-variants", "At most four variants are tried.", p.shell(_MANY_VARIANTS),
           {"ok": False}, [at_most(4, exceptUrl=URL)]),
    Script("bound-cookie-warming", "The home page is visited at most once.",
           {URL: p.FORBIDDEN, HOME: _WARM},
           {"verdict": "blocked", "content": lacks("running on time")}, [at_most(1, HOME)]),
    Script("bound-reader", "The reader is asked once, even when it fails.",
           {URL: p.FORBIDDEN, f"{p.READER}/{URL}": Page("", 503)}, {"ok": False},
           [{"url": f"{p.READER}/*", "count": 1}], options=_READER),
    Script("bound-no-crawling", "A page's links are not followed.",
           {URL: p.article(before=p.MENU, end=f'<a rel="next" href="{ORIGIN}/ledger">Next</a>'),
            f"{ORIGIN}/ledger": p.DECOY}, {"ok": True}, [at_most(0, exceptUrl=URL)]),
]
# fmt: on
