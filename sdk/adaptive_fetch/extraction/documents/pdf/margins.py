"""Running headers, footers and page numbers: what stands apart at a page's edge, and recurs."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from msgspec import Struct

from adaptive_fetch.extraction.documents.pdf.lines import HYPHEN, Line, Sheet

_MARGIN = 0.2  # Of the page's height. LaTeX's footers sit that high.
_EDGE = 0.07
_SLIDE_HEIGHT = 650
_MOST_ROWS = 3
_NUMBER = re.compile(r"(?<![\d.])\d{1,6}(?!\.?\d)")
_LABELLED = re.compile(r"\b([^\W\d]++)[.:]? ?[#-]?0*(\d{1,6})\b")
_PAGE_WORDS = {"page", "p", "pp", "pg", "seite", "s", "pagina", "página", "pág", "стр"}
_BARE_NUMBER = re.compile(r"\W*(?:page |p\. ?)?(\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I)


class _Row(Struct):
    page: int
    lines: list[Line]
    text: str
    place: int  # Its distance from the nearer edge: negative from the foot.
    outermost: bool
    large: bool


def drop_running_text(sheets: Sequence[Sheet], body_size: float) -> None:
    rows = [row for page, sheet in enumerate(sheets) for row in _rows(page, sheet, body_size)]
    enough = 2 if len(sheets) <= 5 else 3
    alike: defaultdict[Hashable, list[_Row]] = defaultdict(list)
    for row in rows:
        for key in _likenesses(row, len(sheets)):
            alike[key].append(row)
    running = {id(row): row for same in alike.values() if len(same) >= enough for row in same}
    # Where most pages have a running line, the others have one too: a short chapter's, say.
    places = Counter(row.place for row in running.values())
    for row in rows:
        usual = row.page > 0 and places[row.place] >= max(enough, len(sheets) / 2)
        if row.outermost and not row.large and (usual or _is_page_number(row, len(sheets))):
            running[id(row)] = row
    # Where that is most of the text, as on labels or tickets, it is what the document says.
    if 2 * sum(len(row.lines) for row in running.values()) > sum(len(s.lines) for s in sheets):
        lone = {row.page for row in running.values() if len(sheets[row.page].lines) <= 2}
        running = {
            key: row
            for key, row in running.items()
            if row.page not in lone or _is_page_number(row, len(sheets))
        }
    for row in running.values():
        if not (row.large and row is alike[row.place, row.text][0]):  # A title, the first time.
            dropped, sheet = set(map(id, row.lines)), sheets[row.page]
            sheet.lines = [line for line in sheet.lines if id(line) not in dropped]
    _drop_page_counts(sheets)
    stamps = Counter(text for sheet in sheets for text in {line.text for line in sheet.sideways})
    for sheet in sheets:
        most = max(enough, len(sheets) / 2)
        sheet.sideways = [line for line in sheet.sideways if stamps[line.text] < most]


def _drop_page_counts(sheets: Sequence[Sheet]) -> None:
    """A "2 of 7" at the foot of that page needs no gap to tell it from the text above."""
    for page, sheet in enumerate(sheets, 1):
        last = max(sheet.lines, key=attrgetter("y"), default=None)
        if last is None or sheet.bottom - last.y > _EDGE * (sheet.bottom - sheet.top):
            continue
        if last.text.lower().removeprefix("page ") == f"{page} of {len(sheets)}":
            sheet.lines.remove(last)


def _likenesses(row: _Row, pages: int) -> Iterator[Hashable]:
    """Rows are alike if they read the same, or the same but for a number that counts the pages."""
    yield row.place, row.text
    if row.large:  # "Chapter 2" on page 2 is a heading.
        return
    serials = _serials(row, pages)
    capitals = row.text.isupper() and not row.text.endswith(tuple(map(str, serials)))
    if row.outermost and row.place > 0 and (capitals or _is_spread(row.lines)):
        yield row.place, row.text[:20], "..."  # A chapter's name, then its changing section's.
    for number in _NUMBER.finditer(row.text):
        if int(number[0]) in serials:
            continue
        before, after = row.text[: number.start()], row.text[number.end() :]
        offset = int(number[0]) - row.page
        yield row.place, offset, before, after
        # Beside the number of a page's head may stand the page's own topic, as in a dictionary.
        if row.outermost and row.place > 0 and not (before and after) and _is_spread(row.lines):
            yield row.place, offset


def _serials(row: _Row, pages: int) -> set[int]:
    """Numbers like that of "Invoice 1001": too high for these pages, and close after their name.

    An offprint's page numbers are as high, but they stand apart or are called pages.
    """
    close = (line for line in row.lines if not line.gapped and not _is_spread([line]))
    return {
        int(number)
        for line in close
        for name, number in _LABELLED.findall(line.text)
        if int(number) - row.page > pages and name.lower() not in _PAGE_WORDS
    }


def _is_spread(lines: list[Line]) -> bool:
    """Whether parts of it stand far apart, as at the two ends of a header."""
    width = max(line.right for line in lines) - min(line.left for line in lines)
    return width > 0.7 * lines[0].size * len(" ".join(line.text for line in lines))


def _is_page_number(row: _Row, pages: int) -> bool:
    found = _BARE_NUMBER.fullmatch(row.text)
    return found is not None and (not found[1].isdecimal() or int(found[1]) <= pages)


def _rows(page: int, sheet: Sheet, body_size: float) -> Iterator[_Row]:
    height = sheet.bottom - sheet.top
    downwards = sorted(sheet.lines, key=attrgetter("y"))
    for lines, edge in ((downwards, sheet.top), (downwards[::-1], sheet.bottom)):
        if _starts_with_table(lines):
            continue
        for index, row in enumerate(_set_apart(lines, edge, height, body_size)):
            text = " ".join(line.text for line in sorted(row, key=attrgetter("left")))
            # No heading stands at the very edge of a sheet of paper, but one does on a slide.
            at_edge = abs(row[0].y - edge) < _EDGE * height and height > _SLIDE_HEIGHT
            large = max(line.size for line in row) > (1.4 if at_edge else 1.12) * body_size
            if len(text) <= 300:
                yield _Row(page, row, text, round((row[0].y - edge) / 4), not index, large)


def _starts_with_table(lines: list[Line]) -> bool:
    """A table's rows are padded, and its heading recurs on each page, but neither is a header."""
    rows = [list(row) for _, row in groupby(lines[:24], key=lambda line: round(line.y))][:3]
    if len(rows) < 3 or not all(len(row) > 1 or row[0].gapped for row in rows):
        return False
    words = " ".join(line.text for line in rows[0]).split()
    if any(word.isdecimal() and len(word) < 4 for word in (words[0], words[-1])):
        return False  # The page's number, as above a table of contents. A year may head a column.
    first, second = (abs(below[0].y - above[0].y) for above, below in pairwise(rows))
    return abs(first - second) < 0.1 * second and rows[0][0].size >= rows[1][0].size


def _set_apart(lines: list[Line], edge: float, height: float, body_size: float) -> list[list[Line]]:
    """The rows nearest an edge that a gap parts from the rest of the page."""
    rows: list[list[Line]] = []
    apart = 0
    for line in lines:
        step = abs(line.y - rows[-1][0].y) if rows else 0.0
        if rows and step < 0.4 * line.size:
            rows[-1].append(line)
            continue
        # A browser prints its header in small type, at the very edge and close to the text.
        small = len(rows) == 1 and rows[0][0].size < 0.85 * line.size
        printed = small and abs(rows[0][0].y - edge) < _EDGE / 2 * height
        if rows and (printed or step > 1.7 * min(body_size, line.size)):
            apart = len(rows)
        depth = abs(line.y - edge) / height if height else 1.0
        # Double-spaced prose has gaps everywhere, and is no header for all that.
        prose = line.size == body_size and line.text[-1] in ".,;:" + HYPHEN
        inner = (
            bool(rows)
            and line.size >= body_size
            and (depth > _EDGE or len(rows[-1][0].text + line.text) > 100)
        )
        if len(rows) == _MOST_ROWS or depth > _MARGIN or inner or (prose and depth > _EDGE):
            return rows[:apart]
        rows.append([line])
    return rows[:1]  # The page has nothing else.
