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
_LAYOUT_ROWS = 3  # A banner, the text and a footer.


def cell_of(block: Block) -> Frame | None:
    frame = block.frame
    while frame is not None and frame.tag not in CELLS:
        if frame.tag == "table":
            return None  # A caption.
        frame = frame.parent
    return frame


def holds_data(table: Frame, blocks: Sequence[Block]) -> bool:
    """Whether this is a table of values, and not a page's layout."""
    if table.element.attr("role") in ("presentation", "none"):
        return False
    sizes: dict[Frame, int] = {}
    crowded = False
    sentences: list[Frame] = []  # The cell of each paragraph that ends in a full stop.
    for index in range(table.start, table.end):
        block = blocks[index]
        frame, cell = block.frame, None
        while frame is not None and frame is not table:
            if frame.tag == "table":
                return False
            cell = frame if frame.tag in CELLS else cell
            frame = frame.parent
        if cell is not None:
            size = sizes[cell] = sizes.get(cell, 0) + len(block.text)
            parts = cell.end - cell.start
            crowded |= block.tag == "pre" or size > 400 or (parts > 1 and size > 200)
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
    rows = [
        [cell for cell in row if isinstance(cell, Element) and cell.tag in CELLS]
        for row in sorted(table.select("tr"), key=lambda row: row.matches("tfoot > *"))
        if row.closest("table") == table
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
            column += width
        if len(row) > 1 and row[-1].tag == "th" and row[1].tag == "th":
            heads = line
        budget -= len(line) + (max(line) if len(line) > 1 else 0)
        if budget < 0:
            return None
        placed.append(line)
    return placed


def _section(row: list[Element]) -> Element | None:
    return row[0].closest("thead, tbody, tfoot")


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()
    return int(value[:9]) if value.isdecimal() else 1
