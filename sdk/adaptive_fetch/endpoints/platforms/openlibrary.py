"""Open Library: a work, an edition or an author."""

import re
from typing import Any

from msgspec import Struct

from adaptive_fetch.endpoints.document import Document, Markdown
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Asking, Limit, Unavailable, get_json

ORIGIN = "https://openlibrary.org"
API = Api(
    limits=[Limit(1, 1)],
    limits_with_contact=[Limit(3, 1)],
    pause=lambda answer: 300 if answer.status == 403 else None,
)
MOST_AUTHORS = 3  # Each takes a request, and so a second.
_KEY = r"/(?:works/OL\d+W|books/OL\d+M|authors/OL\d+A)"


class Key(Struct, frozen=True):
    key: str = ""
    author: "Key | str" = ""  # A work wraps each of its authors once more.


class Text(Struct):
    value: str


class Record(Struct):
    type: Key = Key()
    location: Any = ""  # Of a redirect; an edition's is a list of libraries.
    title: str = ""
    subtitle: str = ""
    name: str = ""
    description: Text | str = ""
    bio: Text | str = ""
    notes: Text | str = ""
    authors: list[Key] = []
    works: list[Key] = []
    by_statement: str = ""
    publish_date: str = ""
    first_publish_date: str = ""
    birth_date: str = ""
    death_date: str = ""
    publishers: list[str] = []
    number_of_pages: int | None = None
    isbn_13: list[str] = []
    isbn_10: list[str] = []
    subjects: list[str] = []


def read(link: Link) -> Reading:
    if not (found := link.match(rf"({_KEY})(?:/[^/.]*)?")):
        return None
    record = yield from _record(found[1])
    document = Document(
        title=": ".join(filter(None, [record.title or record.name, record.subtitle])),
        author=record.by_statement.rstrip("."),
        published=record.publish_date or record.first_publish_date,
        facts={
            "Born": record.birth_date,
            "Died": record.death_date,
            "Publisher": ", ".join(record.publishers),
            "Pages": str(record.number_of_pages or ""),
            "ISBN": ", ".join([*record.isbn_13, *record.isbn_10]),
            "Subjects": "; ".join(record.subjects),
        },
        site_name="Open Library",
    )
    description = record.description or record.bio
    if not description and record.works:
        with document.follow_up("The work's description"):
            description = (yield from _record(record.works[0].key)).description
    texts = (description, record.notes)
    document.body = [Markdown(each if isinstance(each, str) else each.value) for each in texts]
    document.partial = not description
    names: list[str] = []
    with document.follow_up("The authors' names", extra=True):
        for each in record.authors[:MOST_AUTHORS]:
            key = each.author.key if isinstance(each.author, Key) else each.author or each.key
            names.append((yield from _record(key)).name)
    if names:
        document.author = ", ".join(names) + " and others" * (len(record.authors) > len(names))
    return document


def _record(key: str) -> Asking[Record]:
    for _ in range(3):  # A merged record points to the one that took its place.
        if not re.fullmatch(_KEY, key):
            break
        record = yield from get_json(f"{ORIGIN}{key}.json", Record, API)
        if record.type.key == "/type/redirect":
            key = record.location if isinstance(record.location, str) else ""
        elif record.type.key != "/type/delete" and (record.title or record.name):
            return record
        else:
            break
    raise Unavailable("the record is deleted or empty")
