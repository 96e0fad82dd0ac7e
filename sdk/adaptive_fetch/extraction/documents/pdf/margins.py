"""Running headers, footers and page numbers: what stands apart at a page's edge, and recurs."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from operator import attrgetter

from msgspec import Struct

from adaptive_fetch.extraction.documents.pdf.lines import Line, Sheet

_MARGIN = 0.2  # Of the page's height. LaTeX's footers sit that high.
_MOST_ROWS = 3
_NUMBER = re.compile(r"(?<![\d.])\d{1,6}(?!\.?\d)")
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
        for key in _likenesses(row):
            alike[key].append(row)
    running = {id(row): row for same in alike.values() if len(same) >= enough for row in same}
    # Where most pages have a running line, the others have one too: a short chapter's, say.
    places = Counter(row.place for row in running.values())
    for row in rows:
        usual = places[row.place] >= max(enough, len(sheets) / 2)
        if row.outermost and not row.large and (usual or _is_page_number(row, len(sheets))):
            running[id(row)] = row
    for row in running.values():
        if not (row.large and row is alike[row.place, row.text][0]):  # A title, the first time.
            dropped, sheet = set(map(id, row.lines)), sheets[row.page]
            sheet.lines = [line for line in sheet.lines if id(line) not in dropped]
    stamps = Counter(text for sheet in sheets for text in {line.text for line in sheet.sideways})
    for sheet in sheets:
        most = max(enough, len(sheets) / 2)
        sheet.sideways = [line for line in sheet.sideways if stamps[line.text] < most]


def _likenesses(row: _Row) -> Iterator[Hashable]:
    """Rows are alike if they read the same, or the same but for a number that counts the pages."""
    yield row.place, row.text
    if row.large:  # "Chapter 2" on page 2 is a heading.
        return
    for number in _NUMBER.finditer(row.text):
        before, after = row.text[: number.start()], row.text[number.end() :]
        offset = int(number[0]) - row.page
        yield row.place, offset, before, after
        # Beside the number of a page's head may stand the page's own topic, as in a dictionary.
        if row.outermost and row.place > 0 and not (before and after) and _is_spread(row):
            yield row.place, offset


def _is_spread(row: _Row) -> bool:
    width = max(line.right for line in row.lines) - min(line.left for line in row.lines)
    return width > 0.7 * row.lines[0].size * len(row.text)


def _is_page_number(row: _Row, pages: int) -> bool:
    found = _BARE_NUMBER.fullmatch(row.text)
    return found is not None and (not found[1].isdecimal() or int(found[1]) <= pages)


def _rows(page: int, sheet: Sheet, body_size: float) -> Iterator[_Row]:
    """The rows at each edge that a gap parts from the rest of the page."""
    margin = _MARGIN * (sheet.bottom - sheet.top)
    downwards = sorted(sheet.lines, key=attrgetter("y"))
    for lines, edge in ((downwards, sheet.top), (downwards[::-1], sheet.bottom)):
        rows: list[list[Line]] = []
        apart = 0
        for line in lines:
            step = abs(line.y - rows[-1][0].y) if rows else 0.0
            if rows and step < 0.4 * line.size:
                rows[-1].append(line)
                continue
            if rows and step > 1.7 * min(body_size, line.size):
                apart = len(rows)
            if len(rows) == _MOST_ROWS or abs(line.y - edge) > margin:
                break
            rows.append([line])
        else:  # The page has nothing else, so only its very edge can be a header.
            apart = sum(abs(row[0].y - edge) < 0.35 * margin for row in rows[:1]) or apart
        for index, row in enumerate(rows[:apart]):
            # Double-spaced prose has gaps everywhere, and is no header for all that.
            if index and not _is_slight(row, body_size):
                break
            text = " ".join(line.text for line in sorted(row, key=attrgetter("left")))
            large = max(line.size for line in row) > 1.12 * body_size
            if len(text) <= 300:
                yield _Row(page, row, text, round((row[0].y - edge) / 4), not index, large)


def _is_slight(row: list[Line], body_size: float) -> bool:
    return row[0].size < body_size or (row[0].size == body_size and len(row[0].text) < 60)
