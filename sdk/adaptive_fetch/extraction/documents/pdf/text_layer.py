"""A page's characters to lines with a place, a size and a face.

A call for each character would cost ten times what PDFium does, so each line is only sampled.
"""

import math
import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise, starmap

from adaptive_fetch.extraction.documents.pdf.characters import Box, Characters, turned
from adaptive_fetch.extraction.documents.pdf.gaps import Gaps, mark_parts
from adaptive_fetch.extraction.documents.pdf.lines import (
    CELL_GAP_EMS,
    HYPHEN,
    RIGHT_TO_LEFT,
    Face,
    Line,
    Sheet,
)
from adaptive_fetch.extraction.documents.pdf.right_to_left import in_pieces, order_arabic
from adaptive_fetch.extraction.documents.pdf.strays import with_strays_in_place
from adaptive_fetch.extraction.documents.pdf.superscripts import superscripts
from adaptive_fetch.extraction.documents.pdf.tracking import respaced

_Span = tuple[Line, int, int]  # A line, and where it starts and ends in the page's text.


# PDFium ends a line with CR LF, or with U+FFFE in place of a hyphen.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_WORD = re.compile(r"\S+")
_GUTTER_EMS = 0.8
_COLUMN_EMS = 5


class TextLayer:
    def __init__(self, chars: Characters) -> None:
        self._chars = chars
        self._word_gaps = Gaps(chars)
        self._raised = list(superscripts(chars))
        self._respaced: dict[int, str] = {}
        self._drawn: dict[int, _Span] = {}  # By the id of each upright line.

    def sheet(self, page: Box) -> Sheet:
        right_to_left = RIGHT_TO_LEFT.search(self._chars.text) is not None
        jumbled = right_to_left and order_arabic(self._chars)
        spans = self._spans()
        # The page's direction is that of most of its text, whatever its /Rotate says.
        turn = max(spans, key=lambda turn: sum(end - start for _, start, end in spans[turn]))
        upright = spans.pop(turn)
        lines = [line for line, _, _ in upright] if turn else self._parted(upright)
        if not (turn or right_to_left):
            mark_parts(lines, self._between_gaps)
            lines = with_strays_in_place(lines, self)
        _, top, _, bottom = turned(page, turn % 4)
        sideways = [line for others in spans.values() for line, _, _ in others]
        jumbled = jumbled or (right_to_left and any(starmap(in_pieces, pairwise(lines))))
        return Sheet(lines, sideways, top, bottom, False, jumbled, not turn)

    def _spans(self) -> dict[int, list[_Span]]:
        """The lines, by the quarter turns of their direction; 4 stands for any other angle."""
        spans: dict[int, list[_Span]] = {0: []}
        last_size, last_face = 0.0, "plain"
        for found in _LINE.finditer(self._chars.text):
            text, start = found[0].rstrip(), found.start()
            end = start + len(text)
            middle = self._chars.letter((start + end) // 2)
            (size, y, turn), face = self._chars.measure(middle), self._chars.face(middle)
            if size != last_size or face != last_face or face != "plain":
                # The sample may be a subscript, or one word in another font: ask the ends too.
                ends = self._chars.letter(start), self._chars.letter(end - 1)
                size, y, turn = sorted([(size, y, turn), *map(self._chars.measure, ends)])[1]
                face = self._whole(face, start, end)
            last_size, last_face = size, face
            first, last = self._chars.box(start), self._chars.box(end - 1)
            if turn:
                first, last = turned(first, turn % 4), turned(last, turn % 4)
            elif face != "mono":
                self._respaced |= respaced(self._chars, start, end, (first, last), size)
            if first[0] > last[0]:  # Right-to-left text.
                first, last = last, first
            if math.isfinite(first[0] + last[2] + y + size):
                line = Line(self._written(start, end), first[0], last[2], y, size, face)
                if text[:2] == "o " and face != "mono" == self._chars.face(
                    self._chars.letter(start)
                ):
                    line.text = f"◦{line.text[1:]}"  # Word's second bullet is Courier's letter.
                spans.setdefault(turn, []).append((line, start, end))
        return spans

    def _whole(self, face: Face, start: int, end: int) -> Face:
        """The face in a line's middle, if both its ends have it too."""
        chars = self._chars
        if face == "plain" or face != chars.face(chars.letter(start)):
            return "plain"
        return face if face == chars.face(chars.letter(end - 1)) else "plain"

    def _written(self, start: int, end: int) -> str:
        """A line's text, with a ^ before each raised figure."""
        raised = self._raised
        if raised and (cuts := raised[bisect_left(raised, start) : bisect_left(raised, end)]):
            return _marked("^".join(starmap(self._spaced, pairwise([start, *cuts, end]))))
        return _marked(self._spaced(start, end))

    def _spaced(self, start: int, end: int) -> str:
        text = self._chars.text[start:end]
        if self._respaced:
            return "".join(map(self._respaced.get, range(start, end), text)).lstrip(" ")
        return text

    def _parted(self, spans: list[_Span]) -> list[Line]:
        """Cut the lines that PDFium joined across a gutter, where columns are drawn row by row."""
        self._drawn.update((id(span[0]), span) for span in spans)
        if not any(map(self._gaps, spans[1::3])):
            return [line for line, _, _ in spans]
        gaps = [self._gaps(span) for span in spans]
        edges = Counter(x // 4 for each in gaps for x in each)
        lines: list[Line] = []
        for (line, start, end), each in zip(spans, gaps, strict=True):
            begins, cuts = line.left + _COLUMN_EMS * line.size, [start]
            for x in each if len(each) <= 3 else ():
                near = edges[x // 4 - 1] + edges[x // 4] + edges[x // 4 + 1]
                aligned = near > 1 or len(edges) <= 3
                if aligned and begins < x and (cut := self._cut(cuts[-1], end, x)):
                    cuts.append(cut)
            lines += starmap(self._part, pairwise([*cuts, end])) if cuts[1:] else [line]
        return lines

    def _between_gaps(self, line: Line) -> tuple[Line, ...]:
        _, start, end = self._drawn[id(line)]
        if self._respaced and not self._respaced.keys().isdisjoint(range(start, end)):
            return ()
        gaps = self._word_gaps.within(line, start, end)
        edges = [(start, start, 0.0, line.left), *gaps, (end, end, line.right, 0.0)] if gaps else []
        return tuple(
            Line(self._written(first, last), left, right, line.y, line.size, line.face)
            for (_, first, _, left), (last, _, right, _) in pairwise(edges)
        )

    def around(self, line: Line, stray: Line) -> tuple[Line, Line] | None:
        """A line's words on either side of a stray, if that fills a gap between them."""
        _, start, end = self._drawn[id(line)]
        if not (cut := self._cut(start, end, stray.left + 0.2 * stray.size)):
            return None
        before, after = self._part(start, cut), self._part(cut, end)
        gaps = stray.left - before.right, after.left - stray.right
        return (before, after) if all(-0.1 < gap / stray.size < 1 for gap in gaps) else None

    def at_gaps(self, line: Line) -> list[Line]:
        _, start, end = span = self._drawn[id(line)]
        cuts = sorted({cut for x in self._gaps(span) if (cut := self._cut(start, end, x))})
        return list(starmap(self._part, pairwise([start, *cuts, end])))

    def _cut(self, start: int, end: int, x: float) -> int | None:
        """Where the first word at or beyond `x` starts."""
        words = [found.start() for found in _WORD.finditer(self._chars.text, start, end)]
        index = bisect_left(words, x, key=lambda at: self._chars.box(at)[2])
        return words[index] if 0 < index < len(words) else None

    def _part(self, start: int, end: int) -> Line:
        end = start + len(self._chars.text[start:end].rstrip())
        middle = self._chars.letter((start + end) // 2)
        size, y, _ = self._chars.measure(middle)
        face = self._whole(self._chars.face(middle), start, end)
        left, right = self._chars.box(start)[0], self._chars.box(end - 1)[2]
        if not math.isfinite(left + right + y + size):  # A broken matrix places it nowhere.
            left, right, y, size = 0.0, 0.0, 0.0, 1.0
        line = Line(self._written(start, end), left, right, y, size, face)
        self._drawn[id(line)] = line, start, end
        return line

    def _gaps(self, span: _Span) -> list[float]:
        """Where a line goes on after a gap that could be a gutter. Marks it as `gapped`."""
        line, start, end = span
        if self._chars.text.find(" ", start, end) < 0:
            return []
        if not (runs := self._chars.runs(start, end)):
            return []
        gaps = {x: (x - ended) / line.size for (_, ended), (x, _) in pairwise(runs)}
        line.gapped = max(gaps.values()) > CELL_GAP_EMS
        # Every space of a monospaced font is as wide as a narrow gutter.
        least = CELL_GAP_EMS if line.face == "mono" else _GUTTER_EMS
        return [x for x, ems in gaps.items() if ems > least]


def _marked(text: str) -> str:
    """PDFium marks a line's last hyphen only between letters, and where it drew the next line."""
    return text[:-1] + HYPHEN if text[-1] in "-\xad\u2010" and text[-2:-1].isalnum() else text
