"""Tells the kinds of text apart: a feed, JSON, XML, CSV, Markdown or plain text."""

import re

from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents.feed_list import list_feed
from adaptive_fetch.extraction.documents.feeds import parse_feed
from adaptive_fetch.extraction.documents.markdown import read_markdown
from adaptive_fetch.extraction.documents.sniffing import MARKDOWN_SUFFIXES, suffix_of
from adaptive_fetch.extraction.documents.tables import is_table, read_table
from adaptive_fetch.extraction.documents.text import decode_text, fenced, json_extent
from adaptive_fetch.extraction.documents.xml import is_cut_off
from adaptive_fetch.extraction.page import Kind, Page

_LONGEST_REFUSAL = 600  # Characters.
_FEED_SIGN = re.compile(r"<(?:\w+:)?(?:rss|feed|RDF)[\s>]|jsonfeed\.org")
_CSV_TYPES = ("/csv", "/x-csv", "-separated-values")
_MARKUP = re.compile(r"</[a-z]\w*>|<(?:!doctype|html|body|br|p|pre|meta)[\s/>]", re.I)
_QUOTED_VALUE = re.compile(r'[,;\t]"[^"]*"(?=[,;\t\n])')  # In CSV it may hold tags.
_MARKDOWN_OR_PAGE = re.compile(
    r"^(#{1,6} |```|===)|<(?:!doctype|html|head|body|title|script|style|pre)[\s>]", re.I | re.M
)


def read_textual(
    body: bytes, url: str, media_type: str, charset: str | None, format: Format
) -> Page | None:
    """None where the text is none of these after all, and its label says HTML."""
    text = decode_text(body, charset)
    start = text.lstrip()[:1]
    if start in ("<", "{") and _FEED_SIGN.search(text) and (feed := parse_feed(text, url=url)):
        return list_feed(feed, format)
    extent = json_extent(text) if start in ("{", "[") or "json" in media_type else None
    if extent or "json" in media_type:
        return _data(text if start else "", "json", cut=extent == "cut")
    suffix = suffix_of(url)
    if "html" in media_type and not (suffix in MARKDOWN_SUFFIXES and _is_markdown(text)):
        if _MARKUP.search(_QUOTED_VALUE.sub("", text)) or not text.strip():
            return None
        if is_table(text):
            return read_table(text, format)
        is_file = suffix in ("txt", "log", "csv", "tsv") or _is_tagless(text)
        return Page(content=text, kind="text") if is_file else None
    if not start:
        return Page(kind="text")
    if media_type.endswith("markdown") or suffix in MARKDOWN_SUFFIXES:
        return read_markdown(text, format)
    if media_type.endswith(_CSV_TYPES) or suffix in ("csv", "tsv"):
        return read_table(text, format)
    if start == "<" and ("xml" in media_type or suffix == "xml" or text.startswith("<?xml")):
        # Outside a code block, a Markdown renderer would take the tags for HTML and hide them.
        content = fenced(text.strip(), "xml") if format == "markdown" else text
        return _data(content, "xml", cut=is_cut_off(text))
    return Page(content=text, kind="text")


def _is_tagless(text: str) -> bool:
    """As HTML it would lose its lines, and all after a `<`. A short one may be a refusal."""
    return len(text) > _LONGEST_REFUSAL and not re.search(r"<\w[^<>]{0,2000}>|&#?\w{2,8};", text)


def _is_markdown(text: str) -> bool:
    """A code host serves a page at a Markdown file's URL. Each may quote the other, further on."""
    first = _MARKDOWN_OR_PAGE.search(text)
    return bool(first[1]) if first else not re.search(r"^\s*<|</(?:p|div|h1)>", text, re.I)


def _data(content: str, kind: Kind, *, cut: bool) -> Page:
    """Without a Content-Length, only the syntax shows that the end is missing."""
    warnings = (f"The {kind.upper()} breaks off before its end.",) if cut else ()
    return Page(content=content, kind=kind, partial=cut, warnings=warnings)
