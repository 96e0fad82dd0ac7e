"""A box with no telling class that asks for an address, or for consent to cookies.

The model knows these by their English words. In any language, they are small and end in a button.
"""

import re
from collections.abc import Iterator
from itertools import compress

from adaptive_fetch.extraction.html.blocks import Block, Outline
from adaptive_fetch.extraction.notices import find_notices, fold

ASKS_FOR_MAIL = " xmail"  # In the markup of the block after such a field.
_COOKIES = re.compile("[Cc]ookie|クッキー|쿠키|[Çç]erez|ciastecz|evästei|sütik")
_MOST_BLOCKS, _MOST_CHARACTERS = 5, 400


def prompts(outline: Outline, keep: list[bool], title: str) -> Iterator[int]:
    """The index of each kept block that is in such a box."""
    blocks = outline.blocks
    for start, end, _ in outline.groups:
        is_small = end - start <= _MOST_BLOCKS and blocks[end - 1].tag == "button"
        if is_small and True in keep[start:end] and _is_a_prompt(blocks[start:end], title):
            yield from compress(range(start, end), keep[start:end])


def _is_a_prompt(box: list[Block], title: str) -> bool:
    said = " ".join([block.text for block in box])
    if len(said) > _MOST_CHARACTERS or any(block.tag in ("h1", "pre", "li") for block in box):
        return False
    if any(ASKS_FOR_MAIL in block.markup for block in box):
        return True
    # The word alone may be a baker's, and a page on cookies may have a section with a button.
    is_aside = _COOKIES.search(said) and not _COOKIES.search(title)
    return bool(is_aside and find_notices(fold(said), "consent"))
