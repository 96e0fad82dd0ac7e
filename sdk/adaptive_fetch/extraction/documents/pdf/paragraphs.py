"""Lines to paragraphs, which may go on in the next column or on the next page."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median

from msgspec import Struct

from adaptive_fetch.extraction.documents.pdf.lines import (
    BULLETS,
    HYPHEN,
    Face,
    Line,
    Table,
    has_leaders,
    pitch,
)

_BULLET = re.compile(f"[{BULLETS}]")
_ITEM = re.compile(rf"[{BULLETS}]|(?:[-–*]|\(?\d{{1,3}}[.)]|\(?[a-z]\)|\[\d{{1,3}}\]) ")
_CAPTION = re.compile(r"(?:fig(?:ure|\.)|table|listing|algorithm)\s?[\dIVX]+(?:\.\d+)?[.:] ", re.I)
_URL_END = re.compile(r"(?:https?:/|www\.)\S*$")
_URL_REST = re.compile(r"[a-z\d~/][\w%~-]*(?:[./=_#-]\w|/)")
_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’)\]」]*$")
# Scripts that put no space between words.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_LOOK_BACK = 8
_NARROWEST_EMS = 9  # Of a column in which text wraps by itself.


class Block(Struct):
    pieces: list[str]  # Lines, and what joins them.
    first: Line
    last: Line
    face: Face
    room: float = 1.0  # The share of the column that its last line leaves free.
    rows: list[list[list[str]]] = []  # Of a table: the pieces of each cell.


class Setting(Struct, frozen=True):
    """How most of a document's text is set."""

    size: float
    typewritten: bool  # All in a monospaced font, which then does not mean code.
    spacing: float = 1.2  # From one line of a paragraph to the next, in ems.
    pitch: float = 0.5  # A character's width on average, in ems.


def paragraphs(runs: Sequence[list[Line]], size: float, typewritten: bool) -> list[Block]:
    sample = runs[:: 1 + len(runs) // 100]
    pitches = [pitch(line) for run in sample for line in run[:10] if line.size == size]
    setting = Setting(size, typewritten, _line_spacing(sample, size), median(pitches or [0.5]))
    blocks: list[Block] = []
    for run in runs:
        if isinstance(table := run[0], Table):
            _add_table(blocks, table)
            continue
        found = _blocks(run, setting)
        # Footnotes or a caption may lie between the two halves of a paragraph.
        for index, block in enumerate(found[:3]):
            if _CAPTION.match(block.first.text):
                continue
            if _continue(blocks[-_LOOK_BACK:], block, size):
                del found[index]
                break
            if block.first.size >= size:
                break
        blocks += found
    return blocks


def _line_spacing(runs: Iterable[list[Line]], body_size: float) -> float:
    """The step between lines of a paragraph, in ems: the smallest that is common."""
    steps = Counter(
        round((below.y - above.y) / body_size, 1)
        for run in runs
        for above, below in pairwise(run)
        if above.size == below.size == body_size and len(above.text) > 20
    )
    common = [step for step, n in steps.items() if 0.9 <= step <= 2.6 and 5 * n >= steps.total()]
    return min(common, default=1.2)


def _blocks(run: list[Line], setting: Setting) -> list[Block]:
    blocks: list[Block] = []
    column = _right_edge(run)
    for lines in _stanzas(run, setting):
        first = lines[0]
        if (
            first.face == "mono"
            and not setting.typewritten
            and all(x.face == "mono" for x in lines)
        ):
            _add_code(blocks, lines)
            continue
        right = column
        if len(lines) > 3:
            # A quotation has a measure of its own. A list or an address fills none.
            own = _right_edge(lines)
            filled = sum(own - line.right < 0.2 * (own - line.left) for line in lines)
            right = own if filled >= len(lines) / 2 else max(column, own + 0.4 * (own - first.left))
        blocks.append(block := _block(first))
        listed = _is_list(lines)
        for above, line in pairwise(lines):
            if (joint := _joint(above, line, right, block, setting)) is None:
                blocks.append(block := _block(line))
                continue
            block.pieces += ("\n" if listed and joint else joint, line.text)
            block.last = line
            if line.face != "bold":
                block.face = "plain"
        block.room = (right - block.last.right) / max(1.0, right - block.last.left)
    return blocks


def _is_list(lines: list[Line]) -> bool:
    """Wrapped prose does not start each line with a capital or a figure. Rows of a table do."""
    starts = (line.text[0].isupper() or line.text[0].isdigit() for line in lines)
    return len(lines) >= 6 and all(starts) and not lines[1].text.isupper()


def _block(line: Line) -> Block:
    return Block([line.text], line, line, "bold" if line.face == "bold" else "plain")


def _right_edge(lines: list[Line]) -> float:
    """Where full lines end, but for the few that stick out."""
    return sorted([line.right for line in lines])[-1 - len(lines) // 8]


def _stanzas(run: list[Line], setting: Setting) -> list[list[Line]]:
    """Cut a run at extra space, at a change of size, and around code."""
    stanzas = [[run[0]]]
    for above, line in pairwise(run):
        size = above.size
        spacing = setting.spacing if size < 1.15 * setting.size else max(setting.spacing, 1.3)
        extra = (line.y - above.y) / size - spacing
        if abs(line.size - size) > 0.12 * size:
            parted = True
        elif (
            line.face != above.face
            and "mono" in (line.face, above.face)
            and not setting.typewritten
        ):
            parted = extra > 0.22 or _borders_code(stanzas[-1], line)
        else:  # A formula or a superscript pushes the lines of a sentence apart too.
            parted = extra > 0.22 and not (extra < 0.5 and _runs_on(above, line))
        if parted and not (above.text[-1] == HYPHEN and extra < 1 and line.text[0].islower()):
            stanzas.append([line])
        else:
            stanzas[-1].append(line)
    return stanzas


def _runs_on(above: Line, line: Line) -> bool:
    words = above.text[-1].isalpha() and line.text[0].islower() and above.face == "plain"
    return words and above.right >= line.right - line.size and len(above.text) > 40


def _borders_code(stanza: list[Line], line: Line) -> bool:
    """A URL or a name in the middle of a sentence can fill a line too."""
    above = stanza[-1]
    if line.face == "mono":
        return above.text[-1] == ":" or line.left > above.left + above.size
    return len(stanza) > 1 and stanza[0].face == "mono" and not line.text[0].islower()


def _joint(above: Line, line: Line, right: float, block: Block, setting: Setting) -> str | None:
    """What stands between two lines, or None where a paragraph ends."""
    if above.text[-1] == HYPHEN:
        return ""
    text, size = line.text, line.size
    room, width = right - above.right, right - above.left
    tabular = line.gapped or has_leaders(above.text)
    if text[0].islower() and room < 0.4 * width and text[1:2] != ")" and not tabular:
        return _space(above.text, text)
    # The first word would have fitted above, so the author broke the line.
    word = 4 if _UNSPACED.match(text) else text.find(" ") + 1 or len(text)
    broken = room > 0.1 * width + 0.5 * word * size or width < _NARROWEST_EMS * size
    finished = _SENTENCE_END.search(above.text[-4:])
    if _BULLET.match(text) or (
        _ITEM.match(text) and (broken or finished or _ITEM.match(block.first.text))
    ):
        return None
    # A heading in bold, with no extra space above or below it.
    if block.face == "bold" != line.face and (broken or len(above.text) < 60):
        return None
    if line.face == "bold" != above.face and finished and right - line.right > 0.3 * width:
        return None
    indented = line.left > above.left + 0.7 * size and block.first is not above
    if finished and (broken or indented) and not tabular:
        return None
    # Rows whose gaps were not seen are still wider than their characters.
    sparse = min(pitch(above), pitch(line)) > 1.2 * setting.pitch and text[0] < "\u0e00"
    if broken or tabular or above.gapped or has_leaders(text) or (sparse and not text.isupper()):
        return "\n"
    return _space(above.text, text)


def _space(before: str, after: str) -> str:
    if before[-1] == HYPHEN or (before[-1] in "–—" and before[-2:-1].isalnum()):
        return ""
    if before[-1] in "/._-=#?" and _URL_END.search(before[-200:]) and _URL_REST.match(after):
        return ""
    unspaced = max(before[-1], after[0]) > "\u0dff" and _UNSPACED.search(before[-1] + after[0])
    return "" if unspaced else " "


def _add_code(blocks: list[Block], lines: list[Line]) -> None:
    """Code keeps its lines, and its indentation is counted back from where each starts."""
    if blocks and blocks[-1].face == "mono":
        block = blocks[-1]
        block.pieces.append("\n")
    else:
        blocks.append(block := Block([], min(lines, key=lambda line: line.left), lines[0], "mono"))
    for line in lines:
        indent = round((line.left - block.first.left) / (0.56 * line.size))
        block.pieces += (" " * min(indent, 80), line.text.replace(HYPHEN, "-"), "\n")


def _add_table(blocks: list[Block], table: Table) -> None:
    """One that goes on at the top of the next page, and does not repeat its head, is the same."""
    rows = [[_wrapped(cell) for cell in row] for row in table.rows]
    before = blocks[-1] if blocks else None
    if before and before.rows and len(before.rows[0]) == len(rows[0]) and before.rows[0] != rows[0]:
        is_headed = any(cell[0].face == "bold" for cell in table.rows[0][1:] if cell)
        if not is_headed and table.y <= before.last.y:
            before.rows += rows
            before.last = table
            return
    blocks.append(Block([], table, table, "table", rows=rows))


def _wrapped(cell: list[Line]) -> list[str]:
    pieces = [line.text for line in cell[:1]]
    for above, line in pairwise(cell):
        pieces += (_space(above.text, line.text), line.text)
    return pieces


def _continue(earlier: list[Block], block: Block, body_size: float) -> bool:
    """Join the first block of a column to the paragraph that it continues, if there is one."""
    start = block.first
    if block.face != "plain" or _ITEM.match(start.text):
        return False
    for before in reversed(earlier):
        end = before.last
        if _CAPTION.match(before.first.text) or (before.rows and start.text[0].islower()):
            continue
        if end.size != start.size:
            if end.size > start.size or start.size != body_size:
                return False
            continue
        if before.face != "plain" or has_leaders(end.text) or _SENTENCE_END.search(end.text[-4:]):
            return False
        prose = _UNSPACED.match(end.text[-1]) or (
            before.pieces[-2:-1] == [" "]
            and (block.pieces[1:2] == [" "] or _SENTENCE_END.search(start.text[-4:]))
        )
        goes_on = before.room < 0.4 if start.text[0].islower() else prose and before.room < 0.25
        if before.first is end and end.right - end.left < _NARROWEST_EMS * end.size:
            goes_on = False  # A table's cell or a label, which fills no column.
        if not goes_on and end.text[-1] != HYPHEN:
            return False
        before.pieces += [_space(end.text, start.text), *block.pieces]
        before.last, before.room = block.last, block.room
        return True
    return False
