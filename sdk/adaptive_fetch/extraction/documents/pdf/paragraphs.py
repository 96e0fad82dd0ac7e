"""Lines to paragraphs, which may go on in the next column or on the next page."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct

from adaptive_fetch.extraction.documents.pdf.lines import HYPHEN, Face, Line

_ITEM = re.compile(r"[•◦▪■●‣∙\uf0b7\uf0a7]|(?:[-–*]|\(?\d{1,3}[.)]|\(?[a-z]\)|\[\d{1,3}\]) ")
_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’)\]」]*$")
# Scripts that put no space between words.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_LOOK_BACK = 8


class Block(Struct):
    pieces: list[str]  # Lines, and what joins them.
    first: Line
    last: Line
    face: Face
    full: bool = False  # Its last line fills the column, so more may follow elsewhere.


def paragraphs(runs: Sequence[list[Line]], body_size: float, typewritten: bool) -> list[Block]:
    spacing = _line_spacing(runs, body_size)
    blocks: list[Block] = []
    for run in runs:
        found = _blocks(run, spacing, typewritten)
        # Footnotes or a caption may lie between the two halves of a paragraph.
        for index, block in enumerate(found[:2]):
            if _continue(blocks[-_LOOK_BACK:], block, body_size):
                del found[index]
                break
            if block.first.size == body_size:
                break
        blocks += found
    return blocks


def _line_spacing(runs: Iterable[list[Line]], body_size: float) -> float:
    """The step between lines of a paragraph, in ems: the smallest that is common."""
    steps = Counter(
        round((below.y - above.y) / body_size, 1)
        for run in list(runs)[:400]
        for above, below in pairwise(run)
        if above.size == below.size == body_size and len(above.text) > 20
    )
    common = [step for step, n in steps.items() if 0.9 <= step <= 2.6 and 5 * n >= steps.total()]
    return min(common, default=1.2)


def _blocks(run: list[Line], spacing: float, typewritten: bool) -> list[Block]:
    blocks: list[Block] = []
    for lines in _stanzas(run, spacing, typewritten):
        first = lines[0]
        if first.face == "mono" and not typewritten and all(x.face == "mono" for x in lines):
            _add_code(blocks, lines)
            continue
        # A long stanza shows its own measure, as a quotation does. A short one has the column's.
        rights = sorted([line.right for line in (lines if len(lines) > 3 else run)])
        right = rights[-1 - len(rights) // 8]
        face: Face = "bold" if first.face == "bold" else "plain"
        blocks.append(block := Block([first.text], first, first, face))
        for above, line in pairwise(lines):
            if joint := _joint(above, line, right, block):
                block.pieces += (joint.strip("\0"), line.text)
                block.last = line
                if line.face != "bold":
                    block.face = "plain"
            else:
                face = "bold" if line.face == "bold" else "plain"
                blocks.append(block := Block([line.text], line, line, face))
        block.full = right - block.last.right < 0.25 * (right - block.last.left)
    return blocks


def _stanzas(run: list[Line], spacing: float, typewritten: bool) -> list[list[Line]]:
    """Cut a run at extra space, at a change of size, and around code."""
    stanzas = [[run[0]]]
    for above, line in pairwise(run):
        size = above.size
        parted = line.y - above.y > (spacing + 0.22) * size or abs(line.size - size) > 0.12 * size
        if not parted and line.face != above.face and not typewritten:
            # A URL or a name in the middle of a sentence can fill a line too.
            parted = (
                above.face == "mono"
                and not line.text[0].islower()
                and len(stanzas[-1]) > 1
                and stanzas[-1][0].face == "mono"
            ) or (line.face == "mono" and (above.text[-1] == ":" or line.left > above.left + size))
        if parted and above.text[-1] != HYPHEN:
            stanzas.append([line])
        else:
            stanzas[-1].append(line)
    return stanzas


def _joint(above: Line, line: Line, right: float, block: Block) -> str:
    """What stands between two lines: NUL for nothing, or "" where a paragraph ends."""
    ending, text, size = above.text[-1], line.text, line.size
    if ending == HYPHEN:
        return "\0"
    room, width = right - above.right, right - above.left
    # The first word would have fitted above, so the author broke the line.
    word = text.find(" ") + 1 or len(text)
    unspaced = ending > "\u0dff" and _UNSPACED.match(ending)
    broken = room > 0.1 * width + (2 if unspaced else 0.5 * word) * size
    if text[0].islower() and room < 0.4 * width and text[1:2] != ")" and not _is_row(above):
        return "\0" if unspaced else " "
    finished = _SENTENCE_END.search(above.text[-4:])
    if _ITEM.match(text) and (broken or finished or _ITEM.match(block.first.text) or text[0] > "–"):
        return ""
    # A heading in bold, with no extra space above or below it.
    if block.face == "bold" != line.face and (broken or len(above.text) < 60):
        return ""
    if line.face == "bold" != above.face and finished and right - line.right > 0.3 * width:
        return ""
    if finished and (broken or (line.left > above.left + 0.7 * size and block.first is not above)):
        return ""
    if broken or _is_row(above) or _is_row(line):
        return "\n"
    return "\0" if unspaced or (text[0] > "\u0dff" and _UNSPACED.match(text)) else " "


def _is_row(line: Line) -> bool:
    """A line of a table or of a table of contents: wider than its letters, or with leaders."""
    text = line.text
    if line.right - line.left > 0.68 * line.size * len(text) > 4 * line.size:
        return not _UNSPACED.search(text) and not text.isupper()
    return ". . . ." in text or "....." in text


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


def _continue(earlier: list[Block], block: Block, body_size: float) -> bool:
    """Join the first block of a column to the paragraph that it continues, if there is one."""
    start = block.first
    if block.face != "plain" or _ITEM.match(start.text):
        return False
    for before in reversed(earlier):
        end = before.last
        if end.size != start.size:
            if end.size > start.size or start.size != body_size:
                return False
            continue
        if before.face != "plain" or _is_row(end) or _SENTENCE_END.search(end.text[-4:]):
            return False
        tight = end.text[-1] == HYPHEN or _UNSPACED.match(end.text[-1])
        hyphenated = end.text[-1] == "-" and end.text[-2:-1].isalpha()
        prose = len(before.pieces) > 1 and before.pieces[-2] == " " and not _is_row(start)
        if not (before.full or hyphenated) or not (tight or prose or start.text[0].islower()):
            return False
        if hyphenated:  # PDFium marks only the hyphens that it sees a next line for.
            before.pieces[-1] = before.pieces[-1][:-1] + HYPHEN
        before.pieces += ["" if tight or hyphenated else " ", *block.pieces]
        before.last, before.full = block.last, block.full
        return True
    return False
