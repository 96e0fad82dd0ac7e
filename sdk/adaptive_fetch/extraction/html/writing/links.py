"""Where links and images point: absolute, and never a script or inline data."""

import re
from collections.abc import Iterator
from itertools import islice

import can_ada
from turbohtml import Element

from adaptive_fetch.contract.text import MOST_EXPANSION, printable

_ORDINARY = re.compile(r"(?:https?://|(/)(?![/.]))[-a-zA-Z0-9_/.?=%#:+,@!~*&]+")
_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_SCHEMES = frozenset({"http", "https", "mailto", "tel", "ftp", "ftps", "sms", "irc", "xmpp", "doi"})
_PAIRED = re.compile(r"[^()]*(?:\([^()]*\)[^()]*)*")
_BREAKS_A_LINK = re.compile(r'[ <>\\`|"]')
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
# A lazily loaded image keeps its address in one of these, and a placeholder in `src`.
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "data")
_SPECKS = frozenset({"0", "1", "2", "0px", "1px"})
_MAX_URL = 8192


class Links:
    def __init__(self, base: str | None) -> None:
        base = printable(base) if base and len(base) <= _MAX_URL else ""
        self._base = can_ada.parse(base) if can_ada.can_parse(base) else None
        if self._base is not None and self._base.has_credentials():
            self._base.username = self._base.password = ""
        on_web = self._base is not None and self._base.protocol in ("http:", "https:")
        self._origin = self._base.origin if self._base and on_web else None
        self._targets: dict[Element, str] = {}
        self._total = 0

    def target(self, link: Element) -> str:
        """A Markdown destination, or "" where the link leads nowhere that may be shown."""
        if self._total > MOST_EXPANSION:
            return ""
        target = self._targets.get(link)
        if target is None:
            href = link.attr("href")
            target = self._targets[link] = self._destination(href) if href and href != "#" else ""
        self._total += len(target)
        return target

    def source(self, image: Element) -> str:
        if image.attr("width") in _SPECKS or image.attr("height") in _SPECKS:
            return ""
        for address in _addresses(image) if self._total <= MOST_EXPANSION else ():
            if address and (source := self._destination(address)):
                self._total += len(source)
                return source
        return ""

    def _destination(self, url: str) -> str:
        if len(url) > _MAX_URL:
            return ""
        # Most need no parsing.
        if (ordinary := _ORDINARY.fullmatch(url)) and "/." not in url:
            if not ordinary[1]:
                return url
            if self._origin:
                return self._origin + url
        url = printable(url).strip()
        if self._base is not None:
            try:
                url = str(self._base + url)
            except ValueError:
                return ""
        url = url.replace("\t", "").replace("\n", "")
        url = _BREAKS_A_LINK.sub(lambda found: f"%{ord(found[0]):02X}", url)
        if (scheme := _SCHEME.match(url)) and scheme[1].lower() not in _SCHEMES:
            return ""
        if ("(" in url or ")" in url) and not _PAIRED.fullmatch(url):
            url = url.replace("(", "%28").replace(")", "%29")
        return _ENTITY.sub(r"\\&", url)


def _addresses(image: Element) -> Iterator[str | None]:
    """Its own, and then those of its <source> or its <noscript> twin, if a script loads it."""
    yield from map(image.attr, _SOURCES)
    yield from (image.attr(name) for name in image.attrs if name.endswith("src"))
    for each in (image, *islice(image.previous_siblings, 4)):
        if isinstance(each, Element) and (each is image or each.tag == "source"):
            listed = (each.attr("data-srcset") or each.attr("srcset") or "").split(None, 1)
            yield listed[0].rstrip(",") if listed else None
    for each in islice(image.next_siblings, 2):
        if isinstance(each, Element) and each.tag == "noscript":
            yield from (twin.attr("src") for twin in each.select("img")[:1])
