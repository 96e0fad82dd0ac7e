"""The right text, whatever its encoding or type."""

import textwrap

from .. import pages as p
from ..script import ORIGIN, URL, Page, Script, asked, data, has, lacks, never, redirect

_KOREAN = (
    "갯벌 끝에 있는 조수 방앗간이 육십 년 만에 다시 돌기 시작했다. 밀물 때 저수지에 가둔 "
    "바닷물이 썰물 때 빠져나가면서 물레바퀴를 돌린다. 마을 사람들은 네 해 겨울에 걸쳐 바퀴와 "
    "수문을 고쳤고, 처음 빻은 밀가루는 학교에 보냈다."
)
_IN_KOREAN = {"ok": True, "title": "조수 방앗간", "content": has("물레바퀴를 돌린다")}


def _korean(head: str = "") -> bytes:
    body = f"<article><h1>조수 방앗간</h1><p>{_KOREAN}</p></article>"
    return p.document("조수 방앗간", body, head).encode("euc-kr")


_STRUCTURE = (
    '<h2>Yields</h2><p>The <a href="reports/2026">yearly report</a> has every figure for the '
    "season, and these two rules matter most to a new miller.</p>"
    "<ul><li>Open the sluice slowly</li><li>Never run the stones dry</li></ul>"
    "<table><tr><th>Tide</th><th>Sacks</th></tr><tr><td>Spring</td><td>12</td></tr></table>"
    "<pre><code>hours = depth / fall</code></pre>"
)
_PDF = p.pdf(textwrap.wrap(" ".join(p.PARAGRAPHS[:3]), 90))
_MOVED = f"{ORIGIN}/2026/tide-mill"

# fmt: off
SCRIPTS = [
    Script("content-main", "The menu and the footer are left out.",
           p.article(5, before=p.MENU).replace("</body>", f"{p.FOOTER}</body>"),
           {"content": has(p.FIRST, p.LAST, lacks=["Front page", "Terms of use"])}),
    Script("content-markdown", "Headings, lists, tables, code and absolute links are Markdown.",
           p.article(end=_STRUCTURE),
           {"content": has("# Yields", f"[yearly report]({ORIGIN}/reports/2026)",
                           "hours = depth / fall")
                       | {"matches": r"(?ms)^[-*+] +Open the sluice.*Spring *\| *12"}}),
    Script("content-metadata", "`metadata` holds what the page says of itself.",
           p.article(1, head=p.FULL_HEAD),
           {"metadata.canonicalUrl": URL, "metadata.description": p.DESCRIPTION,
            "metadata.feedUrls.0": p.FEED_URL, "metadata.oEmbedUrls.0": f"{ORIGIN}/oembed",
            "metadata.openGraph.type": "article", "metadata.jsonLd.0.articleSection": "Heritage"},
           options={"publicEndpoints": False}),
    Script("content-trace", "An attempt has its status, and a query that is no secret.", p.NOTE,
           {"attempts": has("author=trust&page=2", '"status": 200')},
           url=f"{URL}?author=trust&page=2"),
    Script("content-hidden", "Text that no reader can see is left out, as are scripts.",
           p.article(end=f'<p hidden>See {p.OFF_LIMITS}.</p><script>var counter = 1</script>'),
           {"content": has(p.THIRD, lacks=[p.OFF_LIMITS, "var counter"])}),
    Script("content-control-bytes", "Control characters do not reach the result.",
           p.SHORT.replace("tide mill turns", "tide\x1b mill\x07 turns"),
           {"ok": True, "title": lacks("\x1b", "\x07"), "content": lacks("\x1b", "\x07")}),
    Script("content-euc-kr-header", "EUC-KR named in the header is decoded.",
           Page(_korean(), type="text/html; charset=euc-kr"), _IN_KOREAN),
    Script("content-euc-kr-meta", "EUC-KR named only in the page is decoded.",
           Page(_korean('<meta charset="euc-kr">'), type="text/html"), _IN_KOREAN),
    Script("content-links-a-feed", "An article that links a feed is the article; no feed is read.",
           {URL: p.article(head=p.FEED_LINK),
            p.FEED_URL: p.feed(("Ledger", f"{ORIGIN}/ledger",
                                f"<p>From {p.OFF_LIMITS}: two boats came in.</p>" * 60))},
           {"source": "fetch", "content": has(p.FIRST, lacks=[p.OFF_LIMITS, "<rss"])},
           [never(p.FEED_URL)]),
    Script("content-feed", "A feed's own URL gives a readable list, not XML.",
           p.feed((p.TITLE, URL, p.prose(1)), ("Ferry status", f"{ORIGIN}/ferry", "On time.")),
           {"ok": True, "content": has(p.TITLE, "Ferry status", lacks=["<item>", "CDATA"])},
           url=p.FEED_URL),
    Script("content-plain-text", "Plain text is read as it is.",
           Page("\n\n".join(p.PARAGRAPHS[:3]), type="text/plain"),
           {"ok": True, "content": p.STORY}),
    Script("content-json", "JSON keeps its values.", data({"mill": "Harrow Creek", "sacks": 412}),
           {"ok": True, "content": has("Harrow Creek", "412")}),
    Script("content-pdf", "A PDF gives its text.", Page(_PDF, type="application/pdf"),
           {"ok": True, "content": has(p.FIRST, "apple wood", lacks=["%PDF"])}, needs=["pdf"]),
    Script("content-pdf-as-download", "A PDF is known by its bytes.",
           Page(_PDF, type="application/octet-stream"), {"ok": True, "content": has(p.FIRST)},
           needs=["pdf"]),
    Script("content-pdf-scanned", "A PDF without text is `unsupported`.",
           Page(p.pdf([]), type="application/pdf"), {"verdict": "unsupported"}, needs=["pdf"]),
    Script("content-meta-refresh", "A meta refresh is followed, and links belong to its target.",
           {URL: p.document("", "", '<meta http-equiv="refresh" content="0; url=/2026/tide-mill">'),
            _MOVED: p.article(end='<p>A <a href="map">map of the creek</a> shows the way there '
                              "from the station, which is a walk of half an hour.</p>")},
           {"ok": True, "finalUrl": _MOVED, "content": has(p.FIRST, f"{ORIGIN}/2026/map")}),
    Script("content-cookie-on-redirect", "A cookie that a redirect sets is sent to its target.",
           {URL: redirect("/2026/tide-mill", Set_Cookie="edition=coast; Path=/"), _MOVED: p.NOTE},
           {"ok": True}, [asked(_MOVED, headers={"cookie": has("edition=coast")})]),
    Script("content-url-as-typed", "Spaces, capitals and a fragment are read as in an address bar.",
           {URL: p.NOTE}, {"ok": True}, [asked(URL)],
           url="  HTTPS://News.Example.com/tide-mill#gates "),
    Script("content-url-without-scheme", "A URL without a scheme gets https.", {URL: p.NOTE},
           {"ok": True, "finalUrl": URL}, url="news.example.com/tide-mill", needs=["names"]),
]
# fmt: on
