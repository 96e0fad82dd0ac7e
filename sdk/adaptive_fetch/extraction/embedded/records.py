"""Find, in application data of unknown shape, the one record that is this page."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from adaptive_fetch.extraction.embedded.markup import as_html, is_prose, tree_as_html

_BODY = re.compile(
    r"(?:article|post|story|page|main|full|rendered)?_?"
    r"(?:body|content|html|text|markdown|paragraphs|blocks|cooked)_?(?:html|text|markdown|blocks)?"
)
_TITLES = ("title", "headline", "heading", "name")
_NOT_THE_PAGE = re.compile(
    "i18n|translat|locale|messages|config|settings|footer|header|menu|nav|cookie|consent|banner"
    "|modal|legal|related|recommend|comments|^next$|^prev|promo|newsletter|error|author"
)
# What a site puts on many pages, and on the post's own page too.
_SHOWCASE = re.compile("featured|latest|recent|popular|trending|pinned|^site$", re.I)
_LEAST = 100
_MOST_VALUES = 200_000
_NESTED = (dict, list)


class Record(NamedTuple):
    title: str
    slug: str
    body: str  # HTML, or a string as the data has it.
    listed: bool  # One of many in a list, such as the latest posts.
    is_html: bool = True

    @property
    def html(self) -> str:
        """Markdown is slow to read, so only the chosen record's is."""
        return self.body if self.is_html else as_html(self.body)


class Wanted(NamedTuple):
    """What tells this page's record from another's. Either may be empty."""

    title: str
    url: str


def own_address(requested: str, canonical: str) -> str:
    """One shell may serve every address with one canonical link, so that counts only for an id."""
    name = slug_of(requested)
    is_id = not name or (any(map(str.isdigit, name)) and name.count("-") < 2)
    return canonical if is_id and slug_of(canonical) else requested


def slug_of(url: str) -> str:
    """The last part of a path, without what a server adds to it."""
    path = unquote(re.sub(r"(?s)^\w+://[^/?#]*|[?#].*", "", url)).lower()
    return re.sub(r"(?:/index)?\.(?:html?|php|aspx?)$", "", path).rstrip("/").rpartition("/")[2]


def own_record(values: Sequence[Any], wanted: Wanted) -> Record | None:
    """The record with the page's title or address, or else the only one that there is."""
    records = list({each.body: each for each in _records(values)}.values())
    name, slug = _letters(wanted.title), slug_of(wanted.url)

    def has_path(record: Record) -> bool:
        return bool(slug) and slug == slug_of(record.slug)

    own = [
        each
        for each in records
        if (
            len(its := _letters(each.title)) > 3
            and (its == name or (len(its) > 12 and its in name))
        )
        or has_path(each)
    ]
    if own:
        # The title of a series' second part holds that of its first.
        return max(own, key=lambda each: (has_path(each), len(each.title), len(each.body)))
    if len(records) == 1 and not records[0].listed:
        if slug and slug_of(records[0].slug) not in unquote(wanted.url).lower():
            return None
        # A shell's title is often just the site's; a long one names some other text.
        words = set(re.findall(r"\w{4,}", wanted.title.lower()))
        text = f"{records[0].title} {records[0].body}".lower()
        if len(words) < 4 or 2 * sum(word in text for word in words) >= len(words):
            return records[0]
    return None


def _records(values: Sequence[Any]) -> Iterator[Record]:
    pending: list[tuple[Any, bool]] = [(value, False) for value in values]
    seen: set[int] = set()  # Nuxt's data may refer to itself.
    budget = [_MOST_VALUES]
    while pending and len(seen) < _MOST_VALUES and budget[0] > 0:
        value, listed = pending.pop()
        if isinstance(value, Record):
            yield value
        if not isinstance(value, _NESTED) or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, list):
            many = listed or sum(isinstance(each, dict) for each in value) > 1
            pending += [(each, many) for each in value if isinstance(each, _NESTED)]
            continue
        bodies = {}
        if named := [key for key in value if _names_a_body(key[:40])]:
            title = next(filter(None, (_string(value.get(key)) for key in _TITLES)), "")
            bodies = {
                key: _body(value[key], budget)
                for key in named
                if isinstance(value[key], str) or (title and not _has_title(value[key]))
            }
            key, body = max(bodies.items(), key=lambda pair: len(pair[1]), default=("", ""))
            if len(body) > _LEAST and budget[0] >= 0:
                is_html = not isinstance(value[key], str)
                yield Record(title, _string(value.get("slug")), body, listed, is_html)
        pending += [
            (field, listed or _is_a_showcase(key[:40]))
            for key, field in value.items()
            if isinstance(field, _NESTED) and not bodies.get(key) and _may_be_the_page(key[:40])
        ]


def _body(value: Any, budget: list[int]) -> str:
    if not isinstance(value, str):
        return tree_as_html(value, budget)
    budget[0] -= len(value) // 100
    return value if is_prose(value) else ""


@lru_cache(2048)  # Data repeats a few keys many times.
def _names_a_body(key: str) -> bool:
    return bool(_BODY.fullmatch(key.lower()))


@lru_cache(2048)
def _may_be_the_page(key: str) -> bool:
    return not _NOT_THE_PAGE.search(key.lower())


@lru_cache(2048)
def _is_a_showcase(key: str) -> bool:
    return bool(_SHOWCASE.search(key))


def _has_title(value: Any) -> bool:
    return isinstance(value, dict) and "title" in value


def _string(value: Any) -> str:
    if isinstance(value, dict):  # WordPress's and Sanity's wrappers.
        value = value.get("rendered") or value.get("current")
    return value[:300] if isinstance(value, str) else ""


def _letters(text: str) -> str:
    return "".join(re.findall(r"\w+", text.lower()))
