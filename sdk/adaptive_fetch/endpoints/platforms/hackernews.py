"""Hacker News: Algolia gives a whole thread at once, and Firebase one item at a time."""

import re
from collections import deque
from typing import Any

from msgspec import Struct

from adaptive_fetch.endpoints.document import Document, Html, Post, Reference, counted, depth_first
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Asking, Limit, Unavailable, get_json, typed

ALGOLIA = Api(limits=[Limit(10_000, 3600)])
MOST_FIREBASE_COMMENTS = 50


class Item(Struct):
    """The fields of both APIs."""

    id: int
    type: str = ""
    title: str = ""
    url: str = ""
    text: str = ""
    author: str = ""
    by: str = ""
    created_at: str = ""
    time: int = 0
    points: int | None = None
    score: int | None = None
    children: list[Any] = []  # Typed one by one, since they nest to any depth.
    kids: list[int] = []
    deleted: bool = False
    dead: bool = False


def read(link: Link) -> Reading:
    item_id = link.query.get("id", "")
    if not (link.match("/item") and re.fullmatch("[0-9]{1,18}", item_id)):
        return None
    try:
        item = yield from get_json(f"https://hn.algolia.com/api/v1/items/{item_id}", Item, ALGOLIA)
        document = _document(item)
        tree = depth_first(_children(item), _children)
        document.replies = [_post(each, parent) for each, parent in tree if _shown(each)]
    except Unavailable:
        item = yield from _from_firebase(int(item_id))
        document = _document(item)
        yield from _comments_from_firebase(document, item)
    return document


def _children(item: Item) -> list[Item]:
    return [typed(child, Item) for child in item.children]


def _from_firebase(item_id: int) -> Asking[Item]:
    return get_json(f"https://hacker-news.firebaseio.com/v0/item/{item_id}.json", Item)


def _comments_from_firebase(document: Document, story: Item) -> Asking[None]:
    """Level by level, so that the bound keeps the comments on the story itself."""
    waiting = deque(story.kids)
    found: dict[int, Item] = {}
    with document.follow_up("The comments"):
        for _ in range(MOST_FIREBASE_COMMENTS):
            if not waiting:
                break
            try:
                item = yield from _from_firebase(waiting.popleft())
            except Unavailable as error:
                if error.status != 200:  # With 200, this one comment is not published yet.
                    raise
                document.warnings.append("A comment could not be read, and was left out.")
            else:
                found[item.id] = item
                waiting += item.kids

    def children(item: Item) -> list[Item]:
        return [found.pop(kid) for kid in item.kids if kid in found]

    tree = depth_first(children(story), children)
    document.replies = [_post(each, parent) for each, parent in tree if _shown(each)]
    if waiting and not document.missing:
        document.missing.append(
            f"Only {len(document.replies)} comments were read; the rest were left out."
        )


def _is_gone(item: Item) -> bool:
    return item.deleted or item.dead or not (item.text or item.title)


def _shown(item: Item) -> bool:
    return not _is_gone(item) or bool(item.children or item.kids)


def _document(item: Item) -> Document:
    if _is_gone(item):
        raise Unavailable("the item is deleted or has no text")
    return Document(
        title=item.title,
        body=[Reference(item.url), Html(item.text)],
        author=item.author or item.by,
        published=item.created_at or item.time,
        notes=[counted(item.points or item.score, "point")],
        replies_heading="Comments",
        site_name="Hacker News",
        missing=["The poll's options were left out."] * (item.type == "poll"),
    )


def _post(item: Item, parent: Item | None) -> Post:
    gone = _is_gone(item)
    return Post(
        id=item.id,
        parent=parent.id if parent else None,
        author=item.author or item.by,
        published=item.created_at or item.time,
        notes=["deleted" * gone],
        body=[] if gone else [Html(item.text)],
    )
