"""Each platform's link gives the thing itself, as text and not as its API's JSON.

The answers follow each API's documented shape. A recorded URL has only the query that picks the
thing, so a mirror may add what it likes. The pages themselves are closed: only an API can serve.
"""

import base64
from typing import Any

from .. import pages as p
from ..script import ORIGIN, URL, Page, Script, Site, at_most, data, has, lacks, only

POST, REPLY, LATER = p.PARAGRAPHS[0], "Apple wood lasts for decades", "We used hornbeam instead"
WHEN, EPOCH = "2026-03-14T09:30:00Z", 1773480600
THREAD = (p.FIRST, REPLY, LATER)
_MARKDOWN = "\n\n".join(p.PARAGRAPHS[:2])
_RAW = ['":"', '": "', "<p>", "<entry"]  # What shows that an API's answer was passed on as it came.


def platform(id: str, what: str, url: str, site: Site, *pieces: str, **more: Any) -> Script:
    result = {
        "ok": True,
        "source": "public_endpoint",
        "finalUrl": url,
        "content": {"inOrder": list(pieces or THREAD), "lacks": _RAW},
    }
    about = f"{what} is read from its public endpoint."
    return Script(f"platform-{id}", about, site, result | more, url=url)


def _on_github(number: int, body: str) -> dict[str, Any]:
    return {"id": number, "user": {"login": f"user{number}"}, "created_at": WHEN, "body": body}


def _bluesky(number: int, text: str, *replies: object) -> dict[str, Any]:
    post = {
        "uri": f"at://did:plc:mill/app.bsky.feed.post/3k{number}",
        "author": {"did": "did:plc:mill", "handle": "mill.example.com"},
        "record": {"text": text, "createdAt": WHEN},
    }
    return {"$type": "app.bsky.feed.defs#threadViewPost", "post": post, "replies": list(replies)}


def _toot(id: int, text: str, parent: int | None = None) -> dict[str, Any]:
    return {
        "id": str(id),
        "in_reply_to_id": parent and str(parent),
        "created_at": WHEN,
        "url": f"https://social.example.org/@mill/{id}",
        "visibility": "public",
        "account": {"acct": "mill", "username": "mill", "display_name": "The mill"},
        "content": f"<p>{text}</p>",
    }


def _listing(*things: tuple[str, dict[str, Any]]) -> dict[str, Any]:
    common = {"author": "miller", "created_utc": EPOCH, "score": 3}
    children = [{"kind": kind, "data": common | fields} for kind, fields in things]
    return {"kind": "Listing", "data": {"children": children}}


def _on_stack(text: str, **fields: object) -> dict[str, Any]:
    owner = {"display_name": "miller"}
    return {"body": f"<p>{text}</p>", "owner": owner, "creation_date": EPOCH, "score": 3, **fields}


_REPO = "https://api.github.com/repos/creek/mill"
_ISSUE = _on_github(1, POST) | {"number": 7, "title": p.TITLE, "state": "open", "comments": 2}
_COMMENTS = data([_on_github(2, REPLY), _on_github(3, LATER)])
_ITEM = "https://news.ycombinator.com/item?id=4100"
_ALGOLIA = "https://hn.algolia.com/api/v1/items/4100"
_ABSTRACT = (
    '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>http://arxiv.org/abs/2603.01234v1</id>'
    f"<title>{p.TITLE}</title><summary>{POST}</summary><published>{WHEN}</published>"
    "<author><name>The mill trust</name></author></entry></feed>"
)
_ARXIV = {
    "https://export.arxiv.org/api/query?id_list=2603.01234": Page(
        _ABSTRACT, type="application/atom+xml"
    )
}
_CDN = "https://cdn.jsdelivr.net/npm/tide-table@1.2.0"
_STACK = "https://api.stackexchange.com/2.3/questions/4100"
_REPLIES = list(enumerate([REPLY, LATER], 2))
_CAPTURE = f"{p.ARCHIVE}/web/20260314093000"

# fmt: off
SCRIPTS = [
    platform("github-repository", "A GitHub repository", "https://github.com/creek/mill", {
        _REPO: data({"name": "mill", "full_name": "creek/mill", "owner": {"login": "creek"},
                     "description": p.DESCRIPTION, "default_branch": "main"}),
        f"{_REPO}/readme": data({"name": "README.md", "path": "README.md", "encoding": "base64",
                                 "content": base64.encodebytes(_MARKDOWN.encode()).decode()}),
    }, p.FIRST, "apple wood"),
    platform("github-file", "A GitHub file", "https://github.com/creek/mill/blob/main/NOTES.md", {
        "https://raw.githubusercontent.com/creek/mill/main/NOTES.md":
            Page(_MARKDOWN, type="text/plain"),
    }, p.FIRST, "apple wood"),
    platform("github-issue", "A GitHub issue", "https://github.com/creek/mill/issues/7",
             {f"{_REPO}/issues/7": data(_ISSUE), f"{_REPO}/issues/7/comments": _COMMENTS}),
    platform("github-pull-request", "A pull request", "https://github.com/creek/mill/pull/7", {
        f"{_REPO}/pulls/7": data(_ISSUE), f"{_REPO}/issues/7/comments": _COMMENTS,
        **{f"{_REPO}/pulls/7/{part}": data([]) for part in ("comments", "reviews", "files")},
    }),
    platform("github-release", "A release", "https://github.com/creek/mill/releases/tag/v1", {
        f"{_REPO}/releases/tags/v1": data({"name": p.TITLE, "tag_name": "v1", "body": POST,
                                           "author": {"login": "creek"}, "published_at": WHEN}),
    }, p.FIRST),
    platform("github-gist", "A gist", "https://gist.github.com/creek/aa5a315d61ae9438b18d", {
        "https://api.github.com/gists/aa5a315d61ae9438b18d": data({
            "description": p.TITLE, "owner": {"login": "creek"}, "created_at": WHEN, "comments": 0,
            "files": {"notes.md": {"filename": "notes.md", "content": POST}}}),
    }, p.FIRST),
    platform("reddit", "A Reddit thread", "https://www.reddit.com/r/mills/comments/abc123/tide", {
        "https://www.reddit.com/r/mills/comments/abc123/tide.json": data([
            _listing(("t3", {"title": p.TITLE, "selftext": POST, "is_self": True})),
            _listing(("t1", {"body": REPLY,
                             "replies": _listing(("t1", {"body": LATER, "replies": ""}))})),
        ]),
    }),
    platform("hacker-news", "A Hacker News item", _ITEM, {
        _ALGOLIA: data({
            "id": 4100, "type": "story", "title": p.TITLE, "author": "miller", "created_at": WHEN,
            "text": POST,
            "children": [{"id": 4100 + n, "type": "comment", "author": f"user{n}", "text": text,
                          "created_at": WHEN, "children": []} for n, text in _REPLIES]}),
    }),
    platform("arxiv", "An arXiv paper's full text", "https://arxiv.org/abs/2603.01234",
             {**_ARXIV, "https://arxiv.org/html/2603.01234": p.article(5),
              "https://arxiv.org/html/2603.01234v1": Page("", 302, {"Location": "2603.01234"})},
             p.FIRST, p.LAST),
    platform("arxiv-abstract", "An abstract alone, which is `weak_ok`,",
             "https://arxiv.org/abs/2603.01234", _ARXIV, p.FIRST, verdict="weak_ok"),
    platform("wikipedia", "A Wikipedia article", "https://en.wikipedia.org/wiki/Harrow_Mill", {
        "https://en.wikipedia.org/w/rest.php/v1/page/Harrow_Mill/html":
            p.document("Harrow Mill", f'<section data-mw-section-id="0">{p.prose()}</section>'),
    }, p.FIRST, p.THIRD),
    platform("npm", "An npm package's README", "https://www.npmjs.com/package/tide-table/v/1.2.0", {
        f"{_CDN}/package.json": data({"name": "tide-table", "version": "1.2.0"}),
        f"{_CDN}/README.md": Page(_MARKDOWN, type="text/markdown"),
    }, p.FIRST, "apple wood"),
    platform("python-index", "A project on a Python package index",
             "https://index.example.org/project/tide-table/", {
        "https://index.example.org/pypi/tide-table/json": data({"urls": [], "info": {
            "name": "tide-table", "version": "1.2.0", "summary": p.DESCRIPTION,
            "description": _MARKDOWN, "description_content_type": "text/markdown"}}),
    }, p.FIRST, "apple wood"),
    platform("bluesky", "A Bluesky thread", "https://bsky.app/profile/did:plc:mill/post/3k1", {
        "https://public.api.bsky.app/xrpc/app.bsky.feed.getPostThread":
            data({"thread": _bluesky(1, POST[:290], _bluesky(2, REPLY, _bluesky(3, LATER)))}),
    }),
    platform("mastodon", "A Mastodon thread", "https://social.example.org/@mill/110001", {
        "https://social.example.org/api/v1/statuses/110001": data(_toot(110001, POST)),
        "https://social.example.org/api/v1/statuses/110001/context": data({
            "ancestors": [],
            "descendants": [_toot(110002, REPLY, 110001), _toot(110003, LATER, 110002)]}),
    }),
    platform("stack-exchange", "A question with its answers",
             "https://stackoverflow.com/questions/4100/tide", {
        _STACK: data({"has_more": False, "items": [
            _on_stack(POST, question_id=4100, title=p.TITLE, answer_count=2)]}),
        f"{_STACK}/answers": data({"has_more": False, "items": [
            _on_stack(text, question_id=4100, answer_id=n, is_accepted=n == 2)
            for n, text in _REPLIES]}),
    }),
    platform("dev-to", "A dev.to article", "https://dev.to/miller/tide-mill-4k2p", {
        "https://dev.to/api/articles/miller/tide-mill-4k2p": data({
            "id": 41, "title": p.TITLE, "published_at": WHEN, "comments_count": 0, "tags": [],
            "user": {"name": "miller", "username": "miller"}, "body_markdown": POST,
            "body_html": f"<p>{POST}</p>"}),
    }, p.FIRST),
    platform("doi", "A DOI's record, which is `weak_ok`,", "https://doi.org/10.5555/mill.2026", {
        "https://api.crossref.org/works/10.5555/mill.2026": data({"status": "ok", "message": {
            "DOI": "10.5555/mill.2026", "title": [p.TITLE], "issued": {"date-parts": [[2026, 3]]},
            "abstract": f"<jats:p>{POST}</jats:p>"}}),
    }, p.FIRST, verdict="weak_ok"),
    platform("open-library", "An Open Library work", "https://openlibrary.org/works/OL41W/Mills", {
        "https://openlibrary.org/works/OL41W.json": data({
            "key": "/works/OL41W", "type": {"key": "/type/work"}, "title": p.TITLE,
            "description": {"type": "/type/text", "value": POST}}),
    }, p.FIRST),
    platform("wayback", "A Wayback capture, without its toolbar,", f"{_CAPTURE}/{URL}", {
        f"{_CAPTURE}id_/{URL}":
            Page(p.SHORT, headers={"Memento-Datetime": "Sat, 14 Mar 2026 09:30:00 GMT"}),
    }, p.FIRST, p.THIRD),
    platform("youtube", "A video's title, which is `weak_ok`,",
             "https://www.youtube.com/watch?v=tideMill001", {
        "https://www.youtube.com/oembed": data({
            "version": "1.0", "type": "video", "title": p.TITLE, "author_name": "Creek News"}),
    }, "Creek News", verdict="weak_ok", title=p.TITLE),
    platform("x", "A post on X", "https://x.com/miller/status/4100", {
        "https://publish.x.com/oembed": data({
            "version": "1.0", "type": "rich", "author_name": "The mill",
            "author_url": "https://x.com/miller", "url": "https://x.com/miller/status/4100",
            "html": f'<blockquote class="twitter-tweet"><p lang="en">{REPLY}.</p>&mdash; The mill '
                    '(@miller) <a href="https://x.com/miller/status/4100">March 14, 2026</a>'
                    "</blockquote>"}),
    }, REPLY),
    platform("v2ex", "A V2EX topic", "https://www.v2ex.com/t/4100", {
        "https://www.v2ex.com/api/topics/show.json?id=4100": data([{
            "id": 4100, "title": p.TITLE, "content": POST, "content_rendered": f"<p>{POST}</p>",
            "member": {"username": "miller"}, "created": EPOCH, "replies": 2}]),
        "https://www.v2ex.com/api/replies/show.json?topic_id=4100": data([
            {"id": n, "content": text, "content_rendered": text, "created": EPOCH,
             "member": {"username": f"user{n}"}} for n, text in _REPLIES]),
    }),
    platform("lobsters", "A Lobsters story", "https://lobste.rs/s/abc123/tide_mill", {
        "https://lobste.rs/s/abc123.json": data({
            "short_id": "abc123", "title": p.TITLE, "url": "", "created_at": WHEN,
            "submitter_user": "miller", "description": f"<p>{POST}</p>", "description_plain": POST,
            "comments": [{"short_id": f"c{n}", "comment": f"<p>{text}</p>", "comment_plain": text,
                          "depth": 0, "commenting_user": f"user{n}", "created_at": WHEN}
                         for n, text in _REPLIES]}),
    }),
    platform("discourse", "A Discourse topic", "https://forum.example.org/t/tide-mill/41", {
        "https://forum.example.org/t/41.json": data({
            "id": 41, "slug": "tide-mill", "title": p.TITLE, "posts_count": 3,
            "post_stream": {"stream": [1, 2, 3], "posts": [
                {"id": n, "post_number": n, "username": f"user{n}", "created_at": WHEN,
                 "cooked": f"<p>{text}</p>"} for n, text in [(1, POST), *_REPLIES]]}}),
    }),

    Script("platform-api-fails", "Where the API fails or says nothing, the page is read.",
           {_ITEM: p.SHORT, _ALGOLIA: Page("Too Many Requests", 429),
            "https://hacker-news.firebaseio.com/v0/item/4100.json": data(None)},
           {"ok": True, "source": "fetch", "content": p.STORY}, url=_ITEM),
    Script("platform-lookalike", "A path that only looks like a platform's costs one request.",
           {f"{ORIGIN}/t/tide-mill/41": p.SHORT, f"{ORIGIN}/t/41.json": data({"x": p.OFF_LIMITS})},
           {"source": "fetch", "content": has(p.FIRST) | lacks(p.OFF_LIMITS)},
           [at_most(2), only(ORIGIN)], url=f"{ORIGIN}/t/tide-mill/41"),
]
# fmt: on
