"""A page as a flat list of blocks: what the walk makes, the model scores and the writers print."""

import re
from collections.abc import Mapping

from msgspec import Struct
from turbohtml import Element

# Inline styles, as bits.
BOLD, ITALIC, STRUCK, CODE, RAISED, FORMULA, IMAGE = 1, 2, 4, 8, 16, 32, 64

# The style bits of a piece of text, the link around it, and the image that it stands for.
Style = tuple[int, Element | None, Element | None]
PLAIN: Style = (0, None, None)
UNSTYLED: Mapping[int, Style] = {}  # One for all the blocks that have no style.
LINE_BREAK = "\u2028"
MENU = "folded"  # The tag of a block that stands for one of the site's menus.


_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]")


def collapse(text: str) -> str:
    """Text with its white space as a browser shows it."""
    text = text.strip()
    if "\xa0" in text:
        text = text.replace("\xa0", " ")
    if not ("\n" in text or "\t" in text or LINE_BREAK in text or "  " in text):
        return text
    # Splitting is quicker, but makes an object of every word.
    return " ".join(text.split()) if len(text) < 100_000 else _ODD_SPACE.sub(" ", text)


class Frame(Struct, gc=False, eq=False):
    """An element that Markdown has a form for: a list, item, quote, heading, table or cell."""

    tag: str
    element: Element
    parent: "Frame | None"
    start: int  # It holds blocks[start:end].
    end: int = 0


class Block(Struct, gc=False, eq=False):
    """The text between two block-level boundaries; or one code block, image or rule."""

    text: str  # With white space collapsed, except in code. Empty for an image or a rule.
    tag: str  # Of the nearest block-level element.
    frame: Frame | None
    # The text as it stood; LINE_BREAK stands for <br>. The garbage collector looks at a tuple of
    # strings once, but at a list again and again.
    pieces: tuple[str, ...]
    styles: Mapping[int, Style]  # For each piece that is not plain, by its index.
    markup: str  # The tags, classes, ids and roles of the elements that hold this block alone.
    depth: int
    linked: int = 0  # How many characters are in links.


def announces(block: Block) -> bool:
    """Whether it leads to what follows. A label such as "Share:" or "Tags:" leads to no content."""
    return block.text.endswith((":", "：")) and len(block.text) > 10


class Outline(Struct):
    blocks: list[Block]
    # The start, end and markup of each run of blocks that an element holds, inner ones first.
    # Elements that hold the same run count as one. The last group is the whole page.
    groups: list[tuple[int, int, str]]
    wholes: list[Frame]  # The lists, tables and figures of several blocks, inner ones first.
