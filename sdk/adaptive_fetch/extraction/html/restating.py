"""Where a style or a role makes an element something else, the tree is made to say so in tags."""

import re

from turbohtml import Element, Node, Text

from adaptive_fetch.extraction.html.seams import has_words_beside

_KEEPING = frozenset(f"whitespace-{how}" for how in ("pre", "pre-line", "pre-wrap"))
# A style sheet puts these on a line of their own, or leaves a gap beside them.
_SET_APART = frozenset(
    """block d-block badge eyebrow kicker subtitle secno secnum section-number
    header-section-number""".split()  # noqa: SIM905
)
GRIDS = frozenset({"summary-table", "details-table"})  # Javadoc's.
MARKED_ROWS = frozenset({"admonitionblock", "colist"})  # AsciiDoc's.
STYLING_CLASSES = _KEEPING.union(
    _SET_APART, GRIDS, MARKED_ROWS, {"line-through", "superscript", "tooltiptext"}
)
_KEEPS_LINES = ",".join(
    [f"[style*='white-space:{gap}pre' i]" for gap in ("", " ")] + [f".{c}" for c in _KEEPING]
)
_AS_BLOCK = re.compile(r"display: ?(?:block|flex|grid)")
_IN_A_LINE = re.compile(r"display: ?inline(?:-block)? ?(?:[;!]|$)")
_RAISED = re.compile(r"vertical-align: ?super")
# With a label, it holds the term.
_TOOLTIP = ":is([role=tooltip], .tooltiptext):not([aria-label], :has(> *))"
_VARIABLE = ":is(i, em, var):not([style], [hidden], [class], [id], :has(> *))"
_OPENING, _CLOSING = tuple("([“‘«"), tuple(")]”’».,;:!?")
_NOT_SHOWN = ("script", "style", "textarea")
_CELLS = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_ANY_CELL = ",".join(f"[role={role}]" for role in _CELLS)
_ROW = ":is([role=row], tr)"
_NO_MERE_PART = f"table:not([role=none]), [role=table], [role=grid], {_ROW} {_ROW}"
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_BLOCKS = "p, h1, h2, h3, h4, h5, h6, li, table, [role=heading]"


def restate_lines(element: Element) -> None:
    """Put a <br> for each newline, if the element shows them."""
    if not element.matches(_KEEPS_LINES):
        return
    if isinstance(parent := element.parent, Element) and parent.closest(_KEEPS_LINES):
        return  # Done with the outer one.
    for text in [node for node in element.descendants if type(node) is Text and "\n" in node.data]:
        if isinstance(holder := text.parent, Element) and holder.tag not in _NOT_SHOWN:
            parts = filter(None, re.split("(\n)", text.data))
            text.replace_with(*[Element("br") if it == "\n" else Text(it) for it in parts])


def restate_inline(element: Element, style: str, classes: list[str]) -> bool:
    """Whether its tag changed: it is struck through, as an old price is, raised, or not bold."""
    tag = element.tag
    if tag in ("q", "sub"):
        _write_marks(element)
    elif tag == "sup" and all(map(_is_a_term, element)):
        element.text = element.text  # One exponent, however its letters are set.
    elif not _SET_APART.isdisjoint(classes) or _is_a_block(style):
        _set_apart(element, " ", " ")
    elif element.matches(_TOOLTIP):
        _set_apart(element, " (", ")")
    if tag == "span" and ("line-through" in classes or "line-through" in style):
        element.tag = "s"
        return True
    if tag == "span" and ("superscript" in classes or ("super" in style and _RAISED.search(style))):
        element.tag = "sup"
        return True
    # Google Docs puts this around all that is pasted from it.
    if tag == "b" and "font-weight:normal" in style.replace(" ", ""):
        element.tag = "span"
        return True
    return False


def _is_a_term(node: Node) -> bool:
    return type(node) is Text or (isinstance(node, Element) and node.matches(_VARIABLE))


def restate_box(box: Element, style: str) -> bool:
    """Whether a <div> that is shown amid the words of a sentence became one of them."""
    if not _IN_A_LINE.search(style) or box.select_one(f"{_BLOCKS}, div, pre"):
        return False
    if not has_words_beside(box):
        return False
    if "inline-block" in style:
        _set_apart(box, " ", " ")
    box.tag = "span"
    return True


def _write_marks(element: Element) -> None:
    """Write the marks that a browser draws for a <q>, or without which a <sub> joins a number."""
    text = next(element.stripped_strings, "")
    if element.tag == "q" and text[:1].isalnum():
        opening, closing = "‘’" if element.matches("q q") else "“”"
        element.insert(0, Text(opening))
        element.append(Text(closing))
    elif element.tag == "sub" and len(element) == 1 and text.isdecimal():
        beside = (element.previous_sibling, -1), (element.next_sibling, 0)
        if any(type(it) is Text and it.data and it.data[at].isdecimal() for it, at in beside):
            element.text = element.text.translate(_LOWERED)


def _set_apart(element: Element, before: str, after: str) -> None:
    """Part an inline element from the words that it touches and is not shown among."""
    text = next(element.stripped_strings, "")
    # An animation puts each letter of a word in a box.
    if (len(text) < 2 and not text.isdigit()) or element.closest("code"):
        return
    left, right = element.previous_sibling, element.next_sibling
    if before != " " or type(left) is not Text or not left.data.endswith(_OPENING):
        element.insert(0, Text(before))
    if after != " " or type(right) is not Text or not right.data.startswith(_CLOSING):
        element.append(Text(after))


def _is_a_block(style: str) -> bool:
    """One that floats may be a paragraph's large first letter."""
    return "display" in style and "float" not in style and bool(_AS_BLOCK.search(style))


def restate_role(element: Element, role: str) -> bool:
    """Whether the element became a heading or a table."""
    if role == "heading" and not (element.select_one(_BLOCKS) or element.closest("td, th")):
        level = element.attr("aria-level") or ""
        element.tag = f"h{level if level in tuple('123456') else 2}"
        return True
    return role in ("table", "grid") and _restate_table(element)


def _restate_table(table: Element) -> bool:
    if table.select_one(_NO_MERE_PART):
        return False
    rows, cells = table.select(_ROW), table.select(f"{_ANY_CELL}, td, th")
    # A cell must be right in its row to have a column, so a mere wrapper between them goes.
    wrappers = table.select(f"{_ROW} > [role=presentation]:not([hidden]):has(> :is({_ANY_CELL}))")
    if not cells or not {cell.parent for cell in cells} <= {*rows, *wrappers}:
        return False
    for wrapper in wrappers:
        wrapper.unwrap()
    for part in table.select("table, thead"):
        part.tag = "div"
    table.tag = "table"
    for cell in cells:
        cell.tag = _CELLS.get(cell.attr("role") or "", cell.tag)
    for row in rows:
        row.tag = "tr"
    # A head that stays in place has a copy over the rows, which sets their widths.
    if len(rows) > 1 and rows[1].select_one("th") and rows[1].text.split() == rows[0].text.split():
        rows[1].extract()
    return True


def restate_marked_rows(box: Element) -> None:
    """Undo a table that only sets a mark beside a text: a warning's icon, or a note's number."""
    for table in box.select(":scope > table"):
        is_a_list = box.has_class("colist")
        for row in table.select(":scope > tbody > tr:has(> td + td)"):
            mark, *texts = row.select(":scope > td")
            icon = mark.select_one("i[title]:empty")
            if is_a_list and not mark.text.strip("() \n0123456789"):
                mark.extract()
            elif icon:  # Its name is drawn, so only a mere word is taken.
                icon.tag, icon.text = "span", "".join((icon.attr("title") or "").split()[:1])[:20]
            row.tag = "li" if is_a_list else "div"
            for cell in (mark, *texts):
                cell.tag = "div"
        for body in table.select(":scope > tbody"):
            body.unwrap()
        table.tag = "ol" if is_a_list else "div"


def restate_grid(grid: Element) -> bool:
    """Whether a run of cells became a table. It has as many columns as heads."""
    cells = grid.select(":scope > *")
    width = sum(cell.matches("div.table-header") for cell in cells)
    if not width or len(cells) % width or not all(cell.tag == "div" for cell in cells):
        return False
    grid.tag = "table"
    for start in range(0, len(cells), width):
        grid.append(row := Element("tr"))
        for cell in cells[start : start + width]:
            cell.tag = "td" if start else "th"
            row.append(cell)
    return True
