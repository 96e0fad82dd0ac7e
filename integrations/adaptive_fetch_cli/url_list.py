"""A list of URLs, as people save one."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from adaptive_fetch_cli.url_table import url_column

_COMMENT = re.compile(r"(?:^|\s)#.*")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?")
# A URL may hold a typed space or a comma, so only a scheme after a gap starts another.
_BETWEEN_URLS = re.compile(r"""(?<=[^\s,;])[,;]?\s+(?=[^\w\s\[]{0,3}https?://)""", re.I)
# A Markdown link, or a quoted URL with the comma that a list in JSON or Python puts after it.
_WRAPPED = re.compile(
    r"""\]\((https?://(?:[^\s()]|\([^\s()]*\))+)[\s)]|(?:^|[\s,\[])(["'])(https?://\S+?)\2""", re.I
)
_UNDECODED = re.compile("[\udc80-\udcff]")
_GAP = "\t ,;[]\x1a\xa0\ufeff"


def read_list(data: bytes, warn: Callable[[str], object]) -> list[str]:
    """One URL a line, a table's column of them, or a JSON array. Raises ValueError for no list.

    A doubtful line costs the others nothing: it is named to `warn`, and gets a result of its own.
    """
    # JSON's rule reads a byte order mark, so it also covers PowerShell's and Excel's UTF-16.
    text = data.decode(json.detect_encoding(data), errors="surrogateescape")
    if "\0" in text:
        raise ValueError("this is not a text file; save the list as text or CSV")
    if (listed := _from_json(text, warn)) is not None:
        return listed
    lines = [
        (number, line.lstrip("\ufeff"))
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip(_GAP) and not line.lstrip(_GAP).startswith("```")
    ]
    column = url_column(lines, warn)
    lines = [(number, line) for number, line in lines if not line.lstrip(_GAP).startswith("#")]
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


def _from_json(text: str, warn: Callable[[str], object]) -> list[str] | None:
    """An array of URLs or of records with a `url`, or such a record on each line."""
    if text.lstrip().startswith("{"):
        items = [_loaded(line) for line in text.split("\n") if line.strip()]
        if not any(isinstance(item, dict) for item in items):
            return None
    elif not isinstance(items := _loaded(text), list):
        return None
    values = [item.get("url") if isinstance(item, dict) else item for item in items]
    urls = [value for value in values if isinstance(value, str)]
    if values and not urls:
        return None
    for number, value in enumerate(values, 1):
        if not isinstance(value, str):
            warn(f"record {number} has no readable 'url', and is left out")
    return urls


def _loaded(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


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
