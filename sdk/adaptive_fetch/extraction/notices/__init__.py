"""Find what a page tells its visitor, such as "verify that you are human", in any listed language.

The wording is data: phrases/ has a file for each language, and docs/verdicts.md gives the syntax.
Phrases are indexed by one word each, so a search costs the same however many there are, and only
those whose words all occur are ever compiled.
"""

import re
import string
import unicodedata
from collections import defaultdict
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

# These are slow to compile, so that is left to their first use.
_ACCENTS = "[\u0300-\u036f\u064b-\u0652\xad]+"
_PUNCTUATION = (
    "[\t!-/:-@\\[-`{-\xbf\u060c\u061b\u061f\u0964\u2000-\u2bff\u3000-\u303f\U0001f000-\U0001faff]+"
)
_ASCII_PUNCTUATION = str.maketrans(string.punctuation, " " * len(string.punctuation))
# Without these, most English is ASCII, and far quicker to fold.
_TYPOGRAPHY = {"’": "'"} | dict.fromkeys("‘“”–—…\xa0©®·•»›→", " ")
_QUOTED = (
    r"""["“„«「『`][^"“”„«»「」『』`\n]{1,200}["“”»」』`]|['‘](?<!\w.)[^'‘\n]{1,200}['’](?!\w)"""
)
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "n't": " not", "'re ": " are "}
_CONTRACTIONS |= {"'ve ": " have ", "'ll ": " will "}
_GAP = "~"


class Notice(NamedTuple):
    topic: str  # A section of the phrase files.
    line: int
    words: str  # As folded.


class Phrase:
    def __init__(self, topic: str, source: str) -> None:
        self.topic = topic
        self.tokens = source.split()
        self.spaced = source.isascii() or not is_unspaced(max(source))
        self._required = [it for it in self.tokens if it[-1] not in "~?" and "*" not in it]

    def anchors(self) -> list[str]:
        """The keys of the token with the longest words, which are likely the rarest."""
        return self._keys(
            max(self._required, key=lambda it: len(it) / (1 + 1.3 * it.count("/") + it.count("_")))
        )

    @cached_property
    def needs(self) -> list[list[str]]:
        """For each token that must occur as written, a key for each of its alternatives."""
        return [self._keys(token) for token in self._required]

    def _keys(self, token: str) -> list[str]:
        choices = token.split("/")
        if not self.spaced:
            return [choice[-1] for choice in choices]
        return [max(it.split("_"), key=len) for it in choices] if "_" in token else choices

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        space = " " if self.spaced else " ?"
        parts = [" " if self.spaced else ""]
        for token in self.tokens:
            if token == _GAP:
                parts.append(r"(?:[^ \n]+ ){0,6}?" if self.spaced else r"[^\n]{0,16}?")
            else:
                choices = token.rstrip("?").replace("/", "|").replace("*", r"[^ \n]*")
                parts.append(f"(?:(?:{choices.replace('_', space)}){space})")
                parts.append("?" if token[-1] == "?" else "")
        return re.compile("".join(parts))


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, each line with a space at both ends."""
    if not text.isascii():
        for mark, simple in _TYPOGRAPHY.items():
            text = text.replace(mark, simple)
    text = plain_letters(text)
    if "'" in text or "cannot" in text:
        for short, full in _CONTRACTIONS.items():
            text = text.replace(short, full)
    text = text.translate(_ASCII_PUNCTUATION) if text.isascii() else re.sub(_PUNCTUATION, " ", text)
    return "\n".join([f" {' '.join(line.split())} " for line in text.split("\n")])


def unquoted(text: str) -> str:
    """Blank out quotations: a page that quotes a notice is not giving it."""
    return re.sub(_QUOTED, " quotation ", text)


def find_notices(folded: str, only: str = "") -> list[Notice]:
    """The phrases in a folded text, or `only` those whose topic begins so, which is quicker."""
    keys = set(folded.split())
    latin = folded.isascii()
    if not latin and max(folded) >= "\u0e00":
        keys.update(folded)
    index = _index(only, latin)
    candidates = {phrase for key in keys & index.keys() for phrase in index[key]}
    found = set()
    for phrase in candidates:
        if not any(map(keys.isdisjoint, phrase.needs)):
            line = position = 0
            for match in phrase.pattern.finditer(folded):
                line += folded.count("\n", position, match.start())
                position = match.start()
                found.add(Notice(phrase.topic, line, match[0].strip()))
    return sorted(found)


def is_unspaced(letter: str) -> bool:
    """Thai, CJK and Hangul put no spaces between words, or attach particles to them."""
    return letter >= "\u3040" or "\u0e00" <= letter < "\u0e80"


def plain_letters(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def read_phrases(only: str = "", *, latin: bool = False) -> list[Phrase]:
    """`latin` skips the lines in other scripts, which shortens the first search."""
    phrases = []
    for path in sorted(Path(__file__).with_name("phrases").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if latin and line[-1:] >= "\u0370" and not "\u1e00" <= line[-1] < "\u1f00":
                continue
            if line and line.startswith(only) and not line.startswith("#"):
                topic, _, sources = plain_letters(line).partition(":")
                phrases += [Phrase(topic, source) for source in sources.split(";")]
    return phrases


@cache
def _index(only: str, latin: bool) -> dict[str, list[Phrase]]:
    index = defaultdict(list)
    for phrase in read_phrases(only, latin=latin):
        for key in phrase.anchors():
            index[key].append(phrase)
    return dict(index)
