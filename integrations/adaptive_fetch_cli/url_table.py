"""The column of URLs in a table that has headings."""

import csv
import re
from collections.abc import Callable

_DELIMITERS = "\t;,|"
_HEADING = re.compile(r"(?:page[ _]?)?(?:urls?|links?|address|href)|web ?site", re.I)
_URL = re.compile(r"(?:\W{0,3}|\[.*\]\()https?://", re.I)
_WITHOUT_SCHEME = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?::\d+)?(?:[/?#]|$)", re.I)
# A "#" alone heads a column of row numbers.
_COMMENT = re.compile(r"\s*#(?!\s*[\t;,|])")

Lines = list[tuple[int, str]]  # Each with its number.
_Rows = list[tuple[int, list[str]]]


def url_column(lines: Lines, warn: Callable[[str], object]) -> Lines | None:
    """The cells that hold the URLs, or None for no table. A title or two may precede one."""
    heads: list[int] = []
    for index, (_, line) in enumerate(lines):
        if _COMMENT.match(line):
            continue
        if "://" in line or len(heads) == 5:
            break
        heads.append(index)
    for index in heads:
        head, below = lines[index][1], lines[index + 1 :]
        for delimiter in _DELIMITERS:
            if any(_HEADING.fullmatch(cell.strip(" \"'")) for cell in head.split(delimiter)):
                if delimiter not in head:  # In the only column, a comma is part of the URL.
                    return below
                return _best_column(_rows(lines[index:], delimiter), warn)
    for delimiter in _DELIMITERS if heads else "":
        table = lines[heads[-1] :]
        if delimiter in table[0][1] and _is_table(
            table, rows := _rows(table, delimiter), delimiter
        ):
            return _best_column(rows, warn)
    return None


def _is_table(lines: Lines, rows: _Rows, delimiter: str) -> bool:
    """With no known heading, only the shape tells a table from a title above URLs with commas."""
    (_, headings), *body = rows
    spaced = f"{delimiter} "
    return (
        not any(map(_WITHOUT_SCHEME.match, headings))
        and all(len(row) == len(headings) for _, row in body if not row[0].startswith("#"))
        and any(_URL.match(cell) for _, row in body for cell in row)
        and (spaced not in lines[0][1] or spaced in lines[1][1])
    )


def _best_column(rows: _Rows, warn: Callable[[str], object]) -> Lines:
    (_, headings), *body = rows
    urls, bare = [0] * len(headings), [0] * len(headings)
    for _, row in body:
        for column, cell in enumerate(row[: len(headings)]):
            urls[column] += bool(_URL.match(cell))
            bare[column] += bool(_WITHOUT_SCHEME.match(cell))
    named = [bool(_HEADING.fullmatch(heading.strip("'"))) for heading in headings]
    best = max(
        range(len(headings)),
        key=lambda at: (named[at] and urls[at] + bare[at] > 0, urls[at], bare[at], named[at]),
    )
    if not named[best] and sum(map(bool, urls)) > 1:
        warn(f"several columns hold URLs, and column {best + 1} is read; head another with 'url'")
    cells = []
    for number, row in body:
        cell = "".join(row[best : best + 1])
        # A row may start with "#", as in "#1 hit", but then it has a URL in its place.
        is_comment = row[0].startswith("#") and not (
            _URL.match(cell) or _WITHOUT_SCHEME.match(cell)
        )
        if not is_comment and cell.strip("-:"):  # Nor the rule of a Markdown table.
            cells.append((number, cell))
    return cells


def _rows(lines: Lines, delimiter: str) -> _Rows:
    reader = csv.reader(
        (f"{line}\n" for _, line in lines), delimiter=delimiter, skipinitialspace=True
    )
    try:
        rows = [(lines[reader.line_num - 1][0], [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise ValueError(f"line {lines[reader.line_num - 1][0]}: {error}") from None
    return rows[:1] + [(number, row) for number, row in rows[1:] if not row[0].startswith("# ")]
