"""What a page says about itself."""

import re

from turbohtml import Document

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.extraction.metadata.author import find_author
from adaptive_fetch.extraction.metadata.byline import Byline
from adaptive_fetch.extraction.metadata.dates import find_published
from adaptive_fetch.extraction.metadata.statements import Statements
from adaptive_fetch.extraction.metadata.title import find_title

__all__ = ["read_metadata"]

_FEED_TYPES = {"application/rss+xml", "application/atom+xml", "application/feed+json"}
_LANGUAGE = re.compile(r"([a-zA-Z]{2,3})((?:[-_][a-zA-Z0-9]{2,8}){0,3})(?:[,;\s]|$)")


def read_metadata(document: Document, url: str | None) -> tuple[str | None, Metadata]:
    """The page's title, without the site's name, and its metadata."""
    page = Statements(document, url)
    canonical, feeds, oembeds = _links(page)
    canonical = canonical or page.absolute(page.meta("og:url"))
    site_name = page.meta("og:site_name", "application-name") or page.name(page.field("publisher"))
    title, heading = find_title(page, site_name, url or canonical)
    byline = Byline(heading)
    return title, Metadata(
        canonical_url=canonical,
        description=page.meta("description", "og:description", "twitter:description")
        or page.text("description"),
        feed_urls=feeds,
        oembed_urls=oembeds,
        open_graph={key[3:]: value for key, value in page.metas.items() if key[:3] == "og:"},
        json_ld=page.json_ld,
        author=find_author(page, site_name, byline),
        published=find_published(page, url or canonical, byline),
        language=_language(page),
        site_name=site_name or None,
    )


def _links(page: Statements) -> tuple[str | None, list[str], list[str]]:
    stated = page.document.select_one("link[rel~=canonical i]")
    canonical = page.absolute(stated.attr("href")) if stated else None
    feeds: dict[str, None] = {}
    oembeds: dict[str, None] = {}
    for link in page.document.select("link[type*='+']"):
        kind = (link.attr("type") or "").partition(";")[0].strip().lower()
        found = feeds if kind in _FEED_TYPES else oembeds if kind.endswith("+oembed") else None
        if found is not None and (target := page.absolute(link.attr("href"))):
            found[target] = None
    return canonical, list(feeds), list(oembeds)


def _language(page: Statements) -> str | None:
    root = page.document.root
    for stated in (
        root and (root.attr("lang") or root.attr("xml:lang")),
        page.meta("content-language", "og:locale", "dc.language", "language"),
        page.field("inLanguage"),
    ):
        if isinstance(stated, str) and (tag := _LANGUAGE.match(stated.strip())):
            parts = tag[2].replace("_", "-").split("-")[1:]
            cased = [part.upper() if len(part) == 2 else part.title() for part in parts]
            return "-".join([tag[1].lower(), *cased])
    return None
