"""A list of URLs, as people save one."""

import csv
import json
import re
from collections.abc import Callable
from contextlib import suppress

_COMMENT = re.compile(r"(?:^|\s)#.*")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
# A URL may hold a typed space or a comma, so only a scheme after a gap starts another.
_BETWEEN_URLS = re.compile(r"""(?<=[^\s,;])[,;]?\s+(?=["'<]?https?://)""", re.I)
# A Markdown link, or a quoted URL with the comma that a list in JSON or Python puts after it.
_WRAPPED = re.compile(
    r"""\]\((https?://(?:[^\s()]|\([^\s()]*\))+)[\s)]|(?:^|[\s,\[])(["'])(https?://\S+?)\2""", re.I
)
_HEADING = re.compile(r"(?:page[ _]?)?(?:urls?|links?|address|href)", re.I)
_UNDECODED = re.compile("[\udc80-\udcff]")
_GAP = "\t ,;[]\x1a\xa0\ufeff"

_Lines = list[tuple[int, str]]


def read_list(data: bytes, warn: Callable[[str], object]) -> list[str]:
    """One URL a line, a table's `url` column, or a JSON array. Raises ValueError for no list.

    A doubtful line costs the others nothing: it is named to `warn`, and gets a result of its own.
    """
    # JSON's rule reads a byte order mark, so it also covers PowerShell's and Excel's UTF-16.
    text = data.decode(json.detect_encoding(data), errors="surrogateescape")
    if "\0" in text:
        raise ValueError("this is not a text file; save the list as text or CSV")
    with suppress(ValueError, RecursionError):
        if isinstance(array := json.loads(text), list) and all(isinstance(u, str) for u in array):
            return array
    lines = [
        (number, line.lstrip("\ufeff"))
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip(_GAP) and not line.lstrip(_GAP).startswith(("#", "```"))
    ]
    column = _url_column(lines)
    if column is None and len(lines) > 1 and all(line[-1] in ",;" for _, line in lines[:-1]):
        lines = [(number, line.rstrip(",;")) for number, line in lines]  # Empty cells, or a list's.
    urls = []
    for number, line in lines if column is None else column:
        for url in _urls_on(line):
            if _UNDECODED.search(url):
                warn(f"line {number} is not UTF-8; save the list as UTF-8")
            elif column is None and " " in url and "://" in url:
                warn(f"line {number} is read as one URL, spaces and all; head a table with 'url'")
            urls.append(url)
    return urls


def _urls_on(line: str) -> list[str]:
    line = line.strip()
    if "](" not in line:  # A link's text may hold an issue's number.
        line = _COMMENT.sub("", line).strip()
    line = _BULLET.sub("", line)
    wrapped = [link or quoted for link, _, quoted in _WRAPPED.findall(line)]
    if wrapped and "://" not in _WRAPPED.sub("", re.sub(r"\[[^\[\]]*(?=\]\()", "", line)):
        return wrapped
    # A tab parts a spreadsheet's cells. A URL parser would drop it, and glue them together.
    cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
    cells = [cell for cell in cells if "://" in cell] or cells
    return [url for cell in cells for url in _BETWEEN_URLS.split(cell)]


def _url_column(lines: _Lines) -> _Lines | None:
    """The cells under a `url` heading, which a title or two may precede."""
    for index, (_, line) in enumerate(lines[:5]):
        if "://" in line:
            break
        for delimiter in "\t;,|":
            for column, heading in enumerate(line.split(delimiter)):
                if _HEADING.fullmatch(heading.strip(" \"'")):
                    rows = lines[index + 1 :]
                    # Where it is the only column, a comma is part of the URL.
                    return _cells(rows, delimiter, column) if delimiter in line else rows
    return None


def _cells(lines: _Lines, delimiter: str, column: int) -> _Lines:
    rows = csv.reader(
        (f"{line}\n" for _, line in lines), delimiter=delimiter, skipinitialspace=True
    )
    try:
        return [(lines[rows.line_num - 1][0], "".join(row[column : column + 1])) for row in rows]
    except csv.Error as error:
        raise ValueError(f"line {lines[rows.line_num - 1][0]}: {error}") from None
