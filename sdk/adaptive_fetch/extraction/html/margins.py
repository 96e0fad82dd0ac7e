"""Which parts of a page are plainly the site's own: its menus, its footer and its pop-ups.

They are a third of a page's tree, so the walk folds each into one block without entering it.
"""

from functools import cached_property

from turbohtml import Element, Node

from adaptive_fetch.extraction.mounts import MAIN

_MENUS = ("menu", "sub-menu", "nav", "navbar", "navigation", "footer", "site-footer", "sidebar")
_POP_UPS = ("modal", "popup", "mfp-hide", "elementor-location-popup")
# Besides <aside>, <footer>, <header> and <nav>, these make an element a candidate.
MARGIN_CLASSES = frozenset({*_MENUS, *_POP_UPS})
MARGIN_ROLES = ("navigation", "contentinfo", "banner", "menu", "menubar", "dialog")

_POP_UP = ",".join(["[role=dialog]", *(f".{name}" for name in _POP_UPS)])
_AROUND_CONTENT = f"{MAIN}, article, blockquote, figure, [class*=footnote]"
# A list whose items have ids may be the notes that the content cites.
_SITE_WIDE = "nav, [role=navigation], [role=contentinfo], footer:not(:has(ol > [id]))"
_AMID_PROSE = "h1 + *, p + *, section > header:has(+ p)"
_CONTENT = "h1, main, article, pre, table"
_CONTENT_OR_NOTES = _CONTENT + ", ol"


class Margins:
    def __init__(self, tree: Node) -> None:
        self._tree = tree

    def include(self, candidate: Element) -> bool:
        if candidate.tag in ("html", "body") or candidate.closest(_AROUND_CONTENT) is not None:
            return False
        if candidate.matches(_POP_UP):
            return self._is_over_content(candidate) and not self._is_the_subject(candidate)
        if self._has_main and candidate.matches(_SITE_WIDE):
            return candidate.select_one(MAIN) is None  # Its tag may never have been closed.
        return _looks_like_a_menu(candidate)

    def _is_over_content(self, pop_up: Element) -> bool:
        if self._has_main:
            return pop_up.select_one(MAIN) is None
        return self._has_headline and pop_up.select_one("h1, article") is None

    def _is_the_subject(self, pop_up: Element) -> bool:
        """An application may open the card or the post that a URL names over its usual view."""
        names = (" ".join(each.text[:300].split()) for each in pop_up.select("h1, h2, h3")[:3])
        return any(len(name) > 5 and name in self._title for name in names)

    @cached_property
    def _has_main(self) -> bool:
        """Whether the page says where its content is, and has some prose there."""
        main = self._tree.select_one(MAIN)
        return main is not None and main.select_one("p") is not None

    @cached_property
    def _has_headline(self) -> bool:
        return self._tree.select_one("h1") is not None

    @cached_property
    def _title(self) -> str:
        title = self._tree.select_one("title")
        return " ".join(title.text[:300].split()) if title else ""


def _looks_like_a_menu(element: Element) -> bool:
    tag = element.tag
    # These say what they are; a class, or a <header> that may head the content, needs links too.
    declared = tag in ("nav", "footer") or (tag == "header" and not element.select_one("h2, h3, p"))
    paragraphs = len(element.select("p"))
    links = 3 * (paragraphs - 2) if declared else max(6, 3 * paragraphs)
    if links > 0 and len(element.select("a[href]")) < links:
        return False
    if tag not in ("nav", "footer") and element.matches(_AMID_PROSE):
        return False
    content = _CONTENT_OR_NOTES if tag in ("footer", "aside") else _CONTENT
    return element.select_one(content) is None
