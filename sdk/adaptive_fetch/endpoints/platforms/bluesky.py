"""Bluesky: a post with what it answers and its replies, or a profile."""

import html
from typing import Any
from urllib.parse import quote, unquote

from msgspec import Struct

from adaptive_fetch.endpoints.document import (
    Document,
    Html,
    Part,
    Post,
    Quote,
    Reference,
    counted,
    depth_first,
)
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import (
    MOST_PAGES,
    Asking,
    Unavailable,
    Withheld,
    get_json,
    typed,
)
from adaptive_fetch.extraction.documents.text import paragraphs

XRPC = "https://public.api.bsky.app/xrpc"
_LEVELS, _MOST_PARENTS = 6, 80  # What one answer holds of a thread.
_LOGGED_IN_ONLY = "!no-unauthenticated"
_WISH = "its author shows it only to readers who are logged in"


class Label(Struct):
    val: str
    neg: bool = False


class SelfLabels(Struct, frozen=True):
    values: tuple[Label, ...] = ()


class Actor(Struct, rename="camel"):
    handle: str
    display_name: str = ""
    description: str = ""
    labels: list[Label] = []
    followers_count: int | None = None
    posts_count: int | None = None


class Span(Struct, rename="camel"):
    byte_start: int
    byte_end: int


class Feature(Struct):
    uri: str = ""
    did: str = ""


class Facet(Struct):
    index: Span
    features: list[Feature] = []


class Record(Struct, rename="camel"):
    text: str
    created_at: str = ""
    facets: list[Facet] = []
    langs: list[str] = []
    labels: SelfLabels = SelfLabels()


class Media(Struct):
    """An image, or the card of a link."""

    fullsize: str = ""
    alt: str = ""
    uri: str = ""
    title: str = ""
    description: str = ""


class Embed(Struct):
    images: list[Media] = []
    items: list[Media] = []  # Of a gallery.
    external: Media | None = None
    media: "Embed | None" = None
    playlist: str = ""  # Of a video.
    alt: str = ""
    record: dict[str, Any] = {}  # A quoted post, a list or a feed; with media, nested once more.


class View(Struct, rename="camel"):
    author: Actor
    record: Record
    uri: str = ""
    embed: Embed | None = None
    labels: list[Label] = []
    like_count: int | None = None
    reply_count: int = 0


class Node(Struct):
    post: View | None = None  # None where it is deleted or blocked.
    parent: Any = None
    replies: list[Any] = []


class Thread(Struct):
    thread: Node


def read(link: Link) -> Reading:
    if not (found := link.match(r"/profile/([\w.:%-]+)(?:/post/([\w.~-]+))?")):
        return None
    actor = unquote(found[1])
    if not found[2]:
        return (yield from _profile(actor))
    root = yield from _thread(f"at://{actor}/app.bsky.feed.post/{found[2]}")
    if (view := root.post) is None:
        raise Unavailable("the post is deleted or blocked")
    if _is_withheld(view):
        raise Withheld(_WISH)
    earlier, node = [], root
    while node.parent:
        earlier.append(node := typed(node.parent, Node))
    post = _post(root, None)
    document = Document(
        body=list(post.body),
        author=post.author,
        published=post.published,
        notes=post.notes,
        earlier=[_post(each, None) for each in reversed(earlier)],
        language=next(iter(view.record.langs), ""),
        site_name="Bluesky",
    )
    yield from _deepen(document, root, view.author.handle)
    tree = list(depth_first(_replies(root), _replies))
    document.replies = [_post(each, parent) for each, parent in tree]
    if len(earlier) >= _MOST_PARENTS:
        document.warnings.append("Earlier posts may have been left out by the server.")
    nodes = [root, *(each for each, _ in tree)]
    document.expect_replies(sum(each.post.reply_count for each in nodes if each.post))
    if any(each.post and _is_withheld(each.post) for each in (*earlier, *nodes)):
        document.warnings.append("Posts that are only for logged-in readers were left out.")
    return document


def _thread(uri: str) -> Asking[Node]:
    url = f"{XRPC}/app.bsky.feed.getPostThread?uri={quote(uri, safe=':/', errors='replace')}"
    return (yield from get_json(url, Thread)).thread


def _deepen(document: Document, root: Node, author: str) -> Asking[None]:
    """Follow the branches that go on below an answer's last level, the author's own first."""
    waiting = _unfinished(root)
    with document.follow_up("The deeper replies"):
        for _ in range(MOST_PAGES):
            if not waiting:
                return
            waiting.sort(key=lambda branch: branch[1].author.handle != author)
            node, view = waiting.pop(0)
            deeper = yield from _thread(view.uri)
            waiting += _unfinished(deeper)
            node.replies = deeper.replies
        if waiting:
            document.missing.append("The deepest replies were left out.")


def _unfinished(root: Node) -> list[tuple[Node, View]]:
    level = [root]
    for _ in range(_LEVELS):
        level = [reply for node in level for reply in _replies(node)]
    return [(n, n.post) for n in level if n.post and n.post.reply_count and not n.replies]


def _profile(name: str) -> Reading:
    actor = yield from get_json(
        f"{XRPC}/app.bsky.actor.getProfile?actor={quote(name, safe=':')}", Actor
    )
    if _asks_for_login(actor.labels):
        raise Withheld(_WISH)
    return Document(
        title=_name(actor),
        body=[actor.description],
        notes=[counted(actor.followers_count, "follower"), counted(actor.posts_count, "post")],
        site_name="Bluesky",
        partial=True,
        warnings=["This is the profile without its posts."],
    )


def _replies(node: Node) -> list[Node]:
    node.replies = [typed(each, Node) for each in node.replies]  # Kept, since they may grow.
    return sorted(node.replies, key=lambda each: each.post.record.created_at if each.post else "~")


def _asks_for_login(labels: list[Label]) -> bool:
    return any(label.val == _LOGGED_IN_ONLY and not label.neg for label in labels)


def _is_withheld(view: View) -> bool:
    return _asks_for_login([*view.labels, *view.author.labels, *view.record.labels.values])


def _name(actor: Actor) -> str:
    return f"{actor.display_name} (@{actor.handle})" if actor.display_name else f"@{actor.handle}"


def _post(node: Node, parent: Node | None) -> Post:
    if (view := node.post) is None or _is_withheld(view):
        note = "only for logged-in readers" if view else "deleted or blocked"
        return Post(id=id(node), parent=id(parent), notes=[note])
    return Post(
        id=id(node),
        parent=id(parent),
        author=_name(view.author),
        published=view.record.created_at,
        notes=[counted(view.like_count or None, "like")],
        body=[_text(view.record), *_embedded(view.embed)],
    )


def _text(record: Record) -> Html:
    """A post shows its links shortened. Their targets are in facets, which count UTF-8 bytes."""
    data, pieces, done = record.text.encode(errors="replace"), [], 0

    def between(start: int, end: int | None) -> str:
        return html.escape(data[start:end].decode(errors="ignore"))

    for facet in sorted(record.facets, key=lambda each: each.index.byte_start):
        start, end = facet.index.byte_start, facet.index.byte_end
        targets = (f.uri or (f.did and f"https://bsky.app/profile/{f.did}") for f in facet.features)
        if (target := next(filter(None, targets), "")) and done <= start < end:
            pieces += [between(done, start), f'<a href="{html.escape(target)}">']
            pieces += [between(start, end), "</a>"]
            done = end
    return Html(paragraphs("".join([*pieces, between(done, None)])))


def _embedded(embed: Embed | None) -> list[Part]:
    if embed is None:
        return []
    images = embed.images or embed.items
    parts: list[Part] = [Reference(each.fullsize, each.alt, image=True) for each in images]
    if card := embed.external:
        parts += [Reference(card.uri, card.title), Quote([card.description])]
    if embed.playlist:
        parts.append(Reference(embed.playlist, f"Video: {embed.alt}".strip(": ")))
    parts += _embedded(embed.media)
    quoted = embed.record.get("record", embed.record)
    if isinstance(quoted, dict) and "value" in quoted and "author" in quoted:
        view = typed(quoted | {"record": quoted["value"]}, View)
        inner = typed(quoted.get("embeds", []), list[Embed])
        if _is_withheld(view):
            parts.append(Quote(["The quoted post is only for logged-in readers."]))
        else:
            more = [part for each in inner for part in _embedded(each)]
            parts.append(Quote([f"{_name(view.author)}:", _text(view.record), *more]))
    return parts
