"""A DOI: the work's record and abstract. The full text is the publisher's page, which is next."""

import re
from urllib.parse import quote, unquote

from msgspec import Struct

from adaptive_fetch.contract.text import unescape
from adaptive_fetch.endpoints.document import Document, Heading, Html
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Limit, Unavailable, get_json

CROSSREF = Api(limits=[Limit(5, 1)], limits_with_contact=[Limit(10, 1)], at_once=1)


class Author(Struct):
    given: str = ""
    family: str = ""
    name: str = ""
    literal: str = ""


class Issued(Struct, frozen=True, rename="kebab"):
    date_parts: tuple[tuple[int | None, ...], ...] = ()


class Work(Struct, rename="kebab"):
    """Crossref's form has lists where CSL's has strings."""

    title: list[str] | str
    subtitle: list[str] | str = ""
    container_title: list[str] | str = ""
    author: list[Author] = []
    issued: Issued = Issued()
    abstract: str = ""
    publisher: str = ""
    volume: str | int = ""
    issue: str | int = ""
    page: str | int = ""
    language: str = ""


class Message(Struct):
    message: Work


def read(link: Link) -> Reading:
    if not (found := re.fullmatch(r"/(10\.[\d.]+/.+)", unquote(link.path))):
        return None
    doi = quote(found[1], safe="/():;")
    try:
        work = (
            yield from get_json(f"https://api.crossref.org/works/{doi}", Message, CROSSREF)
        ).message
    except Unavailable as error:
        if error.status != 404:
            raise
        # Another agency's DOI, for which the resolver itself finds the record.
        csl = {"Accept": "application/vnd.citationstyles.csl+json"}
        work = yield from get_json(f"https://doi.org/{doi}", Work, headers=csl)
    if not (title := _plain(work.title)):
        raise Unavailable("the record has no title")
    parts = [part for part in next(iter(work.issued.date_parts), ()) if part]
    names = (each.name or each.literal or f"{each.given} {each.family}" for each in work.author)
    abstract = _from_jats(work.abstract)
    return Document(
        title=": ".join(filter(None, [title, _plain(work.subtitle)])),
        body=[Heading("Abstract"), Html(abstract)] if abstract else [],
        author=", ".join(name.strip() for name in names),
        published="-".join(f"{part:02}" for part in parts),
        facts={
            "Published in": _plain(work.container_title),
            "Volume": str(work.volume),
            "Issue": str(work.issue),
            "Pages": str(work.page),
            "Publisher": work.publisher,
            "DOI": found[1],
        },
        language=work.language,
        partial=True,
        warnings=["This is the work's record, not its full text."],
    )


def _plain(title: list[str] | str) -> str:
    text = title if isinstance(title, str) else next(iter(title), "")
    return unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", text))


def _from_jats(abstract: str) -> str:
    abstract = re.sub(r"(?i)^\s*<(jats:)?title>\s*abstract\W*</(jats:)?title>", "", abstract)
    return re.sub(
        r"<(/?)(?:jats:|mml:)?([\w-]+)",
        lambda tag: f"<{tag[1]}{_JATS.get(tag[2], tag[2])}",
        abstract,
    )


_JATS = {
    "bold": "b",
    "italic": "i",
    "list": "ul",
    "list-item": "li",
    "monospace": "code",
    "sec": "section",
    "title": "h3",
}
