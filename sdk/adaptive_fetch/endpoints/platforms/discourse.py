"""Discourse, on any host: a topic with its posts."""

import re
from urllib.parse import urlencode

from msgspec import Struct

from adaptive_fetch.endpoints.document import Document, Html, Post
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Limit, Unavailable, get_json

API = Api(limits=[Limit(50, 10), Limit(200, 60)])
_POSTS_A_REQUEST = 20  # As the site's own client asks.
MOST_REQUESTS = 25
_DECORATION = ".lightbox .meta, img.avatar, img.site-icon, .quote-controls, a.anchor"


class Entry(Struct):
    id: int
    cooked: str
    username: str = ""
    created_at: str = ""
    post_number: int | None = None
    reply_to_post_number: int | None = None
    accepted_answer: bool = False


class Stream(Struct):
    posts: list[Entry]
    stream: list[int] = []


class Topic(Struct):
    post_stream: Stream
    id: int | None = None
    title: str = ""
    posts_count: int = 0


def read(link: Link) -> Reading:
    # A forum may be in a folder, and a link to one post may have no slug.
    found = link.match(r"(/[\w-]+)?/t/(?:(?!\d+/)[^/]+/)?(\d{1,18})(?:/(\d{1,18}))?")
    if not found:
        return None
    base, linked = f"{link.origin}{found[1] or ''}/t/{found[2]}", int(found[3] or 0)
    topic = yield from get_json(f"{base}.json", Topic, API)
    if topic.id not in (None, int(found[2])) or not (topic.title and topic.post_stream.posts):
        raise Unavailable("the answer is not this topic")
    first, *rest = topic.post_stream.posts
    document = Document(
        title=topic.title,
        body=[_body(first)],
        author=first.username,
        published=first.created_at,
        site_name=link.host,
    )
    posts = {each.id: each for each in rest}
    wanted = [each for each in topic.post_stream.stream if each not in posts and each != first.id]
    bound = MOST_REQUESTS * _POSTS_A_REQUEST
    # In a very long topic, read around the post that the link points to.
    start = max(0, min(linked - bound // 2, len(wanted) - bound))
    with document.follow_up("The later posts"):
        for at in range(start, min(len(wanted), start + bound), _POSTS_A_REQUEST):
            query = urlencode({"post_ids[]": wanted[at : at + _POSTS_A_REQUEST]}, doseq=True)
            more = yield from get_json(f"{base}/posts.json?{query}", Topic, API)
            posts |= {each.id: each for each in more.post_stream.posts}
    ordered = sorted(posts.values(), key=lambda each: each.post_number or 0)
    document.replies = [_post(each, linked) for each in ordered if each.cooked]
    if len(wanted) > bound:
        document.missing.append(f"{len(wanted) - bound:,} of the topic's posts were left out.")
    elif len(posts) < (total := max(topic.posts_count, len(topic.post_stream.stream)) - 1):
        document.expect_replies(total)
    return document


def _body(entry: Entry) -> Html:
    # An emoji is a picture, whose description is its name.
    cooked = re.sub(
        r'<img(?=[^<>]{0,300} class="emoji)[^<>]{0,300} alt="([^"<>]{0,80})"[^<>]{0,300}>',
        r"\1",
        entry.cooked,
    )
    return Html(cooked, skip=_DECORATION)


def _post(entry: Entry, linked: int) -> Post:
    return Post(
        id=entry.post_number,
        parent=entry.reply_to_post_number,
        author=entry.username,
        published=entry.created_at,
        notes=[
            "solution" * entry.accepted_answer,
            "the linked post" * (entry.post_number == linked),
        ],
        body=[_body(entry)],
    )
