"""dev.to: an article with its comments."""

from typing import Any

from msgspec import Struct

from adaptive_fetch.endpoints.document import Document, Html, Markdown, Post, depth_first
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Limit, Unavailable, get_json, typed

ORIGIN = "https://dev.to/api"
API = Api(limits=[Limit(3, 1), Limit(30, 60)])
_VERSION_1 = {"Accept": "application/vnd.forem.api-v1+json"}


class User(Struct, frozen=True):
    name: str = ""
    username: str = ""


class Article(Struct):
    title: str
    id: int | None = None
    body_html: str = ""
    body_markdown: str = ""
    description: str = ""
    user: User = User()
    published_at: str = ""
    tags: list[str] | str = ""
    language: str = ""
    comments_count: int | None = None


class Comment(Struct):
    body_html: str
    user: User = User()
    created_at: str = ""
    children: list[Any] = []


def read(link: Link) -> Reading:
    if not (found := link.match(r"/(?!(?:t|api|feed|settings|top|page)/)([\w-]+/[\w%-]+)")):
        return None
    article = yield from get_json(f"{ORIGIN}/articles/{found[1]}", Article, API, _VERSION_1)
    # The Markdown may hold front matter and template tags, which the HTML has resolved.
    body = _html(article.body_html) if article.body_html else Markdown(article.body_markdown)
    if not body.text:
        raise Unavailable("the article has no text")
    document = Document(
        title=article.title,
        body=[body],
        author=article.user.name or article.user.username,
        published=article.published_at,
        facts={"Tags": article.tags if isinstance(article.tags, str) else ", ".join(article.tags)},
        description=article.description,
        language=article.language,
        replies_heading="Comments",
        site_name="DEV Community",
    )
    if article.id and article.comments_count != 0:
        with document.follow_up("The comments", extra=True):
            url = f"{ORIGIN}/comments?a_id={article.id}"
            roots = yield from get_json(url, list[Comment], API, _VERSION_1)
            tree = list(depth_first(roots, lambda each: typed(each.children, list[Comment])))
            document.replies = [_post(each, parent) for each, parent in tree]
    return document


def _html(text: str) -> Html:
    named = text.replace('<pre class="highlight ', '<pre class="language-')
    return Html(named, skip=".highlight__panel")


def _post(comment: Comment, parent: Comment | None) -> Post:
    return Post(
        id=id(comment),
        parent=id(parent),
        author=comment.user.name or comment.user.username,
        published=comment.created_at,
        body=[_html(comment.body_html)],
    )
