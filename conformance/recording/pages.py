"""The pages that several cases serve. Their places and people are fiction."""

import json

from .script import ORIGIN, URL, Page, Site, has

TITLE = "The tide mill turns again"
PARAGRAPHS = (
    "The tide mill at Harrow Creek ground its first flour in sixty years on Tuesday, after "
    "volunteers spent four winters rebuilding the wheel. The pond behind the sea wall fills on "
    "each rising tide, and a pair of oak gates swings shut as soon as the water starts to fall, "
    "holding back enough to work for about three hours.",
    "Most of the old machinery had survived under the floor, where the mud kept the air away from "
    "it. The great spur wheel needed only new teeth, which were cut from apple wood because it "
    "wears smooth against iron. The millstones came from a quarry in France and have been dressed "
    "again by hand, one furrow at a time.",
    "The working day follows the moon, so it begins fifty minutes later than the day before. In "
    "some weeks the miller starts at four in the morning, and in others not until the evening. A "
    "table of tides hangs by the door, with the hours of milling marked in pencil for the bakers "
    "who come to collect their sacks.",
    "Silt is the main worry for the years ahead. The pond has lost a third of its depth since it "
    "was last surveyed, and dredging it would disturb the wading birds that feed there in the "
    "autumn. For now the trust opens a second sluice at spring tides, in the hope that the current "
    "will scour a channel by itself.",
    "The first batch went to the village school, where the children baked it into forty small "
    "loaves. From next month the mill will open to visitors on Saturdays, and the trust expects "
    "that sales of flour will pay for the upkeep of the roof, the gates and the long stone "
    "causeway that leads out across the marsh.",
)
FIRST, THIRD, LAST = "ground its first flour", "marked in pencil", "across the marsh"
STORY = has(FIRST, THIRD)
WHOLE_STORY = has(FIRST, LAST)
DESCRIPTION = "A mill driven by the sea is back at work."
DESCRIBED = f'<meta name="description" content="{DESCRIPTION}">'
MENU = '<nav><a href="/">Front page</a> <a href="/sport">Sport</a> <a href="/sky">Weather</a></nav>'
FOOTER = '<footer><a href="/terms">Terms of use</a> Printed on the quay.</footer>'


def document(title: str, body: str, head: str = "") -> str:
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    )


def prose(count: int = 3) -> str:
    return "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS[:count])


def article(count: int = 3, *, head: str = "", before: str = "", end: str = "") -> str:
    return document(TITLE, f"{before}<article><h1>{TITLE}</h1>{prose(count)}{end}</article>", head)


# Long and well described, so that even a reader that judges by length alone is sure of it.
ARTICLE = article(
    5,
    head=f'{DESCRIBED}<link rel="canonical" href="{URL}">'
    f'<meta property="og:title" content="{TITLE}">',
)
SHORT = article()
NOTE = document("Ferry status", "<h1>Ferry status</h1><p>All crossings are running on time.</p>")
# For where no reader should arrive.
OFF_LIMITS = "the harbour master's ledger"
DECOY = document("Ledger", f"<h1>Ledger</h1><p>This is {OFF_LIMITS}, for the office alone.</p>")


def shell(head: str = "") -> str:
    body = (
        '<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript>'
    )
    return document("Creek News", f'{body}<script src="/app.js"></script>', head)


def app(html: str) -> Site:
    """The script that fills the shell."""
    code = f"document.title = {TITLE!r}; root.innerHTML = {json.dumps(html)};"
    return {f"{ORIGIN}/app.js": Page(code, type="text/javascript")}


SHELL = shell()
APP = app(f"<article><h1>{TITLE}</h1>{prose()}</article>")
LONG_APP = app(f"<article><h1>{TITLE}</h1>{prose(5)}</article>")

FORBIDDEN = Page(document("403 Forbidden", "<h1>Forbidden</h1><p>Access is denied.</p>"), 403)
NOT_FOUND = Page(document("404 Not Found", "<h1>Not Found</h1><p>There is no such page.</p>"), 404)
LOGIN = document(
    "Sign in",
    '<h1>Sign in to continue</h1><form method="post"><input name="email" type="email">'
    '<input name="password" type="password"><button>Sign in</button></form>',
)
TEASER = document(
    TITLE,
    f'{MENU}<article><h1>{TITLE}</h1>{prose(1)}<div class="paywall"><h2>Subscribe to continue '
    'reading</h2><p>This article is for subscribers only.</p><a href="/join">Subscribe now</a>'
    "</div></article>",
)
INTERSTITIAL = document(
    "Just a moment...",
    "<h1>news.example.com</h1><p>Verifying you are human. This may take a few seconds.</p>"
    '<noscript><span id="challenge-error-text">Enable JavaScript and cookies to continue</span>'
    "</noscript><script>window._cf_chl_opt={cType:'managed'}</script>"
    '<script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>',
)
CHALLENGE = Page(INTERSTITIAL, 403, {"Server": "cloudflare", "cf-mitigated": "challenge"})

READER = "https://r.jina.ai"
ARCHIVE = "https://web.archive.org"


def reader_copy(count: int = 3, url: str = URL) -> Site:
    text = "\n\n".join(PARAGRAPHS[:count])
    body = f"Title: {TITLE}\n\nURL Source: {url}\n\nMarkdown Content:\n{text}\n"
    return {f"{READER}/{url}": Page(body, type="text/plain; charset=utf-8")}


def archive_copy(html: str = SHORT) -> Site:
    """Both ways to look a capture up, and the capture."""
    stamp = "20260314093000"
    index = [["timestamp", "original", "statuscode"], [stamp, URL, "200"]]
    closest = {"available": True, "status": "200", "url": f"{ARCHIVE}/web/{stamp}/{URL}"}
    available = {"archived_snapshots": {"closest": closest | {"timestamp": stamp}}}
    return {
        f"{ARCHIVE}/cdx/search/cdx": Page(json.dumps(index), type="application/json"),
        "https://archive.org/wayback/available": Page(
            json.dumps(available), type="application/json"
        ),
        f"{ARCHIVE}/web/{stamp}id_/{URL}": Page(
            html, headers={"Memento-Datetime": "Sat, 14 Mar 2026 09:30:00 GMT"}
        ),
    }


def feed(*items: tuple[str, str, str]) -> Page:
    """From the title, link and HTML of each item."""
    listed = "".join(
        f"<item><title>{title}</title><link>{link}</link>"
        f"<content:encoded><![CDATA[{html}]]></content:encoded></item>"
        for title, link, html in items
    )
    return Page(
        '<?xml version="1.0"?><rss version="2.0" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        f"<channel><title>Creek News</title><link>{ORIGIN}/</link>{listed}</channel></rss>",
        type="application/rss+xml",
    )


FEED_URL = f"{ORIGIN}/feed.xml"
FEED_LINK = f'<link rel="alternate" type="application/rss+xml" href="{FEED_URL}">'
OEMBED_LINK = f'<link rel="alternate" type="application/json+oembed" href="{ORIGIN}/oembed">'
FULL_HEAD = (
    f'{DESCRIBED}<link rel="canonical" href="{URL}">{FEED_LINK}{OEMBED_LINK}'
    '<meta property="og:type" content="article"><script type="application/ld+json">'
    '{"@type":"NewsArticle","articleSection":"Heritage"}</script>'
)


def pdf(lines: list[str]) -> bytes:
    """One page. Without lines it holds only a picture, as a scan does."""
    shown = "".join(f"({line}) Tj T* " for line in lines)
    picture = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"
    stream = f"BT /F1 11 Tf 14 TL 72 720 Td {shown}ET" if lines else picture
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 5\n{table}{trailer}".encode()
