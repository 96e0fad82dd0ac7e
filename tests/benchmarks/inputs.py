"""Generated inputs of each kind, at any size."""

import json
import random

from tests.benchmarks.corpus import Saved
from tests.documents import pdfs

_LETTERS = "eeeeetttaaaooiinnsshrrdlcumwfgypb"


def sentences(count, seed=0):
    chance = random.Random(seed)
    words = ["".join(chance.choices(_LETTERS, k=chance.randint(2, 9))) for _ in range(3000)]
    return [" ".join(chance.choices(words, k=18)).capitalize() + "." for _ in range(count)]


def article(paragraphs):
    menu = "".join(f'<li><a href="/{n}">Section {n}</a></li>' for n in range(80))
    text = "".join(
        f"<h2>Part {n}</h2>" * (n % 8 == 0)
        + f'<p>{s} <a href="/see/{n}">See</a> <b>{s}</b> {s}</p>'
        for n, s in enumerate(sentences(paragraphs))
    )
    return f"<title>Mills</title><nav><ul>{menu}</ul></nav><article><h1>Mills</h1>{text}</article>"


def shell(paragraphs):
    script = f'fetch("/article/{paragraphs}").then(r => r.text()).then(t => root.innerHTML = t)'
    return f'<title>App</title><div id="root"></div><script>{script}</script>'


def records(count):
    return json.dumps([{"id": n, "text": text} for n, text in enumerate(sentences(count))])


def table(rows):
    return "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(sentences(rows)))


def feed(entries):
    items = "".join(
        f"<item><title>Post {n}</title><link>https://example.com/{n}</link>"
        f"<description>&lt;p>{text}&lt;/p></description></item>"
        for n, text in enumerate(sentences(entries))
    )
    return f'<rss version="2.0"><channel><title>Mills</title>{items}</channel></rss>'


def topic(replies):
    posts = [
        {"id": n, "post_number": n, "username": f"user{n}", "cooked": f"<p>{text}</p>"}
        for n, text in enumerate(sentences(replies), 1)
    ]
    stream = {"posts": posts, "stream": [post["id"] for post in posts]}
    return json.dumps(
        {"id": replies, "title": "Mills", "posts_count": replies, "post_stream": stream}
    )


def pdf(pages):
    return pdfs.pdf(*(pdfs.lines(pdfs.wrapped(sentences(16, n), 90)) for n in range(pages)))


KINDS = {
    "article": (article, "text/html"),
    "shell": (shell, "text/html"),
    "json": (records, "application/json"),
    "csv": (table, "text/csv"),
    "feed": (feed, "application/rss+xml"),
    "topic": (topic, "application/json"),
    "pdf": (pdf, "application/pdf"),
}


def generated(kind, size):
    """The page to serve, and the path to ask for. A topic is read through Discourse's API."""
    make, content_type = KINDS[kind]
    body = make(size)
    served = asked = f"/{kind}/{size}"
    if kind == "topic":
        served, asked = f"/t/{size}.json", f"/t/mills/{size}"
    data = body.encode() if isinstance(body, str) else body
    return Saved(served, data, {}, 200, (("Content-Type", content_type),)), asked
