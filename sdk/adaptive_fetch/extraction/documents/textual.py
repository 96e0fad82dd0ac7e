"""Tells the kinds of text apart: a feed, JSON, XML, CSV, Markdown or plain text."""

import re

from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents.feed_list import list_feed
from adaptive_fetch.extraction.documents.feeds import parse_feed
from adaptive_fetch.extraction.documents.markdown import read_markdown
from adaptive_fetch.extraction.documents.tables import read_table
from adaptive_fetch.extraction.documents.text import decode_text, fenced, load_json
from adaptive_fetch.extraction.page import Page

_FEED_SIGN = re.compile(r"<(?:\w+:)?(?:rss|feed|RDF)[\s>]|jsonfeed\.org")
_CSV_TYPES = ("/csv", "/x-csv", "-separated-values")


def read_textual(
    body: bytes, url: str, media_type: str, charset: str | None, format: Format
) -> Page | None:
    """None where the text is none of these after all, and its label says HTML."""
    text = decode_text(body, charset)
    start = text.lstrip()[:1]
    if start in ("<", "{") and _FEED_SIGN.search(text) and (feed := parse_feed(text, url=url)):
        return list_feed(feed, format)
    if "json" in media_type or (start in ("{", "[") and load_json(text) is not None):
        return Page(content=text if start else "", kind="json")
    if "html" in media_type:
        return None
    if not start:
        return Page(kind="text")
    suffix = re.split("[?#]", url)[0].rpartition(".")[2].lower()
    if media_type.endswith("markdown") or suffix in ("md", "markdown", "mdx"):
        return read_markdown(text, format)
    if media_type.endswith(_CSV_TYPES) or suffix in ("csv", "tsv"):
        return read_table(text, format)
    if start == "<" and ("xml" in media_type or suffix == "xml" or text.startswith("<?xml")):
        # Outside a code block, a Markdown renderer would take the tags for HTML and hide them.
        return Page(
            content=fenced(text.strip(), "xml") if format == "markdown" else text, kind="xml"
        )
    return Page(content=text, kind="text")
