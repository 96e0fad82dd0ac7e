"""Undo what typesetting did to words: hyphens at line ends, ligatures and loose accents."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from adaptive_fetch.contract.text import printable
from adaptive_fetch.extraction.documents.pdf.lines import HYPHEN

# Older TeX fonts draw an accent and its letter apart, and have ligatures at control codes.
_ACCENTS = {
    "¨": "\u0308",
    "´": "\u0301",
    "ˆ": "\u0302",
    "˜": "\u0303",
    "ˇ": "\u030c",
    "˚": "\u030a",
}
_TEX_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_ODD = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad¨´ˆ˜ˇ˚\u2f00-\u2fdf\ud800-\udfff\ufb00-\ufb06\uffff]"
)
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([aeiouyncszrAEIOUYNCSZRı])")
_LEADERS = re.compile(r"\.(?: ?\.){4,}")
_PUNCTUATION = ".,;:!?()[]{}\"'“”‘’«»"
# First halves that are hardly ever a mere syllable.
_PREFIXES = {"well", "self", "non", "cross", "half", "third", "long", "high", "low"}
_SUFFIXES = {"based", "specific", "known", "defined", "like", "level", "related", "driven", "term"}


class Speller:
    """The document is its own dictionary: it shows elsewhere how it spells a word."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts

    @cached_property
    def _words(self) -> set[str]:
        return {word.strip(_PUNCTUATION).lower() for word in set(" ".join(self._texts).split())}

    def join(self, pieces: Sequence[str]) -> str:
        """Lines and what joins them. Korean may break a line inside a word, with no hyphen."""
        kept = list(pieces)
        for at in range(1, len(pieces) - 1):
            before, after = pieces[at - 1], pieces[at + 1]
            if pieces[at] == " " and "가" <= before[-1:] <= "힣" and "가" <= after[:1] <= "힣":
                word = before.rpartition(" ")[2] + after.partition(" ")[0]
                kept[at] = "" if word.strip(_PUNCTUATION).lower() in self._words else " "
        return "".join(kept)

    def mend(self, text: str) -> str:
        if _ODD.search(text):
            text = _plain_letters(text)
        if HYPHEN in text:
            parts = text.split(HYPHEN)
            mended = [parts[0]]
            for before, after in pairwise(parts):
                head, tail = before[-60:].rpartition(" ")[2], after[:60].partition(" ")[0]
                mended += (self._hyphen(head, tail), after)
            text = "".join(mended)
        return (
            _LEADERS.sub(" … ", text).replace("  ", " ")
            if ". . ." in text or "....." in text
            else text
        )

    def _hyphen(self, head: str, tail: str) -> str:
        if tail in ("and", "und", "oder"):  # As in "pre- and post-war".
            return "- "
        return "-" if self._is_compound(head, tail) else ""

    def _is_compound(self, head: str, tail: str) -> bool:
        head, tail = head.lstrip(_PUNCTUATION), tail.rstrip(_PUNCTUATION)
        if not head[-1:].isalpha() or not tail[:1].isalpha():
            return True
        words, first, second = self._words, head.lower(), tail.lower()
        if first + second in words:
            return False
        if f"{first}-{second}" in words or (tail[0].isupper() != head.isupper()):
            return True
        if "/" in head or "-" in head:
            return True
        if first in _PREFIXES or second in _SUFFIXES:
            return min(len(first), len(second)) > 2 and second not in ("est", "ness")
        return "-" in tail and first in words


def _plain_letters(text: str) -> str:
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    text = _LOOSE_ACCENT.sub(_accented, text)
    return printable(_ODD.sub(_letter, text))


def _accented(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])


def _letter(found: re.Match[str]) -> str:
    char = found[0]
    if char in _TEX_LIGATURES:
        beside = found.string[max(0, found.start() - 1) : found.end() + 1]
        return _TEX_LIGATURES[char] if any(map(str.isalpha, beside)) else ""
    if char in _ACCENTS:
        return char
    return "" if char in "\xad\uffff" else unicodedata.normalize("NFKC", char)
