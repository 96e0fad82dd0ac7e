"""The one walk over the tree, which cuts what a reader can see into blocks.

This is the hottest loop of the product, so it is one function on local variables.
"""

from collections.abc import Iterable

from turbohtml import DocumentFragment, Element, Node, Text

from adaptive_fetch.extraction.html import code
from adaptive_fetch.extraction.html.blocks import (
    CODE,
    FORMULA,
    IMAGE,
    LINE_BREAK,
    MENU,
    PLAIN,
    UNSTYLED,
    Block,
    Frame,
    Outline,
    Style,
    collapse,
)
from adaptive_fetch.extraction.html.elements import (
    BLOCK,
    BREAK,
    CUSTOM,
    FRAME,
    HEADINGS,
    INERT,
    INLINE,
    KINDS,
    LANDMARK,
    LINK,
    MATH,
    NOTABLE_ATTRIBUTES,
    NOTABLE_CLASSES,
    PICTURE,
    PRE,
    PROSE,
    RULE,
    SKIP,
    SOURCE,
    STYLED,
    STYLES,
    WHOLES,
    WIDGETS,
    link_words,
    look_closely,
    starts_a_sentence,
    tick_box,
)
from adaptive_fetch.extraction.html.formulas import formula
from adaptive_fetch.extraction.html.gutters import numbers_the_next
from adaptive_fetch.extraction.html.listings import is_in_a_field, stands_alone
from adaptive_fetch.extraction.html.margins import Margins
from adaptive_fetch.extraction.html.ornaments import only_copies
from adaptive_fetch.extraction.html.prompts import ASKS_FOR_MAIL
from adaptive_fetch.extraction.html.seams import gap_before, has_words_beside
from adaptive_fetch.extraction.html.visibility import Visibility

# The parser nests no deeper. Streamed segments can, and are then read after the rest of the page.
_MAX_DEPTH = 520
_NAMED = "[id], [data-testid], [aria-label]"  # One match is quicker than three look-ups.
_NO_DRAWING = "section, h1, [data-mml-node], title[id^=MathJax]"
_MAX_MENU_DEPTH = 40  # Looking into every one of a deep nest of landmarks would take long.


def walk(tree: Node, roots: Iterable[Node], *, fold_menus: bool = False) -> Outline:
    """Cut `roots`, which lie in `tree`, into blocks. A folded menu is one block with no text."""
    visibility, margins = Visibility(tree), Margins(tree)
    notable = ",".join([NOTABLE_ATTRIBUTES, *visibility.sheet_rules])
    ordinary: set[str] = set()  # Values of `class` that have proved to be so.
    blocks: list[Block] = []
    groups: list[tuple[int, int, str]] = []
    wholes: list[Frame] = []
    count = 0  # Of blocks.
    pending = [roots]

    # The block being gathered.
    pieces: list[str] = []
    styles: dict[int, Style] = {}
    markup = ""
    linked = 0
    seam = -1  # The number of pieces when an inline element last closed.

    def flush(holder: str, frame: Frame | None, depth: int) -> None:
        nonlocal count, styles, markup, linked, seam
        text, own = collapse("".join(pieces)), styles or UNSTYLED
        blocks.append(Block(text, holder, frame, tuple(pieces), own, markup, depth, linked))
        count += 1
        pieces.clear()
        if styles:
            styles = {}
        markup = ""
        linked = 0
        seam = -1

    def visit(
        nodes: Iterable[Node], holder: str, frame: Frame | None, style: Style, depth: int
    ) -> None:
        nonlocal count, markup, linked, seam
        if depth > _MAX_DEPTH:
            pending.append(nodes)
            return
        below = depth + 1
        for node in nodes:
            if type(node) is Text:
                text = node.text
                if pieces or not text.isspace():
                    if style is not PLAIN:
                        styles[len(pieces)] = style
                        if style[1] is not None:
                            linked += len(text.strip())
                    pieces.append(text)
                continue
            if type(node) is not Element:
                if type(node) is DocumentFragment:  # The content of a template.
                    visit(node, holder, frame, style, below)
                continue
            tag = node.tag
            kind = KINDS.get(tag, CUSTOM)
            if kind >= INERT and (kind == SKIP or (kind := _inert_kind(node)) == SKIP):
                if tag in WIDGETS and len(markup) < 40:
                    markup += WIDGETS[tag]
                    if tag == "input" and node.matches("[type=email]"):
                        markup += ASKS_FOR_MAIL
                    elif tag == "input" and not pieces and (mark := tick_box(node)):
                        pieces.append(mark)
                continue
            classes = node.attr("class") or ""
            plain = classes in ordinary
            if not plain and (
                plain := "tabs" not in classes and NOTABLE_CLASSES.isdisjoint(classes.split())
            ):
                ordinary.add(classes)
            if not plain or node.matches(notable):
                kind, classes = look_closely(node, kind, classes, visibility, roots is tree)
                tag = node.tag

            if kind > STYLED:
                if kind == CUSTOM:
                    if tag == "button" and ((pieces and holder in HEADINGS) or only_copies(node)):
                        continue  # A tool beside a heading or on a box of code.
                    kind = INLINE if pieces or holder in PROSE or starts_a_sentence(node) else BLOCK
                elif kind == SOURCE and (pieces or holder in HEADINGS or not stands_alone(node)):
                    kind = STYLED
                elif kind == LANDMARK and not (
                    fold_menus and depth < _MAX_MENU_DEPTH and margins.include(node)
                ):
                    kind = FRAME if KINDS.get(tag) == FRAME else BLOCK
                else:
                    if kind == PICTURE:
                        styles[len(pieces)] = (IMAGE, style[1], node)
                        pieces.append("")
                        markup += " img" * (len(markup) < 200)
                    elif kind == BREAK:
                        if len(pieces) > 1 and _is_second_break(pieces):
                            flush(holder, frame, depth)
                        elif pieces:
                            pieces.append(LINE_BREAK)
                    elif kind == MATH:
                        styles[len(pieces)] = (FORMULA, None, None)
                        pieces.append(formula(node) or "")
                    elif kind != SKIP:
                        if pieces:
                            flush(holder, frame, depth)
                        if block := _lone_block(node, kind, classes, frame, below, visibility):
                            blocks.append(block)
                            count += 1
                    continue

            if kind <= FRAME:
                if pieces:
                    flush(holder, frame, depth)
                start = count
                own = Frame(tag, node, frame, count) if kind == FRAME else frame
                visit(node, tag, own, style, below)
                if pieces:
                    flush(tag, own, below)
                if kind == FRAME and own is not None:
                    own.end = count
                    if count - start > 1 and tag in WHOLES:
                        wholes.append(own)
                if count == start:
                    continue
            else:
                start, inner = count, style
                if (
                    seam == len(pieces)
                    and not style[0] & CODE
                    and (gap := gap_before(node, pieces))
                ):
                    if style is not PLAIN:  # Or it would cut a link in two.
                        styles[len(pieces)] = style
                    pieces.append(gap)
                if kind == LINK:
                    href = node.attr("href")
                    # An anchor is no link. XHTML's <a id="x"/> stays open over all that follows.
                    if href is not None or not (node.attr("id") or node.attr("name")):
                        inner = (style[0], node, None)
                    if not linked and len(markup) < 200:
                        markup += link_words(href)
                elif kind == STYLED:
                    inner = (style[0] | STYLES[tag], style[1], None)
                visit(node, holder, frame, inner, below)
                if count == start:
                    if pieces:
                        seam = len(pieces)
                        if len(markup) < 200:
                            markup = f"{markup} {tag} {classes}"
                    continue

            if count == start + 1:
                # The id of a heading or an item names its subject, not its purpose.
                if tag == "div" and node.matches(_NAMED):
                    classes = f"{classes} {node.attr('id') or node.attr('data-testid') or ''}"
                block = blocks[start]
                block.markup = f"{block.markup} {tag} {classes} "
            else:
                names = f" {tag} {classes} "
                if node.matches(_NAMED):
                    label = node.attr("data-testid") or node.attr("aria-label") or ""
                    names += f"{node.attr('id') or ''} {label}"
                if groups and groups[-1][0] == start and groups[-1][1] == count:
                    names = groups.pop()[2] + names
                groups.append((start, count, names))

    for nodes in pending:
        visit(nodes, "body", None, PLAIN, 0)
        if pieces:
            flush("body", None, 0)
    # It refers to itself, which would keep the tree until the next garbage collection.
    visit = None  # type: ignore[assignment]
    if groups and groups[-1][:2] == (0, count):
        groups.pop()  # The classes of <body> describe the site's state, such as `cookie-open`.
    groups.append((0, count, ""))
    return Outline(blocks, groups, wholes)


def _inert_kind(element: Element) -> int:
    """Some of these are a formula, a shadow root, a slide, a picture, a listing or a value."""
    if (tag := element.tag) == "svg":
        if (inside := element.select_one(_NO_DRAWING)) is None:
            return SKIP
        return BLOCK if inside.tag in ("section", "h1") else MATH
    if tag == "canvas":  # A grid that is drawn has a copy for screen readers.
        return BLOCK if element.select_one(":scope > table") else SKIP
    if tag in ("meter", "progress"):  # In a sentence, its text says what its bar shows.
        return INLINE if has_words_beside(element) else SKIP
    if tag in ("input", "textarea"):
        return PRE if is_in_a_field(element) else SKIP
    if tag == "object":
        return PICTURE if element.matches("[type^='image/'][data]") else SKIP
    if tag == "template":
        return SKIP if element.attr("shadowrootmode") is None else INLINE
    return MATH if (element.attr("type") or "").startswith("math/tex") else SKIP


def _lone_block(
    element: Element,
    kind: int,
    classes: str,
    frame: Frame | None,
    depth: int,
    visibility: Visibility,
) -> Block | None:
    """The block of an element that is not entered: code, a rule or a folded menu."""
    is_code = kind in (PRE, SOURCE)
    text = code.source(element, visibility) if is_code else ""
    if is_code and (not text or numbers_the_next(element, text)):
        return None
    tag = "pre" if is_code else "hr" if kind == RULE else MENU
    markup = f"{tag} {element.tag} {classes}"
    return Block(text, tag, Frame(tag, element, frame, 0), (), UNSTYLED, markup, depth)


def _is_second_break(pieces: list[str]) -> bool:
    """Two <br> in a row part paragraphs."""
    return pieces[-1] == LINE_BREAK or (pieces[-2] == LINE_BREAK and pieces[-1].isspace())
