"""The end of the content, where the model expects a site's boxes and doubts what is short."""

import re

from adaptive_fetch.extraction.html.blocks import Outline, announces
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.gaps import is_one_piece

_SOURCES = re.compile(
    r"(?:sources?|references|bibliography|quellen|références|fuentes|참고 ?문헌|参考文献):?", re.I
)


def add_ending(outline: Outline, keep: list[bool]) -> None:
    start = bytes(keep).rfind(1) + 1
    if 0 < start < len(keep):
        _add_last_list(outline, keep, start)
        _add_last_sections(outline, keep, start)


def _add_last_list(outline: Outline, keep: list[bool], start: int) -> None:
    """Keep the list or table that the last kept line leads to, and a list of sources."""
    blocks = outline.blocks
    for whole in outline.wholes:
        if not start <= whole.start <= start + 1:
            continue
        lead, listed = blocks[whole.start - 1], blocks[whole.start : whole.end]
        leads = not any(it.linked for it in listed) if lead.tag in HEADINGS else announces(lead)
        leads = leads and whole.start == start and is_one_piece(whole, blocks)
        if leads or _SOURCES.fullmatch(lead.text):
            keep[whole.start - 1 : whole.end] = [True] * (len(listed) + 1)


def _add_last_sections(outline: Outline, keep: list[bool], start: int) -> None:
    """Where each section has its heading for an id, one called `footer` is a section too."""
    blocks = outline.blocks
    starts: dict[int, int] = {}  # Of such sections, by their end.
    for first, end, names in outline.groups:
        heading = blocks[first]
        if heading.tag in HEADINGS and f" {heading.text.lower().replace(' ', '-')} " in names:
            before, starts[end] = starts.get(first), first
            follows = before is not None and keep[before] and blocks[before].tag == heading.tag
            parts = blocks[first:end] if follows and end > start else []
            if parts and all(2 * block.linked <= len(block.text) for block in parts[1:]):
                keep[first:end] = [bool(block.text) for block in parts]
