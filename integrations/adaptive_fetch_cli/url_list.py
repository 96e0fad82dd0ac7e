"""A list of URLs, as people save one."""

import csv
import json
import re

_COMMENT = re.compile(r"(?:^|\s)#.*")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
# A URL may hold a typed space or a comma, so only a scheme after a gap starts another.
_BETWEEN_URLS = re.compile(r"""(?<=[^\s,;])[,;]?\s+(?=["'<]?https?://)""", re.I)
_HEADING = re.compile(r"(?:page[ _]?)?(?:urls?|links?|address|href)", re.I)


def read_list(data: bytes) -> list[str]:
    """One URL a line, or the `url` column of a table. Raises ValueError where it is unclear."""
    # JSON's rule reads a byte order mark, so it also covers PowerShell's and Excel's UTF-16.
    text = data.decode(json.detect_encoding(data), errors="replace")
    lines = [
        (number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip(" \t,;\x1a\xa0\ufeff") and not line.lstrip().startswith("#")
    ]
    urls = []
    for number, line in _url_column(lines) or lines:
        line = _BULLET.sub("", _COMMENT.sub("", line).strip())
        for url in filter(None, _BETWEEN_URLS.split(line)):
            if "\ufffd" in url or "\0" in url:
                raise ValueError(f"line {number} is not UTF-8; save the list as UTF-8 text")
            if "\t" in url:
                raise ValueError(f"line {number} has several columns; head one of them 'url'")
            urls.append(url)
    return urls


def _url_column(lines: list[tuple[int, str]]) -> list[tuple[int, str]] | None:
    for delimiter in "\t;," if lines else "":
        rows = csv.reader((line + "\n" for _, line in lines), delimiter=delimiter)
        try:
            for column, heading in enumerate(next(rows)):
                if _HEADING.fullmatch(heading.strip()):
                    if delimiter not in lines[0][1]:  # The only column: its commas are a URL's.
                        return [(lines[0][0], ""), *lines[1:]]
                    cells = ("".join(row[column : column + 1]) for row in rows)
                    return [(1, ""), *((lines[rows.line_num - 1][0], cell) for cell in cells)]
        except csv.Error as error:
            raise ValueError(f"line {lines[rows.line_num - 1][0]}: {error}") from None
    return None
