"""For each limit, a function from a size to what is served and asked. Texts end in END."""

import gzip
import json
from collections.abc import Sequence
from typing import NamedTuple

from tests.benchmarks import inputs
from tests.benchmarks.corpus import Saved
from tests.documents import pdfs

END = "Finis"
PAGE = inputs.article(20)
SMALL = Saved("/a", PAGE.encode(), {})
TEXT = inputs.sentences(1)[0]
CHROME = {"browser": "required"}


class Scene(NamedTuple):
    url: str = "/a"
    pages: Sequence[Saved] = ()  # Served on loopback, where `url` is a path.
    answers: Sequence[tuple] = ()  # Or replayed, as pairs of a URL and its answer.
    options: dict = {}  # noqa: RUF012
    delay: float = 0
    earlier: int = 0  # Fetches before the one that counts.
    count: int = 1  # Fetches that count, in one batch.
    url_length: int = 0


def served(body, content_type="text/html", *headers, **options):
    data = body.encode() if isinstance(body, str) else body
    page = Saved("/a", data, {}, 200, (("Content-Type", content_type), *headers))
    return Scene(pages=[page], options=options)


def within_page(html, **options):
    return served(PAGE.replace("</article>", f"{html}</article>"), **options)


def generated(kind):
    def scene(size):
        page, path = inputs.generated(kind, size)
        return Scene(path, [page])

    return scene


def batch(count, delay=0, **options):
    return Scene(pages=[SMALL], count=count, delay=delay, options=options)


def long_page(size, packed=False):
    body = inputs.article(12_000).encode()[: size - 20].ljust(size - 20) + f"<p>{END}".encode()
    body = body.ljust(size)
    if packed:
        return served(gzip.compress(body, 1), "text/html", ("Content-Encoding", "gzip"))
    return served(body)


def layers(count):
    body = SMALL.body
    for _ in range(count):
        body = gzip.compress(body)
    return served(body, "text/html", ("Content-Encoding", ", ".join(["gzip"] * count)))


def redirects(count, **options):
    hops = [Saved(f"/{n}", b"", {}, 302, (("Location", f"/{n + 1}"),)) for n in range(count)]
    return Scene("/0", [*hops, SMALL._replace(path=f"/{count}")], options=options)


def robots(size):
    rules = b"User-agent: *\n#".ljust(size - len(b"\nDisallow: /a")) + b"\nDisallow: /a"
    return Scene(pages=[SMALL, Saved("/robots.txt", rules, {})], options={"respect_robots": True})


def failing(times, status, headers=()):
    url = "https://example.com/a"
    return Scene(url, answers=[*[(url, (status, "", dict(headers)))] * times, (url, PAGE)])


def linked_feeds(count):
    """Only the last has the entry."""
    url, text = "https://example.com/a", " ".join(inputs.sentences(20))
    links = [f'<link rel=alternate type=application/rss+xml href="/{n}">' for n in range(count)]
    entry = f"<item><link>{url}</link><description>{text} {END}.</description></item>"
    shell = f"<head>{''.join(links)}</head><div id=root></div><script src=/app.js></script>"
    feeds = [
        (f"https://example.com/{n}", f"<rss><channel>{entry * (n == count - 1)}</channel></rss>")
        for n in range(count)
    ]
    return Scene(url, answers=[(url, shell), *feeds])


def large_pdf(size):
    start, mark, end = inputs.pdf(2).rpartition(b"startxref")
    return served(start.ljust(size - len(mark + end) - 1) + b"\n" + mark + end, "application/pdf")


def long_pdf(pages, rows=1):
    """Pages differ, or their lines would be dropped as running text."""
    words = [each[:40] for each in inputs.sentences(997)]
    drawn = (
        pdfs.lines([words[(page + row) % 997] for row in range(rows)], y=600, step=2.5, size=2)
        for page in range(pages)
    )
    return served(pdfs.pdf(*drawn), "application/pdf")


def deep_feed(depth):
    deep = "<item>" + "<x>" * (depth - 3) + "</x>" * (depth - 3) + "</item>"
    last = f"{deep}<item><title>{END}</title></item></channel>"
    return served(inputs.feed(20).replace("</channel>", last), "application/rss+xml")


def repeated_link(total):
    address = "https://example.com/".ljust(8000, "a")
    return within_page(
        f'<a href="{address}">{f"<p>{TEXT}</p>" * (total // 8000 - 1)}</a>'
        f'<p><a href="/b">{END}</a></p>',
        whole_page=True,
    )


def streamed_slots(count):
    slots = "".join(f'<!--$?--><template id="B:{n:x}"></template><!--/$-->' for n in range(count))
    parts = "".join(
        f'<div hidden id="S:{n:x}"><p>{END if n == count - 1 else n}</p></div>'
        for n in range(count)
    )
    return within_page(slots + parts, whole_page=True)


def preloaded(depth):
    """Rich text in a shell's data, whose last words are `depth` nodes down."""
    node = {"type": "text", "text": END}
    for _ in range(depth - 2):
        node = {"type": "blockquote", "content": [node]}
    words = [{"type": "text", "text": " ".join(inputs.sentences(20))}]
    body = {"type": "doc", "content": [{"type": "paragraph", "content": words}, node]}
    data = json.dumps({"props": {"pageProps": {"post": {"title": "Mills", "body": body}}}})
    script = f'<script id="__NEXT_DATA__" type="application/json">{data}</script>'
    return served(f'<title>Mills</title><div id="__next"></div>{script}<script src=/a.js></script>')


def reloads(count):
    script = (
        f"const n = +sessionStorage.n || 0; sessionStorage.n = n + 1; if (n < {count})"
        f" onload = () => location.reload(); else document.write('<p>{END} {TEXT}</p>')"
    )
    return within_page(f"<script>{script}</script>", **CHROME)


def scrolled(rounds):
    script = f"""let n = 0, busy = false;
    onscroll = () => {{
      if (busy || n == {rounds} || scrollY + 2 * innerHeight < document.body.scrollHeight) return;
      busy = true;
      setTimeout(() => {{
        const text = `{TEXT} ${{"ab".repeat(++n)}} ${{n == {rounds} ? "{END}" : ""}}`;
        document.querySelector("article")
          .insertAdjacentHTML("beforeend", `<p style="height: 300vh">${{text}}</p>`);
        busy = false;
      }}, 100);
    }}"""
    return within_page(f"<script>{script}</script>", **CHROME)


def _ends(number, count):
    return f"{TEXT} {END * (number == count)}"


def _in_pages(count, size):
    """Each page's number, its items' numbers, and whether another follows."""
    for start in range(0, count, size):
        numbers = range(start + 1, min(start + size, count) + 1)
        yield start // size + 1, numbers, start + size < count


def github(comments):
    api = "https://api.github.com/repos/a/b/issues/1"
    answers = [(api, {"title": "Mills", "body": TEXT, "comments": comments})]
    for page, numbers, more in _in_pages(comments, 100):
        url = f"{api}/comments?per_page=100"
        link = {"link": f'<{url}&page={page + 1}>; rel="next"'} if more else {}
        items = [{"id": n, "body": _ends(n, comments)} for n in numbers]
        answers.append((url + f"&page={page}" * (page > 1), (200, items, link)))
    return Scene("https://github.com/a/b/issues/1", answers=answers)


def stack_exchange(count):
    api, query = "https://api.stackexchange.com/2.3/questions/1", "site=superuser&filter=withbody"
    question = {"title": "Mills", "body": TEXT, "answer_count": count}
    answers = [(f"{api}?{query}", {"items": [question]})]
    for page, numbers, more in _in_pages(count, 100):
        url = f"{api}/answers?{query}&sort=votes&pagesize=100" + f"&page={page}" * (page > 1)
        items = [{"body": _ends(n, count)} for n in numbers]
        answers.append((url, {"items": items, "has_more": more}))
    return Scene("https://superuser.com/q/1", answers=answers)


def v2ex(pages):
    api, count = "https://www.v2ex.com/api", pages * 100
    topic = {"id": 1, "title": "Mills", "content": TEXT, "replies": count}
    answers = [(f"{api}/topics/show.json?id=1", [topic])]
    for page, numbers, _ in _in_pages(count, 100):
        url = f"{api}/replies/show.json?topic_id=1" + f"&page={page}" * (page > 1)
        answers.append((url, [{"id": n, "content": _ends(n, count)} for n in numbers]))
    return Scene("https://v2ex.com/t/1", answers=answers)


def discourse(more):
    def post(n):
        return {"id": n, "post_number": n + 1, "cooked": _ends(n, more)}

    stream = {"posts": [post(0)], "stream": [*range(more + 1)]}
    answers = [("https://example.com/t/1.json", {"title": "Mills", "post_stream": stream})]
    for _, numbers, _ in _in_pages(more, 20):
        url = "https://example.com/t/1/posts.json?" + "&".join(f"post_ids[]={n}" for n in numbers)
        answers.append((url, {"post_stream": {"posts": [*map(post, numbers)]}}))
    return Scene("https://example.com/t/mills/1", answers=answers)


def firebase(comments):
    items = [{"id": n, "text": _ends(n, comments)} for n in range(comments + 1)]
    items[0] |= {"title": "Mills", "kids": [*range(1, comments + 1)]}
    answers = [(f"https://hacker-news.firebaseio.com/v0/item/{i['id']}.json", i) for i in items]
    return Scene("https://news.ycombinator.com/item?id=0", answers=answers)


def bluesky(levels):
    def node(n, depth):
        post = {"uri": f"at://a/app.bsky.feed.post/{n}", "author": {"handle": "a"}}
        post |= {"record": {"text": _ends(n, levels)}, "replyCount": int(n < levels)}
        return {"post": post} | (
            {"replies": [node(n + 1, depth - 1)]} if depth and n < levels else {}
        )

    api = "https://public.api.bsky.app/xrpc/app.bsky.feed.getPostThread?uri="
    threads = [node(n, 6) for n in range(0, levels, 6)]
    answers = [(api + each["post"]["uri"], {"thread": each}) for each in threads]
    return Scene("https://bsky.app/profile/a/post/0", answers=answers)


def mastodon(count, chained):
    """The server gives 60 replies and 20 levels."""

    def status(n):
        replies = int(n < count) if chained else count * (n == 0)
        links = {"in_reply_to_id": str(n - 1 if chained else 0), "replies_count": replies}
        return {"id": str(n), "content": _ends(n, count), "account": {"acct": "a"}, **links}

    given = [status(n) for n in range(1, min(count, 20 if chained else 60) + 1)]
    api = "https://example.com/api/v1/statuses/0"
    answers = [(api, status(0)), (f"{api}/context", {"ancestors": [], "descendants": given})]
    return Scene("https://example.com/@a/0", answers=answers)


def reddit_feed(comments):
    url = "https://www.reddit.com/comments/a"
    entries = "".join(
        f"<entry><title>Mills</title><content>{_ends(n, comments)}</content></entry>"
        for n in range(comments + 1)
    )
    return Scene(url, answers=[(f"{url}/.rss", f"<feed>{entries}</feed>")])


def open_library(authors):
    keys = [f"/authors/OL{n}A" for n in range(1, authors + 1)]
    work = {"title": "Mills", "description": TEXT, "authors": [{"key": key} for key in keys]}
    records = {"/works/OL1W": work} | {key: {"name": f"Ann {key[-2]}"} for key in keys}
    answers = [(f"https://openlibrary.org{key}.json", each) for key, each in records.items()]
    return Scene("https://openlibrary.org/works/OL1W", answers=answers)


def readme(name, text):
    answer = (f"https://raw.githubusercontent.com/a/b/main/{name}", f"{TEXT}\n\n{text}\n\n{END}")
    return Scene(f"https://github.com/a/b/blob/main/{name}", answers=[answer])


def asked_often(url, api, answer, **options):
    return lambda times: Scene(url, answers=[(api, answer)], earlier=times - 1, options=options)
