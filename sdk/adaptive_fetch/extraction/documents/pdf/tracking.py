"""Letter-spaced lines, in which PDFium takes the gaps between letters for spaces."""

from itertools import pairwise
from statistics import median_low

from adaptive_fetch.extraction.documents.pdf.characters import Box, Characters

_FEWEST_LETTERS = 5
_LONGEST = 160
# All in ems. Letters that stand further apart are a table's cells.
_LEAST, _MOST = 0.03, 0.55
_WITHIN_WORD, _BETWEEN_WORDS = 0.06, 0.15  # Beyond the gap that most letters have.


def respaced(
    chars: Characters, start: int, end: int, ends: tuple[Box, Box], size: float
) -> dict[int, str]:
    """What to write in place of a line's characters, if its gaps leave no doubt about its words."""
    text, least = chars.text, _LEAST * size
    # Nearly every line is ruled out here, by one call.
    if not (
        _FEWEST_LETTERS <= end - start <= _LONGEST
        and chars.box(start + 1 + (text[start + 1] == " "))[0] - ends[0][2] > least
        and ends[1][0] - chars.box(end - 2 - (text[end - 2] == " "))[2] > least
        and _could_be_words(text[start:end])
    ):
        return {}
    drawn = [at for at in range(start, end) if text[at] != " "]
    gaps = [(after[0] - before[2]) / size for before, after in pairwise(map(chars.box, drawn))]
    usual = median_low(gaps)
    if (
        not _LEAST < usual < _MOST
        or sum(gap < usual / 3 for gap in gaps) > len(gaps) / 5  # More than kerning explains.
        or any(_WITHIN_WORD < gap - usual < _BETWEEN_WORDS for gap in gaps)
    ):
        return {}
    spaces = [at for at in range(start, end) if text[at] == " "]
    if sum(not chars.is_added(at) for at in spaces) > len(gaps) / 2:  # The author typed them.
        return {}
    words = (at for at, gap in zip(drawn[1:], gaps, strict=True) if gap - usual >= _BETWEEN_WORDS)
    return dict.fromkeys(spaces, "") | {at: " " + text[at] for at in words}


def _could_be_words(text: str) -> bool:
    """Figures, a formula, a row of marks and an index's `A B C` are spaced evenly too."""
    letters = [char for char in text if char.isupper() or char.islower()]
    enough = len(letters) >= max(_FEWEST_LETTERS, 0.7 * (len(text) - text.count(" ")))
    return enough and len(set(letters)) > 3 and letters != sorted(letters)
