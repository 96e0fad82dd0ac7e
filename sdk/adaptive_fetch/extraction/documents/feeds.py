"""RSS, Atom and JSON Feed, parsed into one shape."""

import re
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, tostring

import can_ada
from msgspec import Struct, structs

from adaptive_fetch.contract.text import one_line, unescape
from adaptive_fetch.extraction.documents.text import decode_text, lines_as_html, load_json
from adaptive_fetch.extraction.documents.xml import local_name, parse_xml

_PASTED_HTML = re.compile(r"<(description|content:encoded)>(.*?)(?:</\1>|\Z)", re.S)
_MOST_INHERITED = 2048  # A feed's author and base are written again in each entry.
_HTML_SIGN = re.compile(r"</(?:p|a|div|li)>|<br ?/?>")
# What prose and code, with their `x<y` and `List<String>`, do not have.
_MARKUP = re.compile(
    r"""</[a-z][\w:-]*>|<!--|<(?:[bh]r|p|li)\s*/?>|<img\s|<[a-z][\w:-]*\s[^<>="']*=["']""", re.I
)


class Entry(Struct, frozen=True, kw_only=True):
    """A post. `content` and `summary` are HTML; whatever the feed leaves out is empty."""

    id: str = ""
    title: str = ""
    link: str = ""
    author: str = ""
    published: str = ""  # ISO 8601, or as written where it cannot be read.
    content: str = ""
    summary: str = ""
    enclosure: str = ""  # The URL of an attached file, such as a podcast's episode.
    base: str = ""  # What the HTML's links are relative to.


class Feed(Struct, frozen=True, kw_only=True):
    title: str = ""
    link: str = ""
    description: str = ""
    entries: tuple[Entry, ...] = ()
    complete: bool = True  # False where a fault in the XML hides the later entries.


def parse_feed(body: bytes | str, *, url: str, charset: str | None = None) -> Feed | None:
    """The feed in a body, or None if it is something else."""
    text = body if isinstance(body, str) else decode_text(body, charset)
    if text.lstrip().startswith("{"):
        return _json_feed(load_json(text), url)
    root, complete = parse_xml(text)
    if not complete:  # The usual fault is HTML that was pasted in as it is.
        root, complete = parse_xml(_PASTED_HTML.sub(_as_cdata, text))
    if root is None or local_name(root) not in ("rss", "feed", "RDF"):
        return None
    prefix = root.tag.removesuffix("feed") if local_name(root) == "feed" else ""
    for element in root.iter() if prefix else ():
        element.tag = element.tag.removeprefix(prefix)
    channel = root if root.tag == "feed" else root.find("channel")
    if channel is None:
        return None
    items = channel.findall("entry") or channel.findall("item") or root.findall("item")
    if channel is root and not items and "atom" not in str(root.attrib).lower():
        return None  # Other formats call their root "feed" too.
    base = _absolute(root.get("xml:base"), url) or url
    fields, author = _children(channel), _inherited(_author(channel))
    entries = (_entry(item, base, author) for item in items if "cut" not in item.attrib)
    return Feed(
        title=_title(fields.get("title")),
        link=_link(channel, base),
        description=_title(_first(fields, "description", "subtitle")),
        entries=tuple(entries),
        complete=complete,
    )


def _inherited(text: str | None) -> str:
    return text if text and len(text) <= _MOST_INHERITED else ""


def _as_cdata(found: re.Match[str]) -> str:
    tag, html = found.groups()
    return f"<{tag}><![CDATA[{html}]]></{tag}>" if "<" in html and "]]>" not in html else found[0]


def _entry(item: Element, base: str, feed_author: str) -> Entry:
    fields = _children(item)
    if (group := fields.get("media:group")) is not None:
        fields = _children(group) | fields
    base = _absolute(item.get("xml:base"), base) or base
    identifier = _first(fields, "guid", "id")
    link = _absolute(_text(fields.get("feedburner:origLink")), base) or _link(item, base)
    if not link and identifier is not None and identifier.get("isPermaLink") != "false":
        link = _absolute(_text(identifier), None)
    content = _first(fields, "encoded", "content")
    attached = [
        each.get("url") or each.get("href")
        for each in item
        if "enclosure" in (each.tag, each.get("rel"))
    ]
    entry = Entry(
        id=_text(identifier),
        title=_title(_first(fields, "title", "dc:title")),
        link=link,
        author=_author(item) or feed_author,
        published=_date(_text(_first(fields, "published", "pubDate", "dc:date", "updated"))),
        content=_html(content),
        summary=_html(
            _first(fields, "description", "summary", "media:description", "itunes:summary")
        ),
        enclosure=_absolute(attached[0], base) if attached else "",
        base=_absolute(None if content is None else content.get("xml:base"), base)
        or (base if "xml:base" in item.attrib else link or base),
    )
    return _with_words(entry)


def _with_words(entry: Entry) -> Entry:
    """Content that is only a picture or a player must not hide the summary."""
    if not entry.summary or unescape(re.sub(r"<[^<>]*>", "", entry.content)).strip():
        return entry
    shown = "<img" in entry.summary  # Then it is the same picture, as a rule.
    return structs.replace(entry, content="", summary=entry.content * (not shown) + entry.summary)


def _children(parent: Element) -> dict[str, Element]:
    """The first child of each name that holds anything."""
    return {
        local_name(each) if each.tag.endswith((":encoded", ":updated")) else each.tag: each
        for each in reversed(parent)
        if len(each) or (each.text and not each.text.isspace())
    }


def _first(fields: dict[str, Element], *names: str) -> Element | None:
    return next((fields[name] for name in names if name in fields), None)


def _text(element: Element | None) -> str:
    return "" if element is None else one_line("".join(element.itertext()))


def _title(element: Element | None) -> str:
    """Atom says whether a title is HTML. RSS does not, so `<T>` stays there and `<em>` goes."""
    text = _text(element)
    if element is None or element.get("type") in ("text", "xhtml"):
        return text
    if element.get("type") == "html" or re.search(r"</\w+>|<br ?/?>", text):
        text = re.sub(r"</?[a-zA-Z][^<>]*>", "", re.sub(r"</p>|<br ?/?>", " ", text))
    return one_line(re.sub(r"&#?\w+;", lambda found: unescape(found[0]), text))


def _html(element: Element | None) -> str:
    if element is None:
        return ""
    if len(element):  # Atom's XHTML, or RSS whose HTML was not escaped.
        for each in element.iter():
            each.tag = local_name(each)
        inner = "".join(tostring(child, "unicode", method="html") for child in element)
        return escape(element.text or "") + inner
    text, kind = (element.text or "").strip(), element.get("type", "")
    # Atom's default is plain text, but some feeds and podcasts put HTML there and do not say so.
    if not kind and _HTML_SIGN.search(text):
        return text
    if "html" in kind or element.tag == "description" or element.tag.endswith(":encoded"):
        return text if _MARKUP.search(text) else lines_as_html(unescape(text))
    # Any other media type is base64 (RFC 4287, 4.1.3.3).
    return lines_as_html(text) if "/" not in kind or kind.startswith("text/") else ""


def _author(parent: Element) -> str:
    for tag in ("dc:creator", "author", "itunes:author"):
        names = [_text(each.find("name")) or _text(each) for each in parent if each.tag == tag]
        # RSS writes "address (Name)".
        if author := ", ".join(re.sub(r"^[^\s@]+@\S+ \((.+)\)$", r"\1", n) for n in names if n):
            return author
    return ""


def _link(parent: Element, base: str) -> str:
    links = [each for each in parent.findall("link") if each.get("rel", "alternate") == "alternate"]
    links.sort(key=lambda each: "html" not in each.get("type", "html"))
    return _absolute(links[0].get("href") or _text(links[0]), base) if links else ""


def _absolute(link: str | None, base: str | None) -> str:
    """An http or https URL, or nothing."""
    base = _inherited(base)
    with suppress(ValueError, TypeError):
        if link:
            parsed = can_ada.parse(base) + link if base else can_ada.parse(link)
            return parsed.href if parsed.protocol in ("http:", "https:") else ""
    return ""


def _date(text: str) -> str:
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            return text if len(text) <= 10 else parse(text).isoformat()
    return text


def _json_feed(data: Any, url: str) -> Feed | None:
    if "jsonfeed.org" not in _string(data, "version") or not isinstance(data.get("items"), list):
        return None
    author = _inherited(_json_author(data))
    return Feed(
        title=one_line(_string(data, "title")),
        link=_absolute(_string(data, "home_page_url"), url),
        description=one_line(_string(data, "description")),
        entries=tuple(_json_entry(i, url, author) for i in data["items"] if isinstance(i, dict)),
    )


def _json_entry(item: dict[str, Any], url: str, feed_author: str) -> Entry:
    link = _absolute(_string(item, "url"), url) or _absolute(_string(item, "id"), None)
    files = item.get("attachments")
    entry = Entry(
        id=one_line(_string(item, "id")),
        title=one_line(_string(item, "title")),
        link=link,
        author=_json_author(item) or feed_author,
        published=_date(
            one_line(_string(item, "date_published") or _string(item, "date_modified"))
        ),
        content=_string(item, "content_html") or lines_as_html(_string(item, "content_text")),
        summary=lines_as_html(_string(item, "summary")),
        enclosure=_absolute(_string(files[0], "url"), url)
        if isinstance(files, list) and files
        else "",
        base=link or url,
    )
    return _with_words(entry)


def _json_author(item: dict[str, Any]) -> str:
    authors = item.get("authors")  # Version 1.0 has one `author`.
    authors = authors if isinstance(authors, list) else [item.get("author")]
    return one_line(", ".join(filter(None, (_string(each, "name") for each in authors))))


def _string(item: Any, key: str) -> str:
    value = item.get(key) if isinstance(item, dict) else None
    return value.encode(errors="ignore").decode() if isinstance(value, str) else ""
