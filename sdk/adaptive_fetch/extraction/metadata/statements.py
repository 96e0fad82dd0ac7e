"""A page's meta tags and JSON-LD, read once for all who ask."""

import html
import re
from functools import cached_property
from typing import Any

import can_ada
from turbohtml import Document, Element

from adaptive_fetch.contract.text import one_line
from adaptive_fetch.extraction.metadata.json_ld import items, read_json_ld, type_of

_WORKS = ("Article", "Posting", "Recipe", "Question", "Report", "HowTo", "Book", "Episode")
# With its semicolon, so that "&copy=1" in a URL stays.
_ENTITY = re.compile(r"&#?\w{2,8};")


class Statements:
    def __init__(self, document: Document, url: str | None) -> None:
        self.document = document
        self.base = base_url(document, url)
        self.metas: dict[str, str] = {}
        for tag in document.select("meta[content]"):
            key = tag.attr("property") or tag.attr("name") or tag.attr("http-equiv")
            if key and (value := tidy(tag.attr("content") or "")):
                self.metas.setdefault(tidy(key).lower(), value)
        self.json_ld = read_json_ld(document)
        self.items = list(items(self.json_ld))
        kinds = [(type_of(item), item) for item in self.items]
        self.works = [item for kind, item in kinds if any(work in kind for work in _WORKS)]
        self._pages = [item for kind, item in kinds if "Page" in kind or kind == "Review"]
        self.is_product = any(kind.startswith("Product") for kind, _ in kinds) and not self.works

    def meta(self, *keys: str) -> str:
        for key in keys:
            if key in self.metas:
                return self.metas[key]
        return ""

    def field(self, key: str) -> Any:
        """A JSON-LD property of the work on this page, or else of the page."""
        for item in self.works or self._pages:
            if value := item.get(key):
                return value
        return None

    def text(self, key: str) -> str:
        value = self.field(key)
        return tidy(value) if isinstance(value, str) else ""

    def name(self, value: Any) -> str:
        """The name of a JSON-LD person or organisation, given in place or by reference."""
        if isinstance(value, dict):
            value = value.get("name") or self._names.get(str(value.get("@id")))
        return tidy(value) if isinstance(value, str) else ""

    @cached_property
    def _names(self) -> dict[str, Any]:
        return {str(it["@id"]): it["name"] for it in self.items if "@id" in it and "name" in it}

    def absolute(self, link: str | None) -> str | None:
        return absolute(link, self.base)


def base_url(document: Document, url: str | None) -> str | None:
    base = document.select_one("base[href]")
    return (base and absolute(base.attr("href"), url)) or absolute(url, None)


def absolute(link: str | None, base: str | None) -> str | None:
    """The http or https URL that a link leads to."""
    if not link or link.isspace():
        return None
    try:
        target: str = (can_ada.parse(base) + link if base else can_ada.parse(link)).href
    except (ValueError, TypeError):
        return None
    return target if target.startswith(("https://", "http://")) else None


def tidy(text: str) -> str:
    """One printable line. Templates often escape a value twice."""
    if "&" in text and ";" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text.strip() if text.isprintable() and "  " not in text else one_line(text)


def shown_text(element: Element) -> str:
    return tidy(element.to_text())
