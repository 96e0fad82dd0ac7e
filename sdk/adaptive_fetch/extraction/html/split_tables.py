"""A table whose head stays in place while its rows scroll is often two tables."""

from itertools import islice

from turbohtml import Element, Text

HEAD_ALONE = "table:has(> thead:last-child)"
_MOST_WRAPPERS = 4


def moved_to_body(table: Element) -> bool:
    """Whether the head of a table without rows now heads the table that follows it."""
    head, body = table.select_one(":scope > thead:last-child"), _next_table(table)
    if head is None or body is None or table.select_one("caption, tbody, table"):
        return False
    row = body.select_one("tbody > tr:has(> td)")
    # The head may have one more cell, above the scroll bar.
    if row is None or _width(head.select_one("tr")) - _width(row) not in (0, 1):
        return False
    if (own := body.select_one(":scope > thead")) is not None:  # A copy that sets the widths.
        if own.text.split() not in ([], head.text.split()):
            return False
        own.extract()
    body.insert(0, head)
    return True


def _next_table(table: Element) -> Element | None:
    """The table that comes next, with nothing but wrappers between the two."""
    for before in (table, *islice(table.ancestors, _MOST_WRAPPERS)):
        for after in before.next_siblings:
            if isinstance(after, Element):
                found = after if after.tag == "table" else after.select_one("table")
                opening = next(after.stripped_strings, "")
                return found if found and next(found.stripped_strings, None) == opening else None
            if type(after) is Text and after.data.strip():
                return None
    return None


def _width(row: Element | None) -> int:
    spans = [cell.attr("colspan") or "" for cell in row or () if isinstance(cell, Element)]
    return sum(int(span[:4]) if span.isdecimal() else 1 for span in spans)
