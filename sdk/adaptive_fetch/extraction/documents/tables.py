"""CSV as a Markdown table. Values stay as written: nothing is read as a number or a date."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents.text import fenced
from adaptive_fetch.extraction.html.writing.escaping import escape, escape_inline, visible
from adaptive_fetch.extraction.page import Page

_DELIMITERS = "\t;,|"  # On a tie the comma loses: "1,5;2,5" has two values.
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
# Neither a column of row numbers nor a value such as "#ff0000".
_COMMENTS = re.compile(r"(?:(?:#(?:[ #]|[\w ]{1,40}[:=])[^\n]*|#?)\n)*+")
_MOST_MARKED_ROWS = 20  # That start with `#` and are no comments.
_NUMBER = re.compile(r"\s*[-+]?\.?\d")


def is_table(text: str) -> bool:
    """Whether a text that nothing calls CSV has three rows or more, all in the same columns."""
    text = _split_comments(text)[1]
    header = text.partition("\n")[0]
    for delimiter in _DELIMITERS:
        if delimiter in header and f"{delimiter} " not in header and "<" not in header:
            with suppress(csv.Error):
                rows = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
                widths = [len(row) for row in islice(rows, 100) if row]
                # Lines of prose may each end in a comma.
                if len(widths) >= 3 and min(widths) == max(widths) > 1 + header.endswith(delimiter):
                    return True
    return False


def read_table(text: str, format: Format) -> Page:
    if format == "text":
        return Page(content=text, kind="csv")
    try:
        table = _table(text)
    except csv.Error:
        table = None
    # Where the columns are in doubt, the file as it is misleads nobody.
    return Page(content=table or fenced(text.strip("\n"), "csv"), kind="csv")


def _table(text: str) -> str | None:
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    comments, text = _split_comments(text)
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda each: _fit(text, each))
    for _ in range(min(len(comments), _MOST_MARKED_ROWS)):
        if not _heads(comments[-1], text, delimiter):
            break
        text = f"{comments.pop()}\n{text}"
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    # Each row with its number and its width as written, both of which count what is empty.
    records = [(row, at, len(each)) for at, each in enumerate(reader) if (row := _trimmed(each))]
    rows = [row for row, _, _ in records]
    # A title or a note above the header fills one cell, perhaps with a comma in it.
    usual = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    start = next(
        (at for at, row in enumerate(rows) if len(row) >= max(2, usual) or "" in row), len(rows)
    )
    if 0 < start < len(rows) and len(rows[start - 1]) > 1:
        (above, above_at, written), (below, below_at, _) = records[start - 1 : start + 1]
        is_title = ", ".join(above) in text and ", ".join(below) not in text
        if below_at == above_at + 1 and not is_title:
            if not written >= usual == len(above) + 1:
                return None  # A short header: R leaves out the first name, and others the last.
            start -= 1  # Its last column has no name.
    notes, rows = rows[:start], rows[start:]
    if not rows or any(len(note) > 1 for note in notes[5:]):
        return None
    width = max(map(len, rows))
    if width > max(len(rows[0]), usual) + 1 or width * len(rows) > 4 * len(text):
        return None
    table = pipe_table([row + [""] * (width - len(row)) for row in rows])
    remarks = [*filter(None, comments), *(f"{delimiter} ".join(note) for note in notes)]
    return "\n\n".join([*map(escape, remarks), table])


def pipe_table(rows: list[list[str]]) -> str:
    header, *body = ("| " + " | ".join(map(_cell, row)) + " |" for row in rows)
    return "\n".join([header, "|" + " --- |" * len(rows[0]), *body])


def _split_comments(text: str) -> tuple[list[str], str]:
    """The `#` lines and the empty ones that a file starts with, and the rest of it."""
    end = found.end() if (found := _COMMENTS.match(text)) else 0
    return (text[:end].splitlines(), text[end:]) if text[end:].strip() else ([], text)


def _heads(comment: str, below: str, delimiter: str) -> bool:
    """Whether a comment names the columns, as numpy writes it, or is a remark with commas in it."""
    names = next(csv.reader([comment], delimiter=delimiter), [])
    rows = list(islice(csv.reader(io.StringIO(below[:65_536]), delimiter=delimiter), 20))
    is_prose = f"{delimiter} " in comment and f"{delimiter} " not in below.partition("\n")[0]
    fits = len(names) == max(map(len, rows)) > 1
    return fits and (not is_prose or any(map(_NUMBER.match, rows[0])))


def _fit(text: str, delimiter: str) -> int:
    """How many of the first rows the delimiter cuts into the same number of cells."""
    sample = io.StringIO(text[:65_536])
    rows = islice(csv.reader(sample, delimiter=delimiter, skipinitialspace=True), 100)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)


def _trimmed(record: list[str]) -> list[str]:
    row = [value.strip() for value in record]
    while row and not row[-1]:
        row.pop()
    return row


def _cell(value: str) -> str:
    return escape_inline(visible(value)).replace("|", "\\|").replace("\n", "<br>")
