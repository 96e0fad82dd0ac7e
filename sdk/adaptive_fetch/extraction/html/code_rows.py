"""A file or a diff with an element for each line, as code hosts and highlighters show it."""

import re

from turbohtml import Element, Text

from adaptive_fetch.extraction.html.icons import drawn_sign

_CODE_CELL = "td:is(.lines-code, .blob-code, .line_content)"
CODE_TABLE = f"table:has(> tbody > :first-child > {_CODE_CELL})"
_REMOVED = re.compile(r"(?<![a-z])(?:del|deleted|removed?)(?![a-z])")
_ADDED = re.compile(r"(?<![a-z])(?:ins|inserted|add|added)(?![a-z])")
_MAY_BE_REMOVED = "code > [class*=line]:is([class*=del], [class*=remove])"


def restate_as_diff(pre: Element) -> None:
    """Write the signs that a style sheet draws, or a removed line would read as code to keep."""
    marked = pre.select_one(_MAY_BE_REMOVED)
    if marked is None or not isinstance(code := marked.parent, Element):
        return
    lines = code.select(":scope > [class*=line]")
    classes = (line.attr("class") or "" for line in lines)
    signs = ["-" if _REMOVED.search(it) else "+" if _ADDED.search(it) else " " for it in classes]
    removed = [line for line, sign in zip(lines, signs, strict=True) if sign == "-"]
    if all(line.text.lstrip().startswith("-") for line in removed):
        return
    code.attrs["data-language"] = "diff"
    for line, sign in zip(lines, signs, strict=True):
        if line.text.strip():  # Its number may stand in a box before its text.
            (line.select_one(":scope > div:last-child") or line).insert(0, Text(sign))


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
