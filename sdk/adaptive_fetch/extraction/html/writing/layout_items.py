"""List items that only lay a page out, and so get no marker."""

from collections.abc import Sequence

from adaptive_fetch.extraction.html.blocks import Block, Frame
from adaptive_fetch.extraction.html.elements import HEADINGS, LISTS

_LEAST_IN_A_COLUMN = 5  # Blocks.


def as_a_column(blocks: list[Block]) -> Frame | None:
    """The list item that holds all of an article from its headline on, as a layout's column."""
    if len(blocks) < _LEAST_IN_A_COLUMN or blocks[0].tag not in HEADINGS or not blocks[0].frame:
        return None
    item, frame = blocks[0].frame.parent, blocks[-1].frame
    while frame is not None and frame is not item:
        frame = frame.parent
    return frame if frame and frame.tag == "li" else None


def only_indents(item: Frame, before: Frame | None, blocks: Sequence[Block]) -> bool:
    """An editor indents a list by giving it an item of its own, alone or after its owner."""
    if not _is_only_a_list(item, blocks):
        return False
    return not _is_only_a_list(before, blocks) if before else item.element.matches(":only-child")


def _is_only_a_list(item: Frame, blocks: Sequence[Block]) -> bool:
    inner = blocks[item.start].frame
    if inner is item or inner is None or inner.parent is None or inner.parent.parent is not item:
        return False
    return inner.parent.tag in LISTS and inner.parent.end == item.end
