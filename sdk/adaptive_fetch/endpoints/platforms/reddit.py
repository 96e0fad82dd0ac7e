"""Reddit: a thread or a listing, from JSON, else Atom, else oEmbed. Each may be closed."""

import re
from typing import Any
from urllib.parse import urlencode, urlsplit

from msgspec import Struct

from adaptive_fetch.contract.text import unescape
from adaptive_fetch.endpoints.document import (
    Document,
    Html,
    Items,
    Markdown,
    Part,
    Post,
    Quote,
    Reference,
    counted,
    depth_first,
)
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import (
    Answer,
    Api,
    Asking,
    Limit,
    Request,
    Unavailable,
    get_json,
    typed,
)
from adaptive_fetch.extraction.documents.feeds import Entry, parse_feed

ORIGIN = "https://www.reddit.com"
_THREAD = r"(/(r|u|user)/[\w-]+)?/comments/\w+(/[^/.]*(/\w+)?)?"
_A_DAY = 86_400.0
_LONG_FEED = 100  # A feed has no count and no stubs, so one that may be full is not called whole.


def _closed(answer: Answer) -> float | None:
    """A private community is refused in JSON. A page in place of data means the API is shut."""
    is_page = re.match(rb"(?i)\s*<(!doctype|html|body)", answer.body) or (
        answer.status == 403 and not answer.body.lstrip().startswith(b"{")
    )
    return _A_DAY if is_page and answer.status in (200, 403, 410) else None


JSON = Api(limits=[Limit(10, 60)], pool="Reddit's JSON", pause=_closed)
ATOM = Api(limits=[Limit(10, 60)], pool="Reddit's Atom", pause=_closed)
OEMBED = Api(pool="Reddit's oEmbed", pause=_closed)


class Slide(Struct):
    media_id: str = ""
    caption: str = ""
    outbound_url: str = ""


class Gallery(Struct):
    items: list[Slide] = []


class Media(Struct):
    s: dict[str, Any] = {}  # The full size: `u` for a picture, `gif` for an animation.


class Content(Struct):
    """What a post shows, and a crosspost shares."""

    selftext: str = ""
    gallery_data: Gallery | None = None
    media_metadata: dict[str, Media] = {}


class Data(Content):
    """A post, a comment, or a stub for comments that are not loaded."""

    title: str = ""
    body: str = ""
    author: str = ""
    created_utc: float = 0
    score: int | None = None
    url: str = ""
    permalink: str = ""
    is_self: bool = False
    subreddit: str = ""
    num_comments: int | None = None
    count: int = 0
    crosspost_parent_list: list[Content] = []
    replies: Any = ""  # A listing, typed when it is reached, or "".


class Thing(Struct):
    kind: str
    data: Data


class Children(Struct):
    children: list[Thing]


class Listing(Struct):
    data: Children


class Embed(Struct):
    title: str
    author_name: str = ""


def read(link: Link) -> Reading:
    if link.host == "redd.it":
        if not (short := link.match(r"/(\w+)")):
            return None
        path = f"/comments/{short[1]}"
    elif gallery := link.match(r"/gallery/(\w+)"):
        path = f"/comments/{gallery[1]}"
    elif link.match(_THREAD):
        path = link.path
    elif link.match(r"/r/\w+/s/\w+"):
        path = yield from _shared_thread(link.path)
    elif link.match(r"/r/[\w+]+(/(hot|new|top|rising))?") and link.query.keys() <= {"t"}:
        return (yield from _listing(link))
    else:
        return None
    path = path.rstrip("/")
    try:
        return (yield from _thread_from_json(path))
    except Unavailable:
        pass
    try:
        return (yield from _thread_from_atom(path))
    except Unavailable:
        url = f"{ORIGIN}/oembed?{urlencode({'url': f'{ORIGIN}{path}/'})}"
        embed = yield from get_json(url, Embed, OEMBED)
    return Document(
        title=embed.title,
        author=embed.author_name,
        site_name="Reddit",
        partial=True,
        warnings=["Reddit gave only the post's title."],
    )


def _shared_thread(path: str) -> Asking[str]:
    """Where a share link redirects to, whether or not the page there is refused."""
    try:
        url = (yield Request(ORIGIN + path)).url
    except Unavailable as error:
        url = error.answer.url if error.answer else ""
    if not re.fullmatch(f"{_THREAD}/?", target := urlsplit(url).path):
        raise Unavailable("the link leads to no thread")
    return target


def _thread_from_json(path: str) -> Reading:
    url = f"{ORIGIN}{path}.json?raw_json=1"
    posts, comments = yield from get_json(url, tuple[Listing, Listing], JSON)
    if not posts.data.children or not (post := posts.data.children[0].data).title:
        raise Unavailable("the API has nothing")
    document = Document(
        title=post.title,
        body=[Reference("" if post.is_self else post.url), *_shown(post)],
        author=post.author,
        published=post.created_utc,
        notes=[post.subreddit and f"r/{post.subreddit}", counted(post.score, "point")],
        replies_heading="Comments",
        site_name="Reddit",
    )
    document.body += [Quote(_shown(each)) for each in post.crosspost_parent_list]
    unloaded = 0
    things = list(depth_first(comments.data.children, _replies))
    for thing, parent in things:
        comment = thing.data
        if thing.kind == "more":
            unloaded += max(1, comment.count)
            continue
        reply = Post(
            id=id(thing),
            parent=id(parent),
            author=comment.author,
            published=comment.created_utc,
            notes=[counted(comment.score, "point")],
            body=[Markdown(comment.body)],
        )
        document.replies.append(reply)
    if unloaded:
        verb = "was" if unloaded == 1 else "were"
        document.missing.append(f"About {counted(unloaded, 'more comment')} {verb} left out.")
    if post.selftext in ("[removed]", "[deleted]"):
        document.partial = not document.replies
        document.warnings.append("The post's text was removed.")
    return document


def _shown(post: Content) -> list[Part]:
    parts: list[Part] = []
    for slide in post.gallery_data.items if post.gallery_data else ():
        full = post.media_metadata.get(slide.media_id, Media()).s
        url = str(full.get("u") or full.get("gif") or "")  # An upload may have failed.
        parts += [Reference(url, image=True), slide.caption, Reference(slide.outbound_url)]
    return [*parts, Markdown(post.selftext)]


def _replies(thing: Thing) -> list[Thing]:
    return typed(thing.data.replies, Listing).data.children if thing.data.replies else []


def _entries(url: str) -> Asking[list[Entry]]:
    answer = yield Request(url, ATOM, {"Accept": "application/atom+xml"})
    feed = parse_feed(answer.body, url=ORIGIN)
    if feed is None or not feed.entries or not feed.complete:
        raise Unavailable("the answer is not a whole feed", answer)
    return list(feed.entries)


def _thread_from_atom(path: str) -> Reading:
    post, *comments = yield from _entries(f"{ORIGIN}{path}/.rss")
    if "t1_" in post.id:
        raise Unavailable("the feed does not start with the post")
    # Around the text are a thumbnail, the author again, and links, of which one is the post's.
    text = post.content.partition("<!-- SC_OFF -->")[2].partition("<!-- SC_ON -->")[0]
    target = re.search(r'<a href="([^"]+)">\[link\]', post.content)
    url = unescape(target[1]) if target else ""
    return Document(
        title=post.title,
        body=[Reference(url * (url != post.link)), Html(text if target else post.content)],
        author=post.author.removeprefix("/u/"),
        published=post.published,
        replies=[
            Post(author=c.author.removeprefix("/u/"), published=c.published, body=[Html(c.content)])
            for c in comments
        ],
        replies_heading="Comments",
        site_name="Reddit",
        missing=["The thread may go on past the feed's end."] * (len(comments) >= _LONG_FEED),
        warnings=["Reddit's feed has no nesting or scores, and may leave comments out."],
    )


def _listing(link: Link) -> Reading:
    path = link.path.rstrip("/")
    try:
        url = f"{ORIGIN}{path}.json?{urlencode({'raw_json': 1, **link.query})}"
        listing = yield from get_json(url, Listing, JSON)
        posts = [
            (Reference(ORIGIN + post.permalink, post.title), _about(post))
            for post in (thing.data for thing in listing.data.children)
            if post.title
        ]
    except Unavailable:
        entries = yield from _entries(f"{ORIGIN}{path}/.rss?{urlencode(link.query)}".rstrip("?"))
        posts = [
            (Reference(e.link, e.title), f"by {e.author.removeprefix('/u/')}") for e in entries
        ]
    if not posts:
        raise Unavailable("the listing is empty")
    return Document(title=path[1:], body=[Items(posts)], site_name="Reddit")


def _about(post: Data) -> str:
    words = [
        f"by {post.author}",
        counted(post.score, "point"),
        counted(post.num_comments, "comment"),
    ]
    return ", ".join(filter(None, words))
