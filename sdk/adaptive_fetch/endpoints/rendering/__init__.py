"""The one renderer, from a Document to Markdown or text.

A thread is flat, so that its size is linear at any depth: each reply has a numbered header that
names the reply it answers. No post can forge such a header. In Markdown a post's own headings
are moved below the headers' level, and in text every post is indented.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.contract.text import one_line
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.endpoints.document import Date, Document, Items, Part, Post
from adaptive_fetch.endpoints.rendering.parts import Writer
from adaptive_fetch.extraction.page import Page

_FENCE_OR_HEADING = re.compile(r"^(`{3,}+|~{3,}+)[^`\n]*\n.*?^\1$|^(#{1,6})(?= |$)", re.M | re.S)
_POST_LEVEL = 3
_TITLE_LENGTH = 80
_DESCRIPTION_LENGTH = 300


def render(document: Document, url: str, format: Format) -> Page:
    writer = Writer(url, format)
    title = one_line(document.title)
    body = writer.body(document.body)
    earlier = [writer.body(post.body) for post in document.earlier]
    replies = [writer.body(post.body) for post in document.replies]
    blocks = [
        writer.heading(title, 1),
        writer.line(_byline(document)),
        writer.body([_facts(document)]),
        _contained(body, format) if earlier or replies else _without_title(body, title, writer),
    ]
    if earlier:
        blocks += [writer.heading("In reply to", 2)]
        blocks += _thread(document.earlier, earlier, writer, numbered=False)
    if replies:
        blocks += [writer.heading(document.replies_heading, 2)]
        blocks += _thread(document.replies, replies, writer, numbered=True)
    description = one_line(document.description)
    if not title or not description:
        opening = _opening(document.body, url)
        title = title or _shortened(_joined([document.author, opening], ": "), _TITLE_LENGTH)
        description = description or _shortened(opening, _DESCRIPTION_LENGTH)
    return Page(
        kind="api",
        content="\n\n".join(filter(None, blocks)),
        title=title or None,
        metadata=Metadata(
            description=description,
            author=one_line(document.author) or None,
            published=_timestamp(document.published) or None,
            language=one_line(document.language) or None,
            site_name=one_line(document.site_name) or None,
        ),
        partial=document.partial or not (body or any(replies)),
        warnings=tuple(map(one_line, [*document.missing, *document.warnings])),
    )


def _thread(
    posts: Sequence[Post], bodies: Sequence[str], writer: Writer, *, numbered: bool
) -> Iterator[str]:
    numbers: dict[object, int] = {}
    for number, (post, body) in enumerate(zip(posts, bodies, strict=True), 1):
        header = _byline(post)
        if numbered:
            parent = numbers.get(post.parent)
            header = _joined([header, f"reply to {parent}" if parent else ""])
            header = f"{number}. {header}".rstrip()
        if post.id is not None:
            numbers[post.id] = number
        yield writer.heading(header or "Unknown author", _POST_LEVEL)
        yield _contained(body, writer.format)


def _contained(body: str, format: Format) -> str:
    if format == "text":
        return "\n".join(line and f"  {line}" for line in body.splitlines())
    levels = [len(hashes) for _, hashes in _FENCE_OR_HEADING.findall(body) if hashes]
    if (down := _POST_LEVEL + 1 - min(levels, default=6)) <= 0:
        return body
    return _FENCE_OR_HEADING.sub(
        lambda found: "#" * min(6, len(found[2]) + down) if found[2] else found[0], body
    )


def _without_title(body: str, title: str, writer: Writer) -> str:
    first, _, rest = body.partition("\n")
    return rest.lstrip("\n") if title and rest and first == writer.heading(title, 1) else body


def _byline(post: Post | Document) -> str:
    when = _timestamp(post.published)
    day = when[:10] if re.match(r"\d{4}-\d\d-\d\d", when) else when
    return _joined([post.author, day, *post.notes])


def _joined(words: Iterable[str], separator: str = " · ") -> str:
    return separator.join(filter(None, map(one_line, words)))


def _facts(document: Document) -> Items:
    return Items([(None, f"{name}: {value}") for name, value in document.facts.items() if value])


def _timestamp(date: Date) -> str:
    if isinstance(date, str):
        return one_line(date)
    try:
        return datetime.fromtimestamp(date, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if date else ""
    except (OverflowError, OSError, ValueError):
        return ""


def _opening(body: Sequence[Part], url: str) -> str:
    """The start of the text, for a post that has no title or description of its own."""
    writer = Writer(url, "text")
    texts = (writer.preview(part) for part in body)
    return one_line(next(filter(None, texts), ""))


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"
