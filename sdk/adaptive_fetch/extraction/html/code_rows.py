"""A file or a diff as code hosts show it: a table with a row for each line."""

from turbohtml import Element

from adaptive_fetch.extraction.html.icons import drawn_sign

_CODE_CELL = "td:is(.lines-code, .blob-code, .line_content)"
CODE_TABLE = f"table:has(> tbody > :first-child > {_CODE_CELL})"


def restate_as_code(table: Element) -> bool:
    """Whether the table became a <pre>. One with more in it, such as a review, stays a table."""
    if table.select_one("table"):  # Each of its cells would count once for every row around it.
        return False
    rows: list[str] = []
    for row in table.select("tr"):
        lines, sign = [], ""
        for cell in row.select("td, th"):
            sign = drawn_sign(cell) or sign
            if cell.matches(_CODE_CELL):
                lines.append(sign + (cell.select_one("code") or cell).text.strip("\r\n"))
                sign = ""
            elif cell.text.strip(" \t\n\xa0.0123456789"):
                return False
        # Side by side, a line that did not change is there twice, and a new one faces a blank.
        rows += dict.fromkeys([line for line in lines if line.strip()] or lines[:1])
    table.tag, table.text = "pre", "\n".join(rows)
    return True
