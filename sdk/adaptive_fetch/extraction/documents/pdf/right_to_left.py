"""Right-to-left text that PDFium leaves in the order in which it was drawn."""

import math
import re

from adaptive_fetch.extraction.documents.pdf.characters import Characters, turned
from adaptive_fetch.extraction.documents.pdf.lines import RIGHT_TO_LEFT, Line

# Letters and vowel marks. Arabic's figures run from left to right.
_ARABIC_WORD = re.compile(
    "[\u0620-\u065f\u066e-\u06d3\u06d5-\u06ef\u06fa-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc]{2,}"
)


def order_arabic(page: Characters) -> bool:
    """Reverse the words that PDFium left as drawn. True if the words' own order is wrong too.

    It does so where each letter names its own text, as Chrome's do.
    """
    backwards, by_letter, jumbled = [], False, False
    last_end, last_left = 0, math.inf
    for word in _ARABIC_WORD.finditer(page.text):
        letters = [at for at, char in enumerate(word[0], word.start()) if char.isalpha()]
        if not letters or (turn := page.measure(page.letter(letters[0]))[2]) == 4:
            continue
        first, last = letters[0], letters[-1]
        left = turned(page.box(first), turn)[0]
        if left < turned(page.box(last), turn)[0]:
            backwards.append(word)
            # A word that names its text as a whole is right, though it has the same boxes.
            by_letter = by_letter or page.origin(first) != page.origin(last)
        jumbled = jumbled or (page.text[last_end : word.start()] == " " and left > last_left)
        last_end, last_left = word.end(), left
    if by_letter:
        chars = list(page.text)
        for word in backwards:
            chars[word.start() : word.end()] = word[0][::-1]
        page.text = "".join(chars)
    return jumbled


def in_pieces(first: Line, second: Line) -> bool:
    """Whether right-to-left text goes on directly to the right, where it should have begun."""
    level = abs(second.y - first.y) < first.size / 2
    beside = first.left < second.left < first.right + first.size / 2
    return level and beside and all(RIGHT_TO_LEFT.search(line.text) for line in (first, second))
