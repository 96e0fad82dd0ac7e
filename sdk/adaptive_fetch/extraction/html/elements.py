"""What each element means to the walk, by its tag and by its class."""

import re

from adaptive_fetch.extraction.html.blocks import BOLD, CODE, ITALIC, RAISED, STRUCK
from adaptive_fetch.extraction.html.code import GUTTER_CLASS

# Kinds of element. Those up to FRAME end a block; those from BREAK on are not entered.
BLOCK, FRAME, INLINE, LINK, STYLED, CUSTOM, BREAK, PICTURE, RULE, PRE, MATH, SCRIPT, SKIP = range(
    13
)

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LISTS = frozenset({"ul", "ol", "menu", "dir"})
WHOLES = LISTS | {"table", "figure"}
STYLES = {
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em"), ITALIC),
    **dict.fromkeys(("s", "del", "strike"), STRUCK),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), CODE),
    "sup": RAISED,
}
_TAGS = {
    BLOCK: """address article aside body center dd details dialog div dl dt fieldset figcaption
        footer form header hgroup html legend main nav p search section summary tbody tfoot thead
        caption""",
    FRAME: "blockquote dir figure h1 h2 h3 h4 h5 h6 li menu ol table td th tr ul",
    INLINE: """abbr acronym bdi bdo big cite data dfn font ins label mark nobr picture q rb ruby
        slot small span sub time u var wbr""",
    LINK: "a",
    STYLED: " ".join(STYLES),
    BREAK: "br",
    PICTURE: "img amp-img",
    RULE: "hr",
    PRE: "pre xmp listing plaintext",
    MATH: "math mjx-container",
    SCRIPT: "script",
    SKIP: """area audio base canvas col colgroup datalist embed frame frameset head iframe input
        link map meta meter noembed noframes noscript object optgroup option param progress rp rt
        select source style svg template textarea title track video""",
}
KINDS = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
# Inside these, a button or a custom element is part of the sentence.
PROSE = HEADINGS | {"p", "dt", "summary", "figcaption", "caption"}

# What a class makes of an element.
ORDINARY, HIDDEN, TYPESET, GUTTER, ORNAMENT = range(5)
_TYPESET = frozenset({"katex", "katex-display", "mwe-math-element", "math", "arithmatex"})
_ORNAMENTS = frozenset(
    # Links back from a heading or footnote, icons drawn by a font, and MathJax's copies.
    """headerlink hash-link anchor-link header-anchor anchorjs-link mw-editsection
    mw-cite-backlink footnote-backref footnote-back reversefootnote data-footnote-backref
    material-icons material-icons-outlined material-symbols-outlined material-symbols-rounded
    MathJax_Preview MathJax MathJax_Display MathJax_SVG MathJax_CHTML""".split()  # noqa: SIM905
)
_GUTTER_HINT = re.compile("ln|line|gutter|num")


def class_meaning(classes: str) -> int:
    names = classes.split()
    if not _TYPESET.isdisjoint(names):
        return TYPESET
    if not _ORNAMENTS.isdisjoint(names):
        return ORNAMENT
    return GUTTER if _GUTTER_HINT.search(classes) and GUTTER_CLASS.search(classes) else ORDINARY
