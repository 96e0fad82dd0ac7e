"""The page's content, from JSON that it loaded but did not show.

Most such JSON is not content. A record counts only if it has prose under a name that content goes
by, is tied to this page, and nothing suggests that the page holds it back on purpose.
"""

import html
import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec
from msgspec import Struct, structs

from adaptive_fetch.contract.text import one_line, unescape
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.html import convert
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge import Judgement, judge
from adaptive_fetch.ladder.browser.render import Reading
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import LONG_TEXT_BYTES, Climb
from adaptive_fetch.safety.redaction import is_secret_name
from adaptive_fetch.transport import BrowserResponse

THIN_PAGE = 500  # Characters of content, from which on the page speaks for itself.
LEAST_PROSE = 200
_DEEPEST = 12  # Where a record is looked for.
_DEEPEST_BODY = 200  # Rich text nests far deeper.

_THIN = {"thin", "uncertain", "partial", "empty", "timeout"}
_CLOSED = {"auth_required", "paywall"}
_TITLES = ("title", "headline", "subject", "name", "heading")
_IDS = ("id", "slug", "uuid", "path", "url", "permalink", "handle")
_BODY = re.compile(
    r"(^|_)(body|content|contents|text|html|markdown|paragraphs?|blocks|sections|description"
    r"|summary|abstract|rendered|cooked|story|answer|transcript)$"
)
_BARE_BODIES = {"body", "content", "text", "html", "markdown", "paragraphs", "article_body"}
_NOT_CONTENT = re.compile(
    r"(^|_)(analytics|tracking|track|telemetry|metrics|beacon|collect|logs?|ads?|adverts?"
    r"|config|configuration|settings|preferences|flags|experiments?|manifest|i18n|l10n|locales?"
    r"|translations?|strings|consent|cookies?|gdpr|oauth|auth|tokens?|session|me|viewer|account"
    r"|errors?|related|recommended|recommendations?|trending|promos?|promotions?|banners?"
    r"|site|notifications?|nav|navigation|menus?|footer)($|_)"
)
_LOCKED = re.compile(
    r"paywall|premium|locked|gated|metered|restricted|(subscribers?|members?)_only|^(is_)?paid$"
    r"|requires?_(login|auth|subscription)|(login|auth|subscription)_required"
)
_OPEN = re.compile(
    r"^((is_|has_)?(access|accessible(_for_free)?|entitled)|is_free|can_(read|view))$"
)
_TIERS = {"paid", "premium", "members", "member", "subscriber", "subscribers", "locked", "denied"}
_OFFER = re.compile(r"subscri|\b(log|sign) ?(in|up)\b|members?\b|unlock|premium|upgrade", re.I)
_MARKUP = re.compile(r"</(p|div|h[1-6]|li|span|a|em|strong|pre|td)>|<br\s*/?>", re.I)


class Record(Struct, frozen=True):
    title: str
    html: str
    size: int  # Of its prose.
    ids: frozenset[str]


async def with_loaded_json(climb: Climb, reading: Reading) -> list[Candidate]:
    """The rendered page and, where that is thin, its content from the JSON."""
    rendered, response, options = reading.candidate, reading.response, climb.options
    if (
        not response.json
        or options.selector
        or options.whole_page
        or options.metadata_only
        or rendered.reason not in _THIN
        or len(rendered.page.content) >= THIN_PAGE
        or any(attempt.verdict in _CLOSED for attempt in climb.trace.attempts)
    ):
        return [rendered]
    long = sum(len(each.body) for each in response.json) > LONG_TEXT_BYTES
    work = partial(read_json, response, rendered.page, options.format)
    if (found := await climb.shared.compute(work, long=long)) is None:
        return [rendered]
    url, page, judgement = found
    climb.trace.flags.add("network_api_discovered")
    # The thin page must not end the ladder before the fuller reading is seen.
    rendered = structs.replace(
        rendered, judgement=structs.replace(rendered.judgement, complete=False)
    )
    loaded = structs.replace(
        rendered, source="network_api", url=url, page=page, judgement=judgement, bytes=None
    )
    return [rendered, loaded]


def read_json(
    response: BrowserResponse, shown: Page, format: Format
) -> tuple[str, Page, Judgement] | None:
    """The URL of the JSON that holds the page's content, and that content; or None."""
    if _OFFER.search(shown.content) or _is_withheld(shown.metadata.json_ld):
        return None
    names = _names_in(response.url)
    seen = one_line(f"{shown.title or ''} {shown.content}").replace("\\", "").casefold()
    choices: list[tuple[bool, int, str, list[Record]]] = []
    for loaded in response.json:
        try:
            data = msgspec.json.decode(loaded.body.encode(errors="replace"))
        except (msgspec.DecodeError, RecursionError):
            continue
        if _is_withheld(data):
            return None
        # A word of the page's own address, as in /docs/analytics, says nothing against its data.
        path = [part for part in urlsplit(loaded.url).path.split("/") if part.lower() not in names]
        if _NOT_CONTENT.search(_words("/".join(path))):
            continue
        records = list(_records(data))
        own = [
            r for r in records if r.ids & names or (len(r.title) > 7 and r.title.casefold() in seen)
        ]
        tied = bool(own or names & _names_in(loaded.url))
        # With no tie, only a blank page takes it: one document, or a home page's list.
        lone = (len(records) == 1 or not names) and len(shown.content) < 100
        if tied or lone:
            records = own or records
            choices.append((tied, sum(record.size for record in records), loaded.url, records))
    enough = max(LEAST_PROSE, 2 * len(shown.content))
    choices = [choice for choice in choices if choice[1] >= enough]
    if not choices:
        return None
    tied, _, url, records = max(choices, key=lambda choice: choice[:2])
    level = 1 if len(records) == 1 else 2
    fragment = "".join(
        (f"<h{level}>{html.escape(record.title)}</h{level}>" if record.title else "") + record.html
        for record in records
    )
    page = Page(
        content=convert(fragment, url=response.url, format=format),
        title=(records[0].title if level == 1 else None) or shown.title,
        metadata=shown.metadata,
        kind="api",
    )
    judgement = judge(page, url=response.url, requested_url=response.url, status=200, headers={})
    if not judgement.ok:
        return None
    if not (tied and level == 1):
        judgement = Judgement("uncertain", score=judgement.score / 2, evidence=judgement.evidence)
    return url, page, judgement


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+", "_", name).lower()


def _names_in(url: str) -> set[str]:
    """What an address calls its subject: the last part of its path or route, and query values."""
    parts = urlsplit(url)
    paths = (parts.path, parts.fragment.partition("?")[0])
    names = [re.sub(r"\.\w{2,5}$", "", path.rstrip("/").rpartition("/")[2]) for path in paths]
    names += [pair.partition("=")[2] for pair in parts.query.split("&") if len(pair) > 6]
    return {unquote(name).lower() for name in names} - {"", "index", "true", "false"}


def _fields(value: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, each in value.items():
        if not _NOT_CONTENT.search(name := _words(key)) and not is_secret_name(key):
            yield name, each


def _records(value: Any, depth: int = 0) -> Iterator[Record]:
    if isinstance(value, dict) and depth < _DEEPEST:
        fields = dict(_fields(value))
        title = next(filter(None, (_title(fields.get(name)) for name in _TITLES)), "")
        # Without a title, a nested object is an envelope around a record rather than its body.
        bodies = [
            each
            for name, each in fields.items()
            if (_BODY.search(name) if title else name in _BARE_BODIES and not _holds_titles(each))
        ]
        pieces = _distinct([piece for body in bodies for piece in _pieces(body, depth)])
        if size := sum(len(_plain(piece)) for piece in pieces if _is_prose(_plain(piece))):
            ids = (str(value.get(name, "")).rstrip("/").rpartition("/")[2] for name in _IDS)
            yield Record(title, "".join(pieces), size, frozenset(map(str.lower, ids)))
            return
        value = list(fields.values())
    if isinstance(value, list) and depth < _DEEPEST:
        for each in value:
            yield from _records(each, depth + 1)


def _holds_titles(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict) and any(name in first for name in _TITLES)


def _title(value: Any) -> str:
    value = value.get("rendered") if isinstance(value, dict) else value
    return one_line(unescape(value))[:300] if isinstance(value, str) else ""


def _pieces(value: Any, depth: int) -> Iterator[str]:
    """A body as HTML, be it markup, plain text, or a list of blocks."""
    if isinstance(value, str):
        if _MARKUP.search(value):
            yield value
        elif " " in value or not value.isascii():  # A bare word is an id, a type or a token.
            yield "".join(f"<p>{html.escape(part)}</p>" for part in re.split(r"\n\s*\n", value))
    elif isinstance(value, list) and depth < _DEEPEST_BODY:
        for each in value:
            yield from _pieces(each, depth + 1)
    elif isinstance(value, dict) and depth < _DEEPEST_BODY:
        for name, each in _fields(value):
            if name in _TITLES and name != "name" and _title(each):
                yield f"<h2>{html.escape(_title(each))}</h2>"
            elif _BODY.search(name) or name in ("children", "data", "value", "items"):
                yield from _pieces(each, depth + 1)


def _distinct(pieces: list[str]) -> list[str]:
    """Without a second form of the same text, such as Markdown beside HTML, or a lead."""
    starts: dict[str, str] = {}
    for piece in pieces:
        start = re.sub(r"\W", "", _plain(piece))[:100]
        starts[start] = max(starts.get(start, ""), piece, key=len)
    return list(starts.values())


def _plain(markup: str) -> str:
    return unescape(re.sub(r"<[^<>]*>", " ", markup))


def _is_prose(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    spaced = text.count(" ") > len(text) / 20 or not text.isascii()
    return (
        len(text) > 30
        and letters > 0.6 * len(text)
        and spaced
        and text.count("{") < 3 + len(text) / 200
    )


def _is_withheld(value: Any, depth: int = 0) -> bool:
    """Whether the data itself says that the reader has no right to it."""
    if depth > _DEEPEST or not isinstance(value, dict | list):
        return False
    if isinstance(value, dict):
        for name, each in _fields(value):
            said = each.lower() if isinstance(each, str) else each
            if isinstance(each, dict):  # As in {"paywall": {"active": true}}.
                said = any(flag is True for flag in each.values()) or None
            if (
                (_LOCKED.search(name) and said and said != "false")
                or (_OPEN.search(name) and (said is False or said == "false"))
                or (name in ("access", "tier", "visibility", "audience") and str(said) in _TIERS)
                or _is_withheld(each, depth + 1)
            ):
                return True
        return False
    return any(_is_withheld(each, depth + 1) for each in value)
