"""TeX that stands in a page's text, for a script to typeset. Escaped, it would be no formula."""

import re

from msgspec.structs import replace

from adaptive_fetch.extraction.html.blocks import CODE, FORMULA, PLAIN, Block, Style

_SPAN = re.compile(
    r"\\\(((?:(?!\\\().){1,2000}?)\\\)|\\\[((?:(?!(?<!\\)\\\[).){1,2000}?)\\\]|\$\$([^$]{1,2000})\$\$"
    r"|(?<![\w$])\$(?=[^$]{0,200}\\[a-zA-Z]{2})([^\s$][^$]{1,200})(?<!\s)\$(?![\w$])",
    re.DOTALL,
)
# Brackets are escaped in the same way in a regular expression or a shell's command. So it takes a
# command of TeX's, or else short names with an operator between them.
_COMMAND = re.compile(r"\\[a-zA-Z]{2}")
_SYMBOLS = re.compile(r"(?!.*[a-zA-Z]{4})[-\w ^=<>+*/(),.|{}!']+")
_OPERATION = re.compile(r"[\w})] ?[_^=<>+(] ?[-\w{(*]|^\w$")


def with_formulas(block: Block) -> Block:
    pieces: list[str] = []
    styles: dict[int, Style] = {}
    for index, text in enumerate(block.pieces):
        style = block.styles.get(index, PLAIN)
        is_prose = style[0] < CODE and style[1] is None  # A formula cannot be a link's text.
        for part, is_formula in _parts(text) if is_prose else [(text, False)]:
            if is_formula or style is not PLAIN:
                styles[len(pieces)] = (FORMULA, None, None) if is_formula else style
            pieces.append(part)
    return replace(block, pieces=tuple(pieces), styles=styles)


def _parts(text: str) -> list[tuple[str, bool]]:
    parts, position = [], 0
    for found in _SPAN.finditer(text):
        tex = " ".join(found[found.lastindex or 0].split())
        if _COMMAND.search(tex) or (_SYMBOLS.fullmatch(tex) and _OPERATION.search(tex)):
            fence = "$$" if found.lastindex in (2, 3) else "$"
            parts += [(text[position : found.start()], False), (fence + tex + fence, True)]
            position = found.end()
    return [*parts, (text[position:], False)]
