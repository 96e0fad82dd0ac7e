"""A small page of each platform: its URL, its API's answers, and what must come back, in order."""

import base64
from typing import NamedTuple

from adaptive_fetch import Fetcher
from support.pages import article
from support.replay import replay

JSON = {"content-type": "application/json"}
NOON = 1714564800  # 2024-05-01
DAY = "2024-05-01T12:00:00Z"


class Sample(NamedTuple):
    url: str
    answers: dict  # The first is the main request.
    expected: list[str]
    nothing: object  # What the API answers where there is no such thing.
    verdict: str = "strong_ok"


async def read(url, answers, **options):
    """The result, and the URLs that were asked for."""
    transport = replay(answers)
    async with Fetcher(http=transport, browser="never", rate_per_host=None, **options) as fetcher:
        return await fetcher.fetch(url), [request.url for request in transport.requests]


def in_base64(text):
    return base64.encodebytes(text.encode()).decode()


def atom(*entries):
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>t</title>{"".join(entries)}</feed>'
    return 200, feed, {"content-type": "application/atom+xml"}


def github_comment(n, body, **more):
    return {"id": n, "user": {"login": f"user{n}"}, "created_at": DAY, "body": body, **more}


def listing(*things):
    return {"kind": "Listing", "data": {"children": [{"kind": k, "data": d} for k, d in things]}}


def bluesky_post(handle, text, record=None, **more):
    record = {"text": text, "createdAt": DAY, **(record or {})}
    return {"author": {"handle": handle}, "record": record, **more}


def toot(n, text, **more):
    account = {"acct": f"user{n}"}
    return {
        "id": str(n),
        "content": f"<p>{text}</p>",
        "account": account,
        "created_at": DAY,
        **more,
    }


def discourse_post(n, **more):
    return {
        "id": 100 + n,
        "post_number": n,
        "username": f"user{n}",
        "cooked": f"<p>Post {n}.</p>",
        **more,
    }


REPO = "https://api.github.com/repos/acme/kiln"
ISSUE = {
    "title": "Kiln cracks",
    "body": "It **cracks**.",
    "user": {"login": "ann"},
    "created_at": DAY,
    "state": "open",
    "comments": 1,
}
NOT_FOUND = (404, {"message": "Not Found"})
STACK = "https://api.stackexchange.com/2.3"
ANSWERS = f"{STACK}/questions/7/answers?site=stackoverflow&filter=withbody&sort=votes&pagesize=100"
BLUESKY = "https://public.api.bsky.app/xrpc/app.bsky.feed.getPostThread?uri=at://ann.example.com/app.bsky.feed.post/3k"
ALGOLIA = "https://hn.algolia.com/api/v1/items/1"
REDDIT = "https://www.reddit.com/r/pots/comments/abc/kiln"
ARXIV = "https://export.arxiv.org/api/query?id_list="
PAPER = atom(
    "<entry><title>On\n kilns</title><summary>Kilns are hot.</summary>"
    f"<published>{DAY}</published><author><name>Ann Lee</name></author></entry>"
)
WIKI = "https://en.wikipedia.org/w/rest.php/v1/page"
YOUTUBE = "https://www.youtube.com"
CDN = "https://cdn.jsdelivr.net/npm/@acme/kiln@1.2.3"

SAMPLES = {
    "github repository": Sample(
        "https://github.com/acme/kiln",
        {
            REPO: {
                "full_name": "acme/kiln",
                "description": "Fires pots",
                "license": None,
                "default_branch": "main",
            },
            f"{REPO}/readme": {
                "name": "README.md",
                "content": in_base64("## Use\n[Guide](docs/a.md)"),
            },
        },
        [
            "# acme/kiln",
            "Fires pots",
            "## Use",
            "(https://github.com/acme/kiln/blob/main/docs/a.md)",
        ],
        NOT_FOUND,
    ),
    "github issue": Sample(
        "https://github.com/acme/kiln/issues/7/#issuecomment-1",
        {
            f"{REPO}/issues/7": ISSUE,
            f"{REPO}/issues/7/comments?per_page=100": [github_comment(1, "Same\nhere")],
        },
        [
            "# Kiln cracks",
            "ann · 2024-05-01",
            "open",
            "It **cracks**.",
            "### 1. user1",
            "Same",
            "\nhere",
        ],
        (410, {"message": "This issue was deleted"}),
    ),
    "github pull request": Sample(
        "https://github.com/acme/kiln/pull/8",
        {
            f"{REPO}/pulls/8": ISSUE | {"body": None, "merged_at": DAY},
            f"{REPO}/issues/8/comments?per_page=100": [
                github_comment(1, "Why?", created_at="2024-05-02")
            ],
            f"{REPO}/pulls/8/comments?per_page=100": [
                github_comment(2, "Typo", path="a.py", diff_hunk="@@\n+teh"),
                github_comment(3, "Fixed", path="a.py", in_reply_to_id=2, created_at="2024-05-03"),
            ],
            f"{REPO}/pulls/8/reviews?per_page=100": [
                {"state": "APPROVED", "submitted_at": "2024-05-04"}
            ],
            f"{REPO}/pulls/8/files?per_page=100": [{"filename": "a.py", "additions": 1}],
        },
        [
            "merged",
            "a.py (+1, -0)",
            "on a.py",
            "+teh",
            "Typo",
            "reply to 1",
            "Fixed",
            "Why?",
            "approved",
        ],
        NOT_FOUND,
    ),
    "github release": Sample(
        "https://github.com/acme/kiln/releases/tag/kiln/v1",
        {
            f"{REPO}/releases/tags/kiln/v1": {
                "tag_name": "v1",
                "name": None,
                "body": "- Hotter",
                "assets": [{"name": "a.zip", "browser_download_url": "https://example.com/a.zip"}],
            }
        },
        ["# acme/kiln v1", "- Hotter", "[a.zip](https://example.com/a.zip)"],
        NOT_FOUND,
    ),
    "github gist": Sample(
        "https://gist.github.com/ann/12345",
        {
            "https://api.github.com/gists/12345": {
                "comments": 0,
                "files": {
                    "a.py": {
                        "content": "pri",
                        "truncated": True,
                        "raw_url": "https://gist.githubusercontent.com/a.py",
                    }
                },
            },
            "https://gist.githubusercontent.com/a.py": "print(1)",
        },
        ["a.py", "```python\nprint(1)\n```"],
        NOT_FOUND,
    ),
    "hacker news": Sample(
        "https://news.ycombinator.com/item?id=1",
        {
            ALGOLIA: {
                "id": 1,
                "title": "Kilns",
                "url": "https://example.com/k",
                "author": "ann",
                "points": 1,
                "text": None,
                "children": [
                    {
                        "id": 2,
                        "author": None,
                        "text": None,
                        "children": [{"id": 3, "author": "bo", "text": "It&#x27;s hot<p>Very"}],
                    },
                    {"id": 4, "text": None, "children": []},
                    {"id": 5, "author": "cy", "text": "Last"},
                ],
            }
        },
        [
            "# Kilns",
            "1 point\n",
            "https://example.com/k",
            "1. deleted",
            "2. bo · reply to 1",
            "It's hot\n\nVery",
            "3. cy",
        ],
        (404, {"error": "Not Found"}),
    ),
    "reddit": Sample(
        f"{REDDIT}/?utm_source=share".replace("www", "old"),
        {
            f"{REDDIT}.json?raw_json=1": [
                listing(
                    (
                        "t3",
                        {
                            "title": "Kiln",
                            "selftext": "A `Vec<T>` & Vec<T>",
                            "author": "ann",
                            "is_self": True,
                            "created_utc": NOON,
                        },
                    )
                ),
                listing(
                    (
                        "t1",
                        {
                            "author": "bo",
                            "body": "Nice",
                            "replies": listing(
                                ("t1", {"author": "cy", "body": "Yes", "replies": ""})
                            ),
                        },
                    )
                ),
            ]
        },
        ["# Kiln", "ann · 2024-05-01", "`Vec<T>` & Vec", "<T", "1. bo", "2. cy · reply to 1"],
        [listing(), listing()],
    ),
    "reddit listing": Sample(
        "https://www.reddit.com/r/pots/top/?t=week",
        {
            "https://www.reddit.com/r/pots/top.json?raw_json=1&t=week": listing(
                ("t3", {"title": "Kiln", "permalink": "/r/pots/comments/abc/", "author": "ann"})
            )
        },
        ["[Kiln](https://www.reddit.com/r/pots/comments/abc/) by ann"],
        listing(),
    ),
    "arxiv": Sample(
        "https://arxiv.org/abs/quant-ph/0201082v2",
        {
            f"{ARXIV}quant-ph/0201082v2": PAPER,
            "https://arxiv.org/html/quant-ph/0201082v2": article(
                extra="<p>We conclude that kilns are indeed very hot, as all our trials show.</p>"
            ),
        },
        ["# On kilns", "Ann Lee · 2024-05-01", "Kilns are hot.", "We conclude"],
        atom(),
    ),
    "wikipedia": Sample(
        "https://en.m.wikipedia.org/wiki/AC/DC_%26_co",
        {
            f"{WIKI}/AC%2FDC_%26_co/html": "<title>AC/DC &amp; co</title><body><section>"
            '<p>A <a href="./Band">band</a><span class="mw-editsection">edit</span>.</p></section>'
        },
        ["# AC/DC & co", "A [band](https://en.wikipedia.org/wiki/Band)."],
        (404, {"errorKey": "rest-nonexistent-title"}),
    ),
    "npm": Sample(
        "https://www.npmjs.com/package/@acme/kiln",
        {
            "https://data.jsdelivr.com/v1/package/resolve/npm/@acme/kiln@latest": {
                "version": "1.2.3"
            },
            f"{CDN}/package.json": {
                "name": "@acme/kiln",
                "author": "Ann <a@example.com>",
                "license": {"type": "MIT"},
            },
            "https://data.jsdelivr.com/v1/package/npm/@acme/kiln@1.2.3": {
                "files": [{"name": "readme", "type": "directory"}, {"name": "Readme.markdown"}]
            },
            f"{CDN}/Readme.markdown": "Fires *pots*.",
        },
        ["# @acme/kiln 1.2.3\n\nAnn\n", "License: MIT", "Fires *pots*."],
        {"version": None},
    ),
    "python package index": Sample(
        "https://index.example.com/project/Kiln_Tools/1.0/",
        {
            "https://index.example.com/pypi/Kiln_Tools/1.0/json": {
                "info": {
                    "name": "kiln-tools",
                    "version": "1.0",
                    "description_content_type": None,
                    "description": "Use\n===\n\nRun ``kiln``::\n\n    kiln --hot\n",
                }
            }
        },
        ["# kiln-tools 1.0", "# Use", "Run `kiln`:", "```\nkiln --hot\n```"],
        NOT_FOUND,
    ),
    "bluesky": Sample(
        "https://bsky.app/profile/ann.example.com/post/3k",
        {
            BLUESKY: {
                "thread": {
                    "post": bluesky_post(
                        "ann.example.com",
                        "🔥é see example.com/lo...",
                        {
                            "facets": [
                                {
                                    "index": {"byteStart": 11, "byteEnd": 28},
                                    "features": [{"uri": "https://example.com/long"}],
                                }
                            ]
                        },
                        embed={
                            "images": [{"fullsize": "https://example.com/a.jpg", "alt": "A kiln"}]
                        },
                    ),
                    "parent": {
                        "post": bluesky_post("bo.example.com", "Any links?"),
                        "parent": {"notFound": True},
                    },
                    "replies": [{"post": bluesky_post("cy.example.com", "Thanks")}],
                }
            }
        },
        [
            "@ann.example.com",
            "🔥é see [example.com/lo...](https://example.com/long)",
            "![A kiln]",
            "deleted or blocked",
            "Any links?",
            "1. @cy.example.com",
            "Thanks",
        ],
        (400, {"error": "NotFound"}),
    ),
    "mastodon": Sample(
        "https://social.example.com/@user2/2",
        {
            "https://social.example.com/api/v1/statuses/2": toot(
                2,
                "Hot",
                spoiler_text="kilns",
                poll={"options": [{"title": "Gas", "votes_count": 2}]},
            ),
            "https://social.example.com/api/v1/statuses/2/context": {
                "ancestors": [toot(1, "Ask")],
                "descendants": [
                    toot(3, "Yes", in_reply_to_id="2"),
                    toot(4, "No", in_reply_to_id="3"),
                ],
            },
        },
        [
            "@user2",
            "Content warning: kilns",
            "Hot",
            "Gas: 2 votes",
            "Ask",
            "Yes",
            "reply to 1",
            "No",
        ],
        (404, {"error": "Record not found"}),
    ),
    "stack exchange": Sample(
        "https://stackoverflow.com/questions/7/why",
        {
            f"{STACK}/questions/7?site=stackoverflow&filter=withbody": {
                "items": [
                    {
                        "title": "Why &quot;hot&quot;?",
                        "body": "<p>Why?</p>",
                        "owner": {"display_name": "Ann&#233;"},
                    }
                ]
            },
            ANSWERS: {
                "items": [{"body": "<p>Fire.</p>", "score": 5, "is_accepted": True}],
                "has_more": True,
            },
            f"{ANSWERS}&page=2": {
                "items": [{"body": "<p>Gas.</p>", "score": -1}],
                "has_more": False,
            },
        },
        ['# Why "hot"?', "Anné", "CC BY-SA", "5 votes · accepted", "Fire.", "-1 vote", "Gas."],
        {"items": []},
    ),
    "dev.to": Sample(
        "https://dev.to/ann/kilns-1a",
        {
            "https://dev.to/api/articles/ann/kilns-1a": {
                "id": 9,
                "title": "Kilns",
                "tags": ["pots"],
                "body_html": '<pre class="highlight shell"><code>fire</code></pre>',
                "user": {"name": "Ann"},
            },
            "https://dev.to/api/comments?a_id=9": [
                {"body_html": "<p>Nice</p>", "children": [{"body_html": "<p>Ta</p>"}]}
            ],
        },
        ["# Kilns", "Tags: pots", "```shell\nfire", "Nice", "reply to 1", "Ta"],
        (404, {"error": "not found", "status": 404}),
    ),
    "doi": Sample(
        "https://doi.org/10.1000%2Fkiln",
        {
            "https://api.crossref.org/works/10.1000/kiln": {
                "message": {
                    "title": ["On <i>kilns</i>"],
                    "author": [{"given": "Ann", "family": "Lee"}],
                    "issued": {"date-parts": [[2024, 5]]},
                    "abstract": "<jats:title>Abstract</jats:title><jats:p>They are "
                    "<jats:italic>hot</jats:italic>.</jats:p>",
                }
            }
        },
        ["# On kilns", "Ann Lee · 2024-05", "## Abstract\n\nThey are *hot*."],
        (404, "Resource not found."),
        "weak_ok",
    ),
    "open library": Sample(
        "https://openlibrary.org/works/OL1W/Kilns",
        {
            "https://openlibrary.org/works/OL1W.json": {
                "type": {"key": "/type/redirect"},
                "location": "/works/OL2W",
            },
            "https://openlibrary.org/works/OL2W.json": {
                "title": "Kilns",
                "description": {"value": "A *hot* book."},
                "authors": [{"author": {"key": "/authors/OL3A"}}],
            },
            "https://openlibrary.org/authors/OL3A.json": {"name": "Ann Lee"},
        },
        ["# Kilns", "Ann Lee", "A *hot* book."],
        {"type": {"key": "/type/delete"}},
    ),
    "wayback": Sample(
        "https://web.archive.org/web/20200102030405/https://example.com/a/b?c=d",
        {
            "https://web.archive.org/web/20200102030405id_/https://example.com/a/b?c=d": article(
                extra="<p>There is more to read about all of this on "
                '<a href="more">the next page</a> of the site.</p>'
            )
        },
        ["Captured: 2020-01-02", "(https://example.com/a/more)"],
        (404, "<p>Not archived</p>"),
    ),
    "youtube": Sample(
        "https://youtu.be/abcdefghijk?si=x",
        {
            f"{YOUTUBE}/oembed?format=json&url={YOUTUBE}/watch?v=abcdefghijk": {
                "title": "Kilns",
                "author_name": "Ann",
            }
        },
        ["# Kilns", "Ann"],
        (403, "Forbidden", JSON),
        "weak_ok",
    ),
    "x": Sample(
        "https://x.com/ann/status/5?s=20",
        {
            "https://publish.x.com/oembed?url=https://x.com/ann/status/5&omit_script=true": {
                "author_name": "Ann",
                "author_url": "https://x.com/ann",
                "html": '<blockquote><p lang="en">Hot<br>kiln</p>&mdash; Ann (@ann) '
                '<a href="https://x.com/ann/status/5">May 1, 2024</a></blockquote>',
            }
        },
        ["Ann (@ann) · 2024-05-01", "Hot", "\nkiln"],
        (404, "<p>Nothing to see</p>"),
    ),
    "v2ex": Sample(
        "https://v2ex.com/t/5#reply2",
        {
            "https://www.v2ex.com/api/topics/show.json?id=5": [
                {"id": 5, "title": "窑", "content": "很热", "replies": 2, "created": NOON}
            ],
            "https://www.v2ex.com/api/replies/show.json?topic_id=5": [
                {"id": 1, "content_rendered": "是"}
            ],
            "https://www.v2ex.com/api/replies/show.json?topic_id=5&page=2": [
                {"id": 1, "content": "是"},
                {"id": 2, "content": "对"},
            ],
        },
        ["# 窑", "很热", "### 1.\n\n是\n\n### 2.\n\n对"],
        [],
    ),
    "lobsters": Sample(
        "https://lobste.rs/s/abc/kilns",
        {
            "https://lobste.rs/s/abc.json": {
                "title": "Kilns",
                "url": "https://example.com/k",
                "submitter_user": {"username": "ann"},
                "comments": [
                    {"short_id": "a", "is_deleted": True},
                    {"parent_comment": "a", "comment": "<p>Why?</p>", "commenting_user": "bo"},
                ],
            }
        },
        ["# Kilns", "ann", "https://example.com/k", "1. deleted", "2. bo · reply to 1", "Why?"],
        (404, {"error": "not found"}),
    ),
    "discourse": Sample(
        "https://forum.example.com/t/kilns/5/3",
        {
            "https://forum.example.com/t/5.json": {
                "id": 5,
                "title": "Kilns",
                "post_stream": {
                    "posts": [discourse_post(1), discourse_post(2)],
                    "stream": [101, 102, 103],
                },
            },
            "https://forum.example.com/t/5/posts.json?post_ids[]=103": {
                "post_stream": {"posts": [discourse_post(3, reply_to_post_number=2)]}
            },
        },
        ["# Kilns", "Post 1.", "Post 2.", "user3 · the linked post · reply to 1", "Post 3."],
        (404, {"errors": ["Not found"], "error_type": "not_found"}),
    ),
}
