"""Raised figures, which would read as part of the number or word before them."""

import re
from collections.abc import Iterator

from adaptive_fetch.extraction.documents.pdf.characters import Characters

_FIGURE = re.compile(r"[-−+\d](?:[-−+.,]?\d)*(?<=\d)")


def superscripts(page: Characters) -> Iterator[int]:
    """Where each starts."""
    text = page.text
    for found in _FIGURE.finditer(text):
        start, end = found.span()
        # PDFium may end a line at a change of baseline.
        before = start - 3 if text.endswith("\r\n", 0, start) else start - 1
        if before >= 0 and not text[before].isspace() and _is_raised(page, before, start):
            yield start
        if end - start > 1 and page.origin(start)[1] != page.origin(end - 1)[1]:
            yield from (at for at in range(start + 1, end) if _is_raised(page, at - 1, at))


def _is_raised(page: Characters, before: int, at: int) -> bool:
    if page.origin(before)[1] >= page.origin(at)[1]:
        return False
    (size, y, turn), (own_size, own_y, _) = (page.measure(page.letter(i)) for i in (before, at))
    if turn or own_size > 0.9 * size or not 0.15 * size < y - own_y < 0.7 * size:
        return False
    return abs(page.box(at)[0] - page.box(before)[2]) < 0.3 * size
