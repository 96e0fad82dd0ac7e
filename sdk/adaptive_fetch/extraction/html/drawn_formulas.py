"""MathML from a formula that MathJax has drawn, where no copy of its source was left beside it.

A drawing, in SVG or in HTML, names each of its parts and the code point of each glyph. But it has
them in the order in which they were drawn.
"""

import re
import unicodedata
from collections.abc import Iterator

from turbohtml import Element, Text

from adaptive_fetch.contract.text import printable

DRAWING = "[data-mml-node=math], mjx-math"

_TOKENS = frozenset({"mi", "mn", "mo", "ms", "mtext"})
_LAYOUTS = frozenset(
    """math menclose mfrac mlabeledtr mover mpadded mphantom mroot mrow msqrt mstyle msub msubsup
    msup mtable mtd mtr munder munderover texatom""".split()  # noqa: SIM905
)
_GLYPHS = "[data-c], [class^=mjx-c], text, mjx-utext"
_FRACTION_LINE = ":scope > rect, :scope > mjx-frac:not([atop])"
_CODE_POINT = re.compile(r"(?:mjx-c)?([0-9A-F]{1,5})\b")
_HEIGHT = re.compile(r"translate\([^,() ]*[, ]+(-?[\d]+)")
# A stretched bracket is put together from pieces, of which these come first.
_BRACKETS = dict(zip("⎛⎞⎡⎤⎧⎫\ue150\ue152", "()[]{}⏞⏟", strict=True))
_ITALIC = re.compile("[ℎ𝐴-𝑧𝛢-𝜔]")  # As every variable is; bold and the rest have a meaning.


def as_mathml(part: Element, levels: int) -> Element:
    """What lies more than `levels` deep is only its characters."""
    name = _name(part)
    if name in _TOKENS or not levels:
        return Element(name, children=[Text(_characters(part))])
    inner = _in_reading_order(part, name, list(_parts(part)))
    is_stack = name == "mfrac" and part.select_one(_FRACTION_LINE) is None
    attributes = {"linethickness": "0"} if is_stack else {}
    return Element(name, attributes, [as_mathml(each, levels - 1) for each in inner])


def _name(element: Element) -> str:
    if element.tag.startswith("mjx-"):
        return element.tag.removeprefix("mjx-")
    return (element.attr("data-mml-node") or "").lower()


def _parts(element: Element) -> Iterator[Element]:
    """The nearest parts inside, past the boxes that only place them."""
    pending = list(element)[::-1]
    while pending:
        if isinstance(node := pending.pop(), Element):
            if _name(node) in _TOKENS or _name(node) in _LAYOUTS:
                yield node
            else:
                pending += list(node)[::-1]


def _in_reading_order(whole: Element, name: str, parts: list[Element]) -> list[Element]:
    is_svg = whole.tag == "g"
    if name == "msqrt":  # Without the sign of the root.
        return parts[:-1] if is_svg else parts[1:]
    if name == "mroot":
        return parts[:-1] if is_svg else parts[2:] + parts[:1]
    if is_svg:
        has_two_scripts = name in ("msubsup", "munderover")
        return parts[:1] + sorted(parts[1:], key=_height) if has_two_scripts else parts
    if whole.select_one(":scope > mjx-over") and len(parts) == 2:
        over, below = parts
        return [*(_parts(below) if name == "munderover" else [below]), over]
    return parts[:1] + parts[:0:-1] if name in ("msubsup", "munderover") else parts


def _height(part: Element) -> int:
    moved = _HEIGHT.search(part.attr("transform") or "")
    return int(moved[1][:9]) if moved else 0


def _characters(token: Element) -> str:
    text = ""
    for glyph in token.select(_GLYPHS):
        code = _CODE_POINT.match(glyph.attr("data-c") or glyph.attr("class") or "")
        text += printable(chr(int(code[1], 16))) if code else glyph.text
    if _name(token) == "mo" and token.select_one("svg"):  # It is stretched.
        return _BRACKETS.get(text[:1], text[:1])
    return _ITALIC.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
