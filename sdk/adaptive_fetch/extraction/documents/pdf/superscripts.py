"""Raised figures, which would read as part of the number or word before them."""

import re
from collections.abc import Iterator

from adaptive_fetch.extraction.documents.pdf.characters import Characters
from adaptive_fetch.extraction.documents.pdf.lines import HYPHEN

_FIGURE = re.compile(r"[-−+\d](?:[-−+.,]?\d)*(?<=\d)")


def superscripts(page: Characters) -> Iterator[int]:
    """Where each starts."""
    text = page.text
    for found in _FIGURE.finditer(text):
        start, end = found.span()
        # PDFium may end a line at a change of baseline.
        before = start - 3 if text.endswith("\r\n", 0, start) else start - 1
        baseline = page.origin(end - 1)[1]  # Most figures stand on it, and need no closer look.
        if before >= 0 and not text[before].isspace() and _is_raised(page, before, start):
            yield start
        elif page.foot(end - 1) - baseline >= 1 and _is_superior(page, end - 1):
            while end > start and (text[end - 1] in "-−+.," or _is_superior(page, end - 1)):
                end -= 1
            while text[end] in ".,":  # The full stop between a year and its footnote's mark.
                end += 1
            if end and not text[end - 1].isspace() and text[end - 1] != HYPHEN:
                yield end
            continue
        if end - start > 1 and page.origin(start)[1] != baseline:
            yield from (at for at in range(start + 1, end) if _is_raised(page, at - 1, at))


def _is_superior(page: Characters, at: int) -> bool:
    """A font's own raised figure, as Typst uses, has the size and baseline of the text."""
    height = page.foot(at) - page.origin(at)[1]
    size, _, turn = page.measure(page.letter(at))
    return not turn and 0.25 * size < height < 0.6 * size


def _is_raised(page: Characters, before: int, at: int) -> bool:
    if page.origin(before)[1] >= page.origin(at)[1]:
        return False
    (size, y, turn), (own_size, own_y, _) = (page.measure(page.letter(i)) for i in (before, at))
    if turn or own_size > 0.9 * size or not 0.15 * size < y - own_y < 0.7 * size:
        return False
    return abs(page.box(at)[0] - page.box(before)[2]) < 0.3 * size
