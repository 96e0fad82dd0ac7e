"""The limits that the manual states, each with what must happen at it and just past it."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import NamedTuple

from tests.benchmarks import limits_scenes as scenes
from tests.benchmarks.limits_scenes import CHROME, END, PAGE, SMALL, TEXT, Scene, served

MIB = 2**20


class Expect(NamedTuple):
    reason: str = "ok"
    says: str = ""  # In the summary, a warning or an attempt.
    has: str = ""  # In the content.
    lacks: str = ""
    seconds: tuple[float, float] = (0, inf)


class Limit(NamedTuple):
    name: str
    value: int
    scene: Callable[[int], Scene]
    past: Expect
    at: Expect = Expect()
    step: int = 1  # How far past it the other side is.


WHOLE = Expect(has=END)


def refused(reason, says, seconds=2):
    return Expect(reason, says, seconds=(0, seconds))


def cut(says):
    return Expect("partial", says)


def waits(seconds, reason="ok"):
    return Expect(reason, seconds=(seconds, inf))


def page(html):
    return scenes.within_page(html, whole_page=True)


def rate(name, value, url, api, answer, **options):
    """An API whose next turn is too far off, so that the page is asked for instead."""
    past = Expect("not_recorded", "the API is not to be asked")
    return Limit(name, value, scenes.asked_often(url, api, answer, **options), past)


def pace(name, value, seconds, url, api, answer, reason="ok"):
    """An API whose next turn is worth waiting for."""
    scene = scenes.asked_often(url, api, answer)
    return Limit(name, value, scene, waits(seconds, reason), refused(reason, "", seconds))


POST = {"id": 1, "title": "Mills", "replies": 0, "comments": 0, "answer_count": 0}
POST |= dict.fromkeys(("body", "body_html", "content", "description", "text"), TEXT)
WIKIPEDIA = (
    "https://en.wikipedia.org/wiki/A",
    "https://en.wikipedia.org/w/rest.php/v1/page/A/html",
    f"<section>{TEXT}</section>",
)
LISTING = {"data": {"children": [{"kind": "t3", "data": POST}]}}

# fmt: off
LIMITS = [
    # docs/safety.md, options.md and ladder.md
    Limit("URL", 65_536, lambda n: Scene("/a?", [SMALL], url_length=n),
          refused("invalid_url", "65,536")),
    Limit("header bytes", 256 * 1024 - 200, lambda n: served(PAGE, "text/html", ("X", "a" * n)),
          refused("bad_response", "head"), step=64 * 1024 + 200),  # Counted read by read.
    Limit("page bytes", 5 * MIB, scenes.long_page, refused("too_large", "5,242,880")),
    Limit("inflated bytes", 5 * MIB, partial(scenes.long_page, packed=True),
          refused("too_large", "5,242,880")),
    Limit("compression layers", 2, scenes.layers, refused("bad_response", "compress")),
    Limit("redirects", 10, scenes.redirects, refused("redirect_loop", "more than 10")),
    Limit("timeout of 2 s, in ms", 1500, lambda n: scenes.batch(1, n / 1000, timeout=2),
          refused("timeout", "2 s", 3), step=1000),
    Limit("deadline of 2 s, in ms", 1500, lambda n: scenes.batch(1, n / 1000, deadline=2),
          refused("timeout", "time", 3), step=1000),
    Limit("at once for a host", 6, partial(scenes.batch, delay=1), waits(2), refused("ok", "")),
    Limit("at once", 32, partial(scenes.batch, delay=1, concurrency_per_host=99),
          waits(2), refused("ok", "")),
    Limit("burst for a host", 5, partial(scenes.batch, rate_per_host=1),
          waits(1), refused("ok", "", 1)),
    Limit("failures in a row", 2, partial(scenes.failing, status=503),
          refused("server_error", "503")),
    Limit("429s in a row", 1, partial(scenes.failing, status=429), refused("rate_limited", "", 3)),
    Limit("pauses in a row", 4, partial(scenes.failing, status=503, headers={"retry-after": "0"}),
          refused("server_error", "503", 3)),
    Limit("Retry-After", 30, lambda n: scenes.failing(1, 429, {"retry-after": str(n)}),
          refused("rate_limited", "31"), waits(30)),
    Limit("robots.txt bytes", 512_000, scenes.robots, Expect(), Expect("robots")),
    # docs/extraction.md
    Limit("nested elements", 512, lambda n: page("<div>" * n + END), WHOLE, WHOLE, 100_000),
    Limit("nested quotes", 9, lambda n: page("<blockquote>" * n + END),
          Expect(has="> " * 9 + END, lacks="> " * 10), Expect(has="> " * 9 + END)),
    Limit("blocks", 8192, lambda n: served("".join(f"<p>{k} {TEXT}" for k in range(n)) + END),
          WHOLE, WHOLE),
    Limit("colspan", 1000,
          lambda n: page(f"<table><tr><th>a<th>b<tr><td colspan={n}>c<td>{END}</table>"),
          WHOLE, WHOLE),
    Limit("link characters", 8192, lambda n: page(f'<a href="{"/".ljust(n, "a")}">{END}</a>'),
          Expect(has=END, lacks=f"[{END}]"), Expect(has=f"[{END}]")),
    Limit("characters in all links", 20_000_000, scenes.repeated_link,
          Expect(has=END, lacks=f"[{END}]"), Expect(has=f"[{END}]"), 8000),
    Limit("nested MathML", 40, lambda n: page("<math>" + "<msqrt>" * n + f"<mi>{END}</math>"),
          WHOLE, WHOLE, 10),
    Limit("streamed segments", 2000, scenes.streamed_slots, WHOLE, WHOLE),
    Limit("nested rich text", 60, scenes.preloaded, Expect("script_shell"), WHOLE),
    # docs/documents.md
    Limit("PDF bytes", 50 * MIB, scenes.large_pdf, refused("too_large", "52,428,800")),
    Limit("PDF pages", 5000, scenes.long_pdf, cut("first 5,000")),
    Limit("PDF lines", 500_000, lambda n: scenes.long_pdf(n // 200, 200),
          cut("500,000 lines"), step=400),
    Limit("nested XML", 200, scenes.deep_feed, cut("200 deep"), WHOLE),
    Limit("CSV cell", 131_072, lambda n: served(f"a,b\n{'c' * n},{END}", "text/csv"),
          Expect(has=f",{END}\n```"), Expect(has=f"| {END} |")),
    Limit("linked feeds", 2, scenes.linked_feeds, Expect("script_shell"), WHOLE),
    # docs/chrome.md
    Limit("Chrome's redirects", 10, partial(scenes.redirects, **CHROME),
          refused("redirect_loop", "", 20)),
    Limit("Chrome's page bytes", 90_000,
          lambda n: served(PAGE.ljust(n), max_bytes=100_000, **CHROME),
          refused("too_large", "100,000", 20), step=10_001),  # Rendering adds markup.
    Limit("Chrome's reloads", 8, scenes.reloads, Expect(lacks=END), WHOLE),
    Limit("Chrome's scrolls", 11, scenes.scrolled, cut("scroll"), WHOLE, 2),
    # docs/platforms.md
    Limit("GitHub's comments", 1000, scenes.github, cut("first 1,000"), WHOLE),
    Limit("Stack Exchange's answers", 1000, scenes.stack_exchange, cut("first 1,000"), WHOLE),
    Limit("V2EX's pages", 10, scenes.v2ex, cut("first 1,000"), WHOLE),
    Limit("Discourse's further posts", 500, scenes.discourse, cut("1 of the topic's"), WHOLE),
    Limit("Firebase's comments", 50, scenes.firebase, cut("Only 50"), WHOLE),
    Limit("Bluesky's levels", 66, scenes.bluesky, cut("deepest"), WHOLE),
    Limit("Mastodon's replies", 59, partial(scenes.mastodon, chained=False),
          cut("first 60"), WHOLE, 2),
    Limit("Mastodon's levels", 20, partial(scenes.mastodon, chained=True), cut("20 levels"), WHOLE),
    Limit("Reddit's comments in Atom", 99, scenes.reddit_feed, cut("may go on"), WHOLE),
    Limit("Open Library's authors", 3, scenes.open_library,
          Expect(has="Ann 3 and others"), Expect(has="Ann 3", lacks="others")),
    Limit("nested Markdown", 90, lambda n: scenes.readme("a.md", ">" * n + " Deep"),
          Expect(has="Deep"), Expect(has="Deep"), 100),
    Limit("nested reStructuredText", 10, lambda n: scenes.readme("a.rst", "- " * n + "Deep"),
          Expect(has="Deep"), Expect(has="Deep", lacks="```")),
    Limit("characters in cited links", 100_000,
          lambda n: scenes.readme("a.md", f"[a]: /{'b' * 999}\n\n" + "[a] " * (n // 1000)),
          Expect(has="[a] "), Expect(has=END, lacks="[a] "), 2000),
    rate("GitHub in an hour", 60, "https://github.com/a/b/issues/1",
         "https://api.github.com/repos/a/b/issues/1", POST),
    rate("Reddit in a minute", 10, "https://www.reddit.com/r/a",
         "https://www.reddit.com/r/a.json?raw_json=1", LISTING),
    rate("Hacker News in an hour", 10_000, "https://news.ycombinator.com/item?id=1",
         "https://hn.algolia.com/api/v1/items/1", POST),
    rate("Wikipedia in a minute", 10, *WIKIPEDIA),
    rate("Wikipedia with contact", 200, *WIKIPEDIA, contact="ops@example.com"),
    rate("Stack Exchange in a day", 300, "https://superuser.com/q/1",
         "https://api.stackexchange.com/2.3/questions/1?site=superuser&filter=withbody",
         {"items": [POST]}),
    rate("dev.to in a minute", 30, "https://dev.to/a/b", "https://dev.to/api/articles/a/b",
         POST | {"comments_count": 0}),
    rate("Wayback in a minute", 600, "https://web.archive.org/web/1/http://example.com/a",
         "https://web.archive.org/web/1id_/http://example.com/a", PAGE),
    rate("V2EX in an hour", 600, "https://v2ex.com/t/1",
         "https://www.v2ex.com/api/topics/show.json?id=1", [POST]),
    rate("Lobsters in a minute", 30, "https://lobste.rs/s/a", "https://lobste.rs/s/a.json",
         POST | {"comments": []}),
    Limit("Mastodon in 5 minutes", 300,
          lambda n: scenes.mastodon(1, False)._replace(earlier=n // 2 - 1),
          Expect("not_recorded", "the API is not to be asked"), step=2),
    rate("Discourse in 10 s", 50, "https://example.com/t/a/1", "https://example.com/t/1.json",
         {"title": "Mills", "post_stream": {"posts": [{"id": 1, "cooked": TEXT}]}}),
    pace("arXiv in 3 s", 1, 3, "https://arxiv.org/abs/2401.00001",
         "https://export.arxiv.org/api/query?id_list=2401.00001",
         f"<feed><entry><title>Mills</title><summary>{TEXT}</summary></entry></feed>", "partial"),
    pace("Crossref in a second", 5, 1, "https://doi.org/10.1/a",
         "https://api.crossref.org/works/10.1/a", {"message": POST}, "partial"),
    pace("Open Library in a second", 1, 1, "https://openlibrary.org/works/OL1W",
         "https://openlibrary.org/works/OL1W.json", POST),
]
# fmt: on

USUAL = [
    ("stream", 2000, scenes.batch),
    *(
        (kind, size, scenes.generated(kind))
        for kind, size in [("article", 1000), ("json", 3000), ("csv", 3000), ("feed", 200)]
    ),
    ("topic", 200, scenes.generated("topic")),
    ("pdf", 60, scenes.generated("pdf")),
    ("page in Chrome", 200, lambda n: served(scenes.inputs.article(n), **CHROME)),
    ("table rows", 500, lambda n: page("<table><tr><th>a<th>b" + f"<tr><td>1<td>{TEXT}" * n)),
    ("Markdown sections", 200, lambda n: scenes.readme("a.md", f"# A\n\n- *b* {TEXT}\n\n" * n)),
    (
        "reStructuredText sections",
        200,
        lambda n: scenes.readme("a.rst", f"A\n===\n\n{TEXT}\n\n" * n),
    ),
]
