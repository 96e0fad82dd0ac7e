"""A feed as a readable list, and one of its entries as a page."""

import re
from html import escape

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents.feeds import Entry, Feed
from adaptive_fetch.extraction.documents.xml import MAX_DEPTH
from adaptive_fetch.extraction.html import convert
from adaptive_fetch.extraction.page import Page

_HEADING = re.compile(r"<(/?)h([1-6])(?=[\s>])", re.I)


def list_feed(feed: Feed, format: Format) -> Page:
    head = (
        f"<h1>{escape(feed.title)}</h1>" * bool(feed.title) + f"<p>{escape(feed.description)}</p>"
    )
    parts = [convert(head, format=format), *(_listed(entry, format) for entry in feed.entries)]
    fault = (
        f"The feed's XML is malformed after entry {len(feed.entries):,}, or nested more than "
        f"{MAX_DEPTH} deep; the rest is missing."
    )
    return Page(
        content="\n\n".join(filter(None, parts)),
        title=feed.title or None,
        metadata=Metadata(description=feed.description),
        kind="feed",
        partial=not feed.complete,
        warnings=() if feed.complete else (fault,),
    )


def entry_content(entry: Entry, format: Format) -> str:
    heading = f"<h1>{escape(entry.title)}</h1>" if entry.title else ""
    html = heading + (entry.content or entry.summary)
    return convert(html, url=entry.base or None, format=format)


def _listed(entry: Entry, format: Format) -> str:
    title = escape(entry.title or entry.published[:10] or "Untitled")
    details = [
        escape(each) for each in (re.sub(r"T\d.*", "", entry.published), entry.author) if each
    ]
    if entry.link and format == "markdown":
        title = f'<a href="{escape(entry.link)}">{title}</a>'
    elif entry.link:
        details.append(escape(entry.link))
    if file := escape(entry.enclosure):
        details.append(f'<a href="{file}">Attachment</a>' if format == "markdown" else file)
    # An entry's own headings go below its title, so that the list keeps its outline.
    body = _HEADING.sub(lambda h: f"<{h[1]}h{max(3, int(h[2]))}", entry.content or entry.summary)
    html = f"<h2>{title}</h2><p>{' · '.join(details)}</p>{body}"
    return convert(html, url=entry.base or None, format=format)
