"""What a page sets in and beside its text that is no part of it, known by its class or label."""

import re

from turbohtml import Element

from adaptive_fetch.extraction.html.seams import has_words_beside

_MARKS = frozenset(
    # Links back from a heading or footnote, icons drawn by a font, MathJax's copies, the control
    # that unfolds a forum's quotation, what a cell holds for sorting or for a phone, a
    # player's plea for scripts, and the copies with which a carousel loops.
    """headerlink hash-link anchor-link header-anchor anchorjs-link mw-editsection
    mw-cite-backlink footnote-backref footnote-back reversefootnote data-footnote-backref
    material-icons material-icons-outlined material-symbols-outlined material-symbols-rounded
    MathJax_Preview MathJax MathJax_Display MathJax_SVG MathJax_CHTML
    bbCodeBlock-expandLink quoteExpand pilcrow printfooter
    sortkey tablesaw-cell-label ui-table-cell-label vjs-no-js
    cloned bx-clone glide__slide--clone slick-cloned splide__slide--clone swiper-slide-duplicate
    tns-slide-cloned""".split()  # noqa: SIM905
)
# Short labels of tools: to jump, to see the source of an entry, to unfold it.
_TOOLS = {
    "back-to-top": "a",
    "hideme": "summary",
    "mw-jump-link": "a",
    "rightside": "a",
    "view-source-button": "label",
    "viewcode-link": "span",
}
_ANCHORS = frozenset({"anchor", "doc-anchor"})  # Headings have these too.
ORNAMENT_CLASSES = _MARKS.union(_TOOLS, _ANCHORS)
_COPIES = re.compile(
    r"(?i)(?:\W{0,40}(?:cop(?:y|ied|ier|iar?)|kopieren|копировать|复制|複製|コピー|복사)"
    r"(?: code| page|(?: as)? markdown| to clipboard| le code| código|代码)?){1,2}\W*"
)


def only_copies(button: Element) -> bool:
    """Whether this is the "Copy" on a box of code, and not one that a sentence names."""
    return bool(_COPIES.fullmatch(button.text.strip()[:100])) and not has_words_beside(button)


def is_ornament(element: Element, classes: list[str]) -> bool:
    tag = element.tag
    if not _MARKS.isdisjoint(classes):  # Such a link may hold its heading's words.
        return tag != "a" or len(element.text.strip()) < 3
    if not _ANCHORS.isdisjoint(classes):
        return tag == "a" and element.text in ("§", "¶")
    return tag in map(_TOOLS.get, classes) and len(element.text.strip()) < 30
