"""A site's small boxes that a word in their class gives away, such as `c-promo--inline`.

The model learnt from long pages, and keeps nearly all that stands amid a short one's paragraphs.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import compress

from adaptive_fetch.extraction.html.blocks import Block, Outline

_WORD = r"(?<![a-z])(?:{})(?![a-z])"
# These ask for something, so they have a link or a button.
_APPEALS = re.compile(
    _WORD.format(
        r"cta|call-to-action|promo|upsell|donat(?:e|ion)|patreon|support-us|feedback|newsletter"
        r"|subscribe|sign-?up|announcement|chat|download-app|follow"
    )
)
_NOTICES = re.compile(
    _WORD.format(
        r"author.?bio|about.author|ticker|sponsor(?:ed)?|dfp|ad.(?:slot|placeholder)|disqus"
    )
)
_ROWS_OF_LINKS = re.compile(
    _WORD.format(
        r"tags|share(?:bar)?|social|toolbar|tools|crumbs|navbox|recirc|taboola|outbrain|also-read"
        r"|edit-link|skip-link|language-switcher|post-navigation|nav-links"
    )
)
_MOST_BLOCKS, _MOST_CHARACTERS = 5, 300
_SMALL_PAGE = 30  # Groups. On a larger one, such a word more often names a card of the content.
_OWN = ("h1", "h2", "pre", "td", "dd")  # A section may be named for its subject.


def widgets(outline: Outline, keep: list[bool]) -> Iterator[int]:
    """The index of each kept block that is in such a box."""
    if len(outline.groups) > _SMALL_PAGE:
        return
    blocks = outline.blocks
    lone = [
        (at, at + 1, block.markup)
        for at, block in compress(enumerate(blocks), keep)
        if " div " in block.markup
    ]
    for start, end, names in (*lone, *outline.groups):
        is_kept = end - start <= _MOST_BLOCKS and True in keep[start:end]
        if is_kept and _is_a_widget(blocks[start:end], names.lower()):
            yield from compress(range(start, end), keep[start:end])


def _is_a_widget(box: Sequence[Block], names: str) -> bool:
    size, linked = sum(len(it.text) for it in box), sum(it.linked for it in box)
    if size > _MOST_CHARACTERS or any(it.tag in _OWN for it in box):
        return False
    asks = linked or any(" button " in it.markup for it in box)
    return bool(
        _NOTICES.search(names)
        or (asks and _APPEALS.search(names))
        or (2 * linked > size and _ROWS_OF_LINKS.search(names))
    )
