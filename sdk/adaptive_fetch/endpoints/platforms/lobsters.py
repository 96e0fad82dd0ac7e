"""Lobsters: a story with its comments, or one comment."""

from msgspec import Struct

from adaptive_fetch.endpoints.document import (
    Document,
    Html,
    Markdown,
    Part,
    Post,
    Reference,
    counted,
)
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Limit, Unavailable, get_json

API = Api(limits=[Limit(4, 1), Limit(30, 60), Limit(100, 600), Limit(400, 3600)])


class User(Struct):
    username: str


class Comment(Struct):
    comment: str = ""
    comment_plain: str = ""
    short_id: str | None = None
    parent_comment: str | None = None
    commenting_user: User | str = ""
    created_at: str = ""
    score: int | None = None
    is_deleted: bool = False


class Story(Struct):
    title: str
    url: str = ""
    description: str = ""
    description_plain: str = ""
    submitter_user: User | str = ""
    created_at: str = ""
    score: int | None = None
    tags: list[str] = []
    comment_count: int = 0
    comments: list[Comment] = []


def read(link: Link) -> Reading:
    if found := link.match(r"/c/(\w+)"):
        post = _post((yield from get_json(f"https://lobste.rs/c/{found[1]}.json", Comment, API)))
        return Document(
            body=list(post.body),
            author=post.author,
            published=post.published,
            notes=post.notes,
            site_name="Lobsters",
        )
    if not (found := link.match(r"/s/(\w+)(?:/[^/.]*)?")):
        return None
    story = yield from get_json(f"https://lobste.rs/s/{found[1]}.json", Story, API)
    document = Document(
        title=story.title,
        body=[Reference(story.url), _text(story.description, story.description_plain)],
        author=_name(story.submitter_user),
        published=story.created_at,
        notes=[counted(story.score, "point")],
        facts={"Tags": ", ".join(story.tags)},
        replies=[_post(each) for each in story.comments],
        replies_heading="Comments",
        site_name="Lobsters",
    )
    document.expect_replies(story.comment_count)
    return document


def _name(user: User | str) -> str:
    return user if isinstance(user, str) else user.username


def _text(rendered: str, source: str) -> Part:
    return Html(rendered) if rendered else Markdown(source)


def _post(comment: Comment) -> Post:
    if not (comment.comment or comment.comment_plain or comment.is_deleted):
        raise Unavailable("a comment has no text")
    return Post(
        id=comment.short_id,
        parent=comment.parent_comment,
        author=_name(comment.commenting_user),
        published=comment.created_at,
        notes=["deleted" if comment.is_deleted else counted(comment.score, "point")],
        body=[] if comment.is_deleted else [_text(comment.comment, comment.comment_plain)],
    )
