"""A page's characters as PDFium holds them, and what it says of each: place, size and face."""

import ctypes
import math
import re
import struct
from array import array
from functools import lru_cache
from typing import Any

import pypdfium2.raw as raw

from adaptive_fetch.extraction.documents.pdf.lines import Face

Box = tuple[float, ...]  # Left, top, right and bottom, in the PDF's coordinates.


def _quick(function: Any, returns: Any = ctypes.c_int) -> Any:
    """A call that keeps the GIL. Winning it back from a busy event loop takes 5 ms each time."""
    return ctypes.PYFUNCTYPE(returns)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_count_chars = _quick(raw.FPDFText_CountChars)
_get_text = _quick(raw.FPDFText_GetText)
_char_box = _quick(raw.FPDFText_GetLooseCharBox)
_ink_box = _quick(raw.FPDFText_GetCharBox)
_char_matrix = _quick(raw.FPDFText_GetMatrix)
_char_index = _quick(raw.FPDFText_GetCharIndexFromTextIndex)
_font_size = _quick(raw.FPDFText_GetFontSize, ctypes.c_double)
_font_info = _quick(raw.FPDFText_GetFontInfo)
_is_generated = _quick(raw.FPDFText_IsGenerated)
_count_rects = _quick(raw.FPDFText_CountRects)
_rect = _quick(raw.FPDFText_GetRect)
_BOX, _MATRIX = struct.Struct("4f").unpack_from, struct.Struct("6f").unpack_from
_ORIGIN, _LEFT_AND_RIGHT = struct.Struct("16x2f").unpack_from, struct.Struct("d8xd").unpack_from

_MONO = re.compile(
    rb"mono(?!type)|courier|consol|menlo|monaco|typewriter|code|nimbusmon|cursor|zi4"
    rb"|(cm|sf|tx|t1x|ec)(sl|i|s|b)?tt",
    re.I,
)
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?!um)|(cm|sf)(ss)?bx?\d|(tine|num)[TO]B", re.I)


class Characters:
    def __init__(self, handle: Any) -> None:
        # ctypes passes a reference as it is, and converts any other pointer anew for each call.
        self._handle = ctypes.byref(handle.contents)
        self._buffer = ctypes.create_string_buffer(256)
        self._into = ctypes.byref(self._buffer)
        self._sides = (ctypes.c_double * 4)()
        self._into_sides = [ctypes.byref(self._sides, 8 * side) for side in range(4)]
        self.count = count = max(0, _count_chars(self._handle))
        units = array("H", bytes(2 * count + 2))
        into = ctypes.byref(ctypes.c_ushort.from_buffer(units))
        length = max(0, _get_text(self._handle, 0, count, into) - 1)
        self.text = str(units[:length], "utf-16-le", "surrogatepass")
        if len(self.text) != length:  # Keep surrogates apart, since PDFium counts each.
            self.text = "".join(map(chr, units[:length]))
        self._shifted = length != count  # The text leaves out characters that have no Unicode.

    def runs(self, start: int, end: int) -> list[tuple[float, ...]]:
        """The left and right of each separate run between two places, if there are several."""
        if self._shifted:
            start, end = _char_index(self._handle, start), _char_index(self._handle, end - 1) + 1
        count = _count_rects(self._handle, start, end - start)
        if not 1 < count < 500:
            return []
        runs, (left, top, right, bottom) = [], self._into_sides
        for index in range(count):
            _rect(self._handle, index, left, top, right, bottom)
            runs.append(_LEFT_AND_RIGHT(self._sides))
        return runs

    def origin(self, at: int) -> tuple[float, ...]:
        """Where the piece of text that holds a character starts. Cheaper than `measure`."""
        index = _char_index(self._handle, at) if self._shifted else at
        _char_matrix(self._handle, index, self._into)
        return _ORIGIN(self._buffer)

    def letter(self, at: int) -> int:
        """PDFium's index of a drawn character here. The spaces that it adds have no font."""
        while self.text[at] == " ":
            at -= 1
        return int(_char_index(self._handle, at)) if self._shifted else at

    def is_added(self, at: int) -> bool:
        """Whether PDFium made this space out of a gap."""
        index = _char_index(self._handle, at) if self._shifted else at
        return bool(_is_generated(self._handle, index) == 1)

    def box(self, at: int) -> Box:
        index = _char_index(self._handle, at) if self._shifted else at
        _char_box(self._handle, index, self._into)
        return _BOX(self._buffer)

    def foot(self, at: int) -> float:
        """The height at which a character's ink starts."""
        index = _char_index(self._handle, at) if self._shifted else at
        _ink_box(self._handle, index, *self._into_sides)
        return float(self._sides[2])

    def measure(self, index: int) -> tuple[float, float, int]:
        """A character's size, baseline and direction."""
        _char_matrix(self._handle, index, self._into)
        a, b, c, d, x, y = _MATRIX(self._buffer)
        size = abs(_font_size(self._handle, index))
        if a > 20 * abs(b):
            return _rounded(size * abs(d)), -y, 0
        size = _rounded(size * math.hypot(c, d))
        if abs(b) > 20 * abs(a):
            return (size, x, 1) if b > 0 else (size, -x, 3)
        return size, y, 2 if -a > 20 * abs(b) else 4

    def face(self, index: int) -> Face:
        length = _font_info(self._handle, index, self._into, 256, None)
        return _face_of(self._buffer.value) if 0 < length <= 256 else "plain"


@lru_cache(maxsize=512)
def _rounded(size: float) -> float:
    return round(size, 1) or 1.0


@lru_cache(maxsize=512)
def _face_of(font: bytes) -> Face:
    name = font.rpartition(b"+")[2].replace(b"Unicode", b"")
    return "mono" if _MONO.search(name) else "bold" if _BOLD.search(name) else "plain"


def turned(box: Box, turn: int) -> Box:
    """A box as seen by a reader of text that is turned so many quarters anticlockwise."""
    left, top, right, bottom = box
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turn]
