"""A page's characters, as PDFium holds them, to lines with a place, a size and a face.

A call for each character would cost ten times what PDFium does, so each line is only sampled.
"""

import ctypes
import math
import re
import struct
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, starmap
from typing import Any

import pypdfium2.raw as raw

from adaptive_fetch.extraction.documents.pdf.lines import (
    CELL_GAP_EMS,
    HYPHEN,
    RIGHT_TO_LEFT,
    Face,
    Line,
    Sheet,
)

Box = tuple[float, ...]  # Left, top, right and bottom, in the PDF's coordinates.
_Span = tuple[Line, int, int]  # A line, and where it starts and ends in the page's text.


def _quick(function: Any, returns: Any = ctypes.c_int) -> Any:
    """A call that keeps the GIL. Winning it back from a busy event loop takes 5 ms each time."""
    return ctypes.PYFUNCTYPE(returns)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_count_chars = _quick(raw.FPDFText_CountChars)
_get_text = _quick(raw.FPDFText_GetText)
_char_box = _quick(raw.FPDFText_GetLooseCharBox)
_char_matrix = _quick(raw.FPDFText_GetMatrix)
_char_index = _quick(raw.FPDFText_GetCharIndexFromTextIndex)
_font_size = _quick(raw.FPDFText_GetFontSize, ctypes.c_double)
_font_info = _quick(raw.FPDFText_GetFontInfo)
_count_rects = _quick(raw.FPDFText_CountRects)
_rect = _quick(raw.FPDFText_GetRect)
_BOX, _MATRIX = struct.Struct("4f").unpack_from, struct.Struct("6f").unpack_from

# PDFium ends a line with CR LF, or with U+FFFE in place of a hyphen.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_WORD = re.compile(r"\S+")
_FIGURE = re.compile(r"[-−+\d](?:[-−+.,]?\d)*(?<=\d)")
# Letters and vowel marks. Arabic's figures run from left to right.
_ARABIC_WORD = re.compile(
    "[\u0620-\u065f\u066e-\u06d3\u06d5-\u06ef\u06fa-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc]{2,}"
)
_MONO = re.compile(
    rb"mono(?!type)|courier|consol|menlo|monaco|typewriter|code|nimbusmon|cursor|zi4"
    rb"|(cm|sf|tx|t1x|ec)(sl|i|s|b)?tt",
    re.I,
)
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|(cm|sf)(ss)?bx?\d|(tine|num)[TO]B", re.I)
_GUTTER_EMS = 0.8
_COLUMN_EMS = 5


class TextLayer:
    def __init__(self, handle: Any) -> None:
        self._handle = ctypes.cast(handle, ctypes.c_void_p)
        self._buffer = ctypes.create_string_buffer(256)
        self.count = count = max(0, _count_chars(self._handle))
        units = (ctypes.c_ushort * (count + 1))()
        length = max(0, _get_text(self._handle, 0, count, units) - 1)
        self._text = bytes(units)[: 2 * length].decode("utf-16-le", "surrogatepass")
        if len(self._text) != length:  # Keep surrogates apart, since PDFium counts each.
            self._text = "".join(map(chr, units[:length]))
        self._shifted = length != count  # The text leaves out characters that have no Unicode.
        self._raised = list(self._superscripts())

    def sheet(self, page: Box) -> Sheet:
        right_to_left = RIGHT_TO_LEFT.search(self._text) is not None
        jumbled = right_to_left and self._order_arabic()
        spans = self._spans()
        # The page's direction is that of most of its text, whatever its /Rotate says.
        turn = max(spans, key=lambda turn: sum(end - start for _, start, end in spans[turn]))
        upright = spans.pop(turn)
        lines = [line for line, _, _ in upright] if turn else self._parted(upright)
        _, top, _, bottom = _turned(page, turn % 4)
        sideways = [line for others in spans.values() for line, _, _ in others]
        jumbled = jumbled or (right_to_left and any(starmap(_in_pieces, pairwise(lines))))
        return Sheet(lines, sideways, top, bottom, False, jumbled)

    def _spans(self) -> dict[int, list[_Span]]:
        """The lines, by the quarter turns of their direction; 4 stands for any other angle."""
        spans: dict[int, list[_Span]] = {0: []}
        last_size, last_face = 0.0, "plain"
        for found in _LINE.finditer(self._text):
            text, start = found[0].rstrip(), found.start()
            end = start + len(text)
            middle = self._letter((start + end) // 2)
            (size, y, turn), face = self._measure(middle), self._face(middle)
            if size != last_size or face != last_face or face != "plain":
                # The sample may be a subscript, or one word in another font: ask the ends too.
                ends = self._letter(start), self._letter(end - 1)
                size, y, turn = sorted([(size, y, turn), *map(self._measure, ends)])[1]
                if face != "plain" and not face == self._face(ends[0]) == self._face(ends[1]):
                    face = "plain"
            last_size, last_face = size, face
            first, last = self._box(start), self._box(end - 1)
            if turn:
                first, last = _turned(first, turn % 4), _turned(last, turn % 4)
            if first[0] > last[0]:  # Right-to-left text.
                first, last = last, first
            if math.isfinite(first[0] + last[2] + y + size):
                line = Line(self._written(start, end), first[0], last[2], y, size, face)
                spans.setdefault(turn, []).append((line, start, end))
        return spans

    def _written(self, start: int, end: int) -> str:
        """A line's text, with a ^ before each raised figure."""
        text = self._text[start:end]
        if raised := self._raised:
            cuts = [
                at - start for at in raised[bisect_left(raised, start) : bisect_left(raised, end)]
            ]
            text = "^".join(text[a:b] for a, b in pairwise([0, *cuts, len(text)]))
        return _marked(text)

    def _order_arabic(self) -> bool:
        """Reverse the words that PDFium left as drawn. True if the words' own order is wrong too.

        It does so where each letter names its own text, as Chrome's do.
        """
        backwards, by_letter, jumbled = [], False, False
        last_end, last_left = 0, math.inf
        for word in _ARABIC_WORD.finditer(self._text):
            letters = [at for at, char in enumerate(word[0], word.start()) if char.isalpha()]
            if not letters or (turn := self._measure(self._letter(letters[0]))[2]) == 4:
                continue
            first, last = letters[0], letters[-1]
            left = _turned(self._box(first), turn)[0]
            if left < _turned(self._box(last), turn)[0]:
                backwards.append(word)
                # A word that names its text as a whole is right, though it has the same boxes.
                by_letter = by_letter or self._origin(first) != self._origin(last)
            jumbled = jumbled or (self._text[last_end : word.start()] == " " and left > last_left)
            last_end, last_left = word.end(), left
        if by_letter:
            chars = list(self._text)
            for word in backwards:
                chars[word.start() : word.end()] = word[0][::-1]
            self._text = "".join(chars)
        return jumbled

    def _superscripts(self) -> Iterator[int]:
        """Where a raised figure starts, which would read as part of the number or word before."""
        text = self._text
        for found in _FIGURE.finditer(text):
            start, end = found.span()
            # PDFium may end a line at a change of baseline.
            before = start - 3 if text.endswith("\r\n", 0, start) else start - 1
            if before >= 0 and not text[before].isspace() and self._is_raised(before, start):
                yield start
            if end - start > 1 and self._origin(start)[1] != self._origin(end - 1)[1]:
                yield from (at for at in range(start + 1, end) if self._is_raised(at - 1, at))

    def _is_raised(self, before: int, at: int) -> bool:
        if self._origin(before)[1] >= self._origin(at)[1]:
            return False
        (size, y, turn), (own_size, own_y, _) = (
            self._measure(self._letter(i)) for i in (before, at)
        )
        if turn or own_size > 0.9 * size or not 0.15 * size < y - own_y < 0.7 * size:
            return False
        return abs(self._box(at)[0] - self._box(before)[2]) < 0.3 * size

    def _origin(self, at: int) -> tuple[float, ...]:
        """Where the piece of text that holds a character starts. Cheaper than `_measure`."""
        index = _char_index(self._handle, at) if self._shifted else at
        _char_matrix(self._handle, index, self._buffer)
        return _MATRIX(self._buffer)[4:]

    def _parted(self, spans: list[_Span]) -> list[Line]:
        """Cut the lines that PDFium joined across a gutter, where columns are drawn row by row."""
        if not any(map(self._gaps, spans[1::3])):
            return [line for line, _, _ in spans]
        gaps = [self._gaps(span) for span in spans]
        edges = Counter(x // 4 for each in gaps for x in each)
        lines = []
        for (line, start, end), each in zip(spans, gaps, strict=True):
            begins = line.left + _COLUMN_EMS * line.size
            for x in each if len(each) <= 3 else ():
                aligned = len(edges) <= 3 or sum(edges[x // 4 + near] for near in (-1, 0, 1)) > 1
                if aligned and begins < x and (cut := self._cut(start, end, x)):
                    lines.append(self._part(start, start + len(self._text[start:cut].rstrip())))
                    line, start = self._part(cut, end), cut
            lines.append(line)
        return lines

    def _cut(self, start: int, end: int, x: float) -> int | None:
        """Where the first word at or beyond `x` starts."""
        words = [found.start() for found in _WORD.finditer(self._text, start, end)]
        index = bisect_left(words, x, key=lambda at: self._box(at)[2])
        return words[index] if 0 < index < len(words) else None

    def _part(self, start: int, end: int) -> Line:
        middle = self._letter((start + end) // 2)
        size, y, _ = self._measure(middle)
        faces = {self._face(at) for at in (self._letter(start), middle, self._letter(end - 1))}
        face: Face = faces.pop() if len(faces) == 1 else "plain"
        return Line(
            self._written(start, end),
            self._box(start)[0],
            self._box(end - 1)[2],
            y,
            size,
            face,
        )

    def _gaps(self, span: _Span) -> list[float]:
        """Where a line goes on after a gap that could be a gutter. Marks it as `gapped`."""
        line, start, end = span
        if self._text.find(" ", start, end) < 0:
            return []
        if self._shifted:
            start, end = _char_index(self._handle, start), _char_index(self._handle, end - 1) + 1
        count = _count_rects(self._handle, start, end - start)
        if not 1 < count < 500:
            return []
        left, right, ignored = ctypes.c_double(), ctypes.c_double(), ctypes.c_double()
        into = [ctypes.byref(each) for each in (left, ignored, right, ignored)]
        runs = []
        for index in range(count):
            _rect(self._handle, index, *into)
            runs.append((left.value, right.value))
        gaps = {x: (x - ended) / line.size for (_, ended), (x, _) in pairwise(runs)}
        line.gapped = max(gaps.values()) > CELL_GAP_EMS
        # Every space of a monospaced font is as wide as a narrow gutter.
        least = CELL_GAP_EMS if line.face == "mono" else _GUTTER_EMS
        return [x for x, ems in gaps.items() if ems > least]

    def _letter(self, at: int) -> int:
        """PDFium's index of a drawn character here. The spaces that it adds have no font."""
        while self._text[at] == " ":
            at -= 1
        return int(_char_index(self._handle, at)) if self._shifted else at

    def _box(self, at: int) -> Box:
        index = _char_index(self._handle, at) if self._shifted else at
        _char_box(self._handle, index, self._buffer)
        return _BOX(self._buffer)

    def _measure(self, index: int) -> tuple[float, float, int]:
        """A character's size, baseline and direction."""
        _char_matrix(self._handle, index, self._buffer)
        a, b, c, d, x, y = _MATRIX(self._buffer)
        size = abs(_font_size(self._handle, index))
        if a > 20 * abs(b):
            return round(size * abs(d), 1) or 1.0, -y, 0
        size = round(size * math.hypot(c, d), 1) or 1.0
        if abs(b) > 20 * abs(a):
            return (size, x, 1) if b > 0 else (size, -x, 3)
        return size, y, 2 if -a > 20 * abs(b) else 4

    def _face(self, index: int) -> Face:
        length = _font_info(self._handle, index, self._buffer, 256, None)
        return _face_of(self._buffer.value) if 0 < length <= 256 else "plain"


def _in_pieces(first: Line, second: Line) -> bool:
    """Whether right-to-left text goes on directly to the right, where it should have begun."""
    level = abs(second.y - first.y) < first.size / 2
    beside = first.left < second.left < first.right + first.size / 2
    return level and beside and all(RIGHT_TO_LEFT.search(line.text) for line in (first, second))


def _marked(text: str) -> str:
    """PDFium marks a line's last hyphen only between letters, and where it drew the next line."""
    return text[:-1] + HYPHEN if text[-1] in "-\xad\u2010" and text[-2:-1].isalnum() else text


@lru_cache(maxsize=512)
def _face_of(font: bytes) -> Face:
    name = font.rpartition(b"+")[2].replace(b"Unicode", b"")
    return "mono" if _MONO.search(name) else "bold" if _BOLD.search(name) else "plain"


def _turned(box: Box, turn: int) -> Box:
    """A box as seen by a reader of text that is turned so many quarters anticlockwise."""
    left, top, right, bottom = box
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turn]
