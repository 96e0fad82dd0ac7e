"""The one walk over the tree, which cuts what a reader can see into blocks.

This is the hottest loop of the product, so it is one function on local variables.
"""

from collections.abc import Iterable, Iterator

from turbohtml import Element, Node, Text

from adaptive_fetch.extraction.html import code
from adaptive_fetch.extraction.html.blocks import (
    CODE,
    FORMULA,
    IMAGE,
    LINE_BREAK,
    PLAIN,
    Block,
    Frame,
    Outline,
    Style,
)
from adaptive_fetch.extraction.html.elements import (
    BLOCK,
    BREAK,
    CUSTOM,
    FRAME,
    GUTTER,
    HIDDEN,
    INLINE,
    KINDS,
    LINK,
    MATH,
    ORNAMENT,
    PICTURE,
    PRE,
    PROSE,
    RULE,
    SCRIPT,
    STYLED,
    STYLES,
    TYPESET,
    WHOLES,
    class_meaning,
)
from adaptive_fetch.extraction.html.formulas import formula
from adaptive_fetch.extraction.html.visibility import Visibility

_NOTABLE = "[style],[role],[itemprop],[aria-hidden],[hidden]"


def walk(tree: Node, roots: Iterable[Node]) -> Outline:
    """Cut `roots`, which lie in `tree`, into blocks."""
    visibility = Visibility(tree)
    notes = _notes(tree, visibility)
    meanings: dict[str, int] = {}
    blocks: list[Block] = []
    groups: list[tuple[int, int, str]] = []
    wholes: list[Frame] = []

    # The block being gathered.
    pieces: list[str] = []
    styles: dict[int, Style] | None = None
    markup = ""
    linked = 0
    seam = -1  # The number of pieces when an inline element last closed.
    # What holds at this point of the tree; `stack` has the same for each ancestor.
    children: Iterator[Node] = iter(roots)
    holder = "body"
    frame: Frame | None = None
    style = PLAIN
    stack: list[tuple[Iterator[Node], Element, str, int, str | None, int, str, Style]] = []

    def flush() -> None:
        nonlocal pieces, styles, markup, linked, seam
        text = " ".join("".join(pieces).split())
        if text or styles:
            blocks.append(Block(text, holder, frame, pieces, styles, markup, len(stack), linked))
        pieces, styles, markup, linked, seam = [], None, "", 0, -1

    def add(text: str, style: Style) -> None:
        nonlocal styles
        if styles is None:
            styles = {}
        styles[len(pieces)] = style
        pieces.append(text)

    while True:
        for node in children:
            if type(node) is Text:
                text = node.data
                if pieces or not text.isspace():
                    if style is not PLAIN:
                        if styles is None:
                            styles = {}
                        styles[len(pieces)] = style
                        if style[1] is not None:
                            linked += len(text.strip())
                    pieces.append(text)
                continue
            if type(node) is not Element:
                continue
            tag = node.tag
            kind = KINDS.get(tag, CUSTOM)
            if kind >= SCRIPT:
                if kind == SCRIPT and node.attr("type", "").startswith("math/tex"):  # type: ignore[union-attr]
                    kind = MATH
                elif tag == "template" and node.attr("shadowrootmode") is not None:
                    kind = INLINE
                else:
                    continue
            classes = node.attr("class")
            meaning = 0
            if classes:
                meaning = meanings.get(classes, -1)
                if meaning < 0:
                    meaning = HIDDEN if visibility.class_hides(classes) else class_meaning(classes)
                    meanings[classes] = meaning
            if node in notes:
                note = notes[node]
                if note is None:
                    meaning = HIDDEN
                else:
                    classes = f"{classes or ''} {note}"
            if meaning or kind == MATH:
                if meaning == HIDDEN and tag not in ("body", "html"):
                    if not visibility.can_be_revealed(node):
                        continue
                    classes = f"{classes or ''} hidden"
                elif kind == MATH or meaning == TYPESET:
                    if (tex := formula(node)) is not None:
                        add(tex, (FORMULA, None, None))
                        continue
                    kind = INLINE if kind == MATH else kind
                elif meaning == GUTTER and code.is_gutter(node):
                    continue
                elif meaning == ORNAMENT and (tag != "a" or len(node.text.strip()) < 3):
                    continue

            if kind >= CUSTOM:
                if kind == CUSTOM:
                    kind = INLINE if pieces or holder in PROSE else BLOCK
                elif kind == PICTURE:
                    add("", (IMAGE, style[1], node))
                    markup += " img"
                    continue
                elif kind == BREAK:
                    if len(pieces) > 1 and _is_second_break(pieces):
                        flush()
                    elif pieces:
                        pieces.append(LINE_BREAK)
                    continue
                else:
                    if pieces:
                        flush()
                    text = code.source(node, visibility) if kind == PRE else ""
                    if text or kind == RULE:
                        own = Frame(
                            "pre" if text else tag, node, frame, len(blocks), len(blocks) + 1
                        )
                        names = f"{own.tag} {classes or ''}"
                        blocks.append(Block(text, own.tag, own, [], None, names, len(stack) + 1))
                    continue

            if kind <= FRAME:
                if pieces:
                    flush()
                stack.append((children, node, tag, kind, classes, len(blocks), holder, style))
                holder = tag
                if kind == FRAME:
                    frame = Frame(tag, node, frame, len(blocks))
            else:
                stack.append((children, node, tag, kind, classes, len(blocks), holder, style))
                if seam == len(pieces) and not style[0] & CODE and _stands_apart(node, pieces[-1]):
                    pieces.append(" ")
                if kind == LINK:
                    style = (style[0], node, None)
                elif kind == STYLED:
                    style = (style[0] | STYLES[tag], style[1], None)
            children = iter(node)
            break
        else:
            if not stack:
                break
            if pieces and stack[-1][3] <= FRAME:
                flush()
            children, element, tag, kind, classes, start, holder, style = stack.pop()
            end = len(blocks)
            if kind == FRAME and frame is not None:
                frame.end = end
                if end - start > 1 and tag in WHOLES:
                    wholes.append(frame)
                frame = frame.parent
            if end > start:
                names = f" {tag} {classes or ''} {element.attr('id') or ''}"
                if end - start == 1:
                    blocks[start].markup += names
                elif groups and groups[-1][0] == start and groups[-1][1] == end:
                    groups[-1] = (start, end, groups[-1][2] + names)
                else:
                    groups.append((start, end, names))
            elif pieces and kind > FRAME:
                seam = len(pieces)
                if len(markup) < 200:
                    markup += f" {tag} {classes}" if classes else " " + tag
    if pieces:
        flush()
    if groups and groups[-1][:2] == (0, len(blocks)):
        groups.pop()  # The classes of <body> describe the site's state, such as `cookie-open`.
    groups.append((0, len(blocks), ""))
    return Outline(blocks, groups, wholes)


def _notes(tree: Node, visibility: Visibility) -> dict[Element, str | None]:
    """Words that attributes add to an element's classes; None for an element that they hide."""
    notes: dict[Element, str | None] = {}
    for element in tree.select(_NOTABLE):
        attr = element.attr
        if visibility.attributes_hide(element):
            notes[element] = None
        elif note := attr("role") or attr("itemprop"):
            notes[element] = note
        elif attr("aria-hidden") == "true":
            notes[element] = "unspoken"
    for name in visibility.sheet_rules:
        if name[0] == "#" and (element_with_id := tree.find(id=name[1:])):
            notes[element_with_id] = None
    return notes


def _is_second_break(pieces: list[str]) -> bool:
    """Two <br> in a row part paragraphs."""
    return pieces[-1] == LINE_BREAK or (pieces[-2] == LINE_BREAK and pieces[-1].isspace())


def _stands_apart(element: Element, before: str) -> bool:
    """Whether an inline element that touches the last one is a word of its own, set off by CSS."""
    if len(before) < 2 or before[-1].isspace() or element.tag not in ("a", "span", "time", "label"):
        return False
    first = next(element.strings, "")[:1]
    if not first.isalnum() and first not in "$€£":
        return False
    return (
        before[-1] not in "([$€£-/\"'“‘"
        and (
            element.tag == "a"
            or first.isupper() > before[-1].isupper()
            or first.isalpha() != before[-1].isalpha()
        )
        and not (before[-1] in ".," and first.isdigit())
    )
