"""Which tables hold data, and under which column each value stands."""

from collections.abc import Sequence

from turbohtml import Element

from adaptive_fetch.extraction.html.blocks import Block, Frame
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.icons import icon_value

CELLS = ("td", "th")
_MAX_COLSPAN = 1000  # As in the HTML standard.
_SLOTS_A_CELL = 30
_LONGEST_COPY, _LONGEST_VALUE = 200, 40  # Characters, in each row and in each column.
_HEADED = ":has(> :is(thead, tbody) > tr:first-child > th + th)"
_UNDISPLAYED = (
    ":is(tr, td, th):is([hidden], [style*='display:none'], [style*='display: none'],"
    " .d-none:not([class*=-table-]))"
)
_LONG_CELL = 400  # Characters.
_LAYOUT_ROWS = 3  # A banner, the text and a footer.


def cells_of(block: Block, table: Frame) -> list[Frame]:
    """The cell of `table` that holds a block, then any of a table inside it. A caption has none."""
    cells = []
    frame = block.frame
    while frame is not None and frame is not table:
        if frame.tag in CELLS:
            cells.append(frame)
        frame = frame.parent
    return cells[::-1]


def inner_row(block: Block, table: Frame) -> Frame | None:
    _, *inner = cells_of(block, table)
    return inner[0].parent if inner else None


def holds_data(table: Frame, blocks: Sequence[Block]) -> bool:
    """Whether this is a table of values, and not a page's layout."""
    if table.element.attr("role") in ("presentation", "none"):
        return False
    sizes: dict[Frame, int] = {}
    crowded = False
    is_headed = table.element.matches(_HEADED)
    sentences: list[Frame] = []  # The cell of each paragraph that ends in a full stop.
    for index in range(table.start, table.end):
        block = blocks[index]
        if cells := cells_of(block, table):
            cell, *inner = cells
            size = sizes[cell] = sizes.get(cell, 0) + len(block.text)
            if inner and (len(inner) > 1 or size > _LONG_CELL or not is_headed):
                return False  # Tables in tables lay a page out, but for a small one under a head.
            parts = cell.end - cell.start
            crowded |= block.tag == "pre" or size > _LONG_CELL or (parts > 1 and size > 200)
            if block.tag == "h1" and parts > 1:
                return False  # The page's headline and text, whatever heads the table.
            if block.tag == "p" and block.text.endswith((".", "。")):
                sentences.append(cell)
            crowded |= block.tag in HEADINGS and (parts > 1 or block.tag == "h1")
    rows = {cell.parent for cell in sizes}
    if len(sizes) <= len(rows) and len(table.element.select("td, th")) <= len(rows):
        return False  # One column.
    if sum(cell.tag == "th" for cell in sizes) > 1:
        return max(sizes.values()) < 3000
    if len(rows) <= _LAYOUT_ROWS and table.element.select_one("th, thead, caption") is None:
        crowded |= len(set(sentences)) < len(sentences) or len(sentences) == len(sizes)
    return len(rows) > 1 and not crowded and sum(sizes.values()) < 200 * len(sizes)


def grid(table: Element, values: dict[Element, str], *, repeat: bool) -> list[list[str]]:
    """The rows of a table. With `repeat`, a short value stands in each row and column it spans."""
    # A row or a cell that is not displayed takes no place, unless a control reveals it.
    gone = {
        part
        for part in table.select(_UNDISPLAYED)
        if part not in values and not any(cell in values for cell in part)
    }
    rows = [
        [it for it in row if isinstance(it, Element) and it.tag in CELLS and it not in gone]
        for row in sorted(table.select("tr"), key=lambda row: row.matches("tfoot > *"))
        if row.closest("table") == table and row not in gone
    ]
    kept = (row for row in rows if any(cell in values for cell in row))
    values = values | {cell: icon_value(cell) for row in kept for cell in row if cell not in values}
    placed = _place(rows, values, repeat)
    if placed is None:  # Spans that would blow the table up count for nothing.
        placed = [{i: values.get(cell, "") for i, cell in enumerate(row)} for row in rows]
    used = sorted({column for row in placed for column, value in row.items() if value})
    position = {column: index for index, column in enumerate(used)}
    lines = []
    for row in placed:
        if filled := {position[column]: value for column, value in row.items() if value}:
            lines.append([filled.get(index, "") for index in range(max(filled) + 1)])
    return lines


def _place(
    rows: list[list[Element]], values: dict[Element, str], repeat: bool
) -> list[dict[int, str]] | None:
    budget = _SLOTS_A_CELL * sum(map(len, rows)) + 10 * _MAX_COLSPAN
    placed = []
    # By first column: the last row that a cell from above covers, its width and its value.
    above: dict[int, tuple[int, int, str]] = {}
    heads: dict[int, str] = {}
    for number, row in enumerate(rows):
        if above and row and rows[number - 1][:1] and _section(row) != _section(rows[number - 1]):
            above = {}
        above = {column: span for column, span in above.items() if span[0] >= number}
        line = {column: span[2] for column, span in above.items()}
        column = 0
        is_over_heads = len(row) > 1 and any(map(_are_heads, rows[number + 1 : number + 2]))
        for cell in row:
            while column in above:
                column += above[column][1]
            line[column] = value = values.get(cell, "")
            width = min(_span(cell, "colspan") or 1, _MAX_COLSPAN)
            copy = value if repeat and len(value) <= _LONGEST_COPY else ""
            if (height := _span(cell, "rowspan")) != 1:
                above[column] = (number + (height or len(rows)) - 1, width, copy)
            # Under a head of its own, a blank would say that the value does not hold there.
            if width > 1 and column and cell.tag == "td" and len(copy) <= _LONGEST_VALUE:
                under = range(column + 1, column + width) if heads.get(column) else ()
                line |= {at: copy for at in under if heads.get(at)}
            elif width > 1 and is_over_heads and len(copy) <= _LONGEST_VALUE:  # It names a group.
                line |= dict.fromkeys(range(column + 1, column + width), copy)
            column += width
        if _are_heads(row):
            heads = line
        budget -= len(line) + (max(line) if len(line) > 1 else 0)
        if budget < 0:
            return None
        placed.append(line)
    return placed


def _are_heads(row: list[Element]) -> bool:
    return len(row) > 1 and row[-1].tag == "th" and row[1].tag == "th"


def _section(row: list[Element]) -> Element | None:
    return row[0].closest("thead, tbody, tfoot")


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()
    return int(value[:9]) if value.isdecimal() else 1
