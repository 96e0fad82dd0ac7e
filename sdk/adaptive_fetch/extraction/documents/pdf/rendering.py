"""A PDF's paragraphs as Markdown or text, with headings told by their size and weight."""

import re
from collections.abc import Sequence

from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents.pdf.lines import BULLETS
from adaptive_fetch.extraction.documents.pdf.paragraphs import Block
from adaptive_fetch.extraction.documents.pdf.spelling import Speller
from adaptive_fetch.extraction.documents.tables import pipe_table
from adaptive_fetch.extraction.documents.text import fenced
from adaptive_fetch.extraction.html import escape

_MARKER = re.compile(rf"[{BULLETS}] *|[-–] +|(\d{{1,3}}[.)] )")


def render(blocks: Sequence[Block], body_size: float, format: Format) -> tuple[str, str | None]:
    """The content, and the largest heading at its start, which serves as a title."""
    speller = Speller("".join(block.pieces) for block in blocks)
    texts = [speller.mend(speller.join(block.pieces)) for block in blocks]
    headings = {
        index: round(block.first.size)
        for index, block in enumerate(blocks)
        if _is_heading(block, texts[index], body_size)
    }
    sizes = sorted(set(headings.values()), reverse=True)
    parts = []
    for index, (block, text) in enumerate(zip(blocks, texts, strict=True)):
        if block.rows:
            rows = [[speller.mend(speller.join(cell)) for cell in row] for row in block.rows]
            parts.append(
                pipe_table(rows) if format == "markdown" else "\n".join(map("\t".join, rows))
            )
        elif block.face == "mono":
            code = text.rstrip()
            parts.append(fenced(code) if format == "markdown" else code)
        elif format == "text":
            parts.append(text)
        elif index in headings:
            level = min(sizes.index(headings[index]) + 1, 6)
            parts.append(f"{'#' * level} {escape(' '.join(text.split()))}")
        elif marker := _MARKER.match(text):
            parts.append((marker[1] or "- ") + escape(text[marker.end() :]))
        else:
            parts.append(escape(text))
    opening = [index for index in headings if index < 8 and headings[index] > body_size + 0.5]
    title = " ".join(texts[max(opening, key=headings.__getitem__)].split()) if opening else None
    if title and re.match(r"1(\.|\.0)? ", title):  # The first section, in a paper with no title.
        title = None
    return "\n\n".join(filter(None, parts)), title


def _is_heading(block: Block, text: str, body_size: float) -> bool:
    size = block.first.size
    if size < 1.15 * body_size and (block.face != "bold" or size < body_size):
        return False
    if block.face == "mono" or len(block.pieces) > 7 or " … " in text or len(text) > 200:
        return False
    if size >= 1.15 * body_size:
        return sum(map(str.isalpha, text)) > 1 and not (text[-1] in ".," and len(text) > 80)
    return (
        len(block.pieces) <= 3
        and 2 < len(text) < 100
        and text[-1] not in ".,;:"
        and text[0].isalnum()
    )
