"""Boxes that are several blocks, but one line: a heading's parts, an item's number and text."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from adaptive_fetch.extraction.html.blocks import Block, Frame
from adaptive_fetch.extraction.html.elements import HEADINGS

_LONGEST = 120  # Characters.
_AMOUNT = re.compile(r"[\d¼-¾⅐-⅞][\d¼-¾⅐-⅞ /⁄.,–-]{0,8}[^\W\d]{0,5}\.?")


def with_whole_headings(chosen: Iterable[Block]) -> list[Block]:
    """A kicker or a second line joins its heading. What is too long for that is a paragraph."""
    blocks: list[Block] = []
    heading: Frame | None = None
    for block in chosen:
        frame = block.frame
        if frame is None or frame.tag not in HEADINGS or not block.text:
            blocks.append(block)
        elif frame is not heading:
            heading = frame
            blocks.append(block)
        elif (last := blocks[-1]).frame is frame and 0 < len(last.text) < _LONGEST - len(
            block.text
        ):
            blocks[-1] = _joined(last, block)
        else:
            blocks.append(replace(block, frame=frame.parent))
    return blocks


def with_whole_items(chosen: list[Block]) -> list[Block]:
    """An amount that opens an item joins its text. Numbers that count the items become markers."""
    opening: dict[Frame | None, list[int]] = defaultdict(list)  # By list.
    for index, block in enumerate(chosen[:-1]):
        if len(block.text) < 15 and (item := block.frame) and item.tag == "li" and not block.linked:
            after = chosen[index + 1]
            is_first = not index or not _is_within(chosen[index - 1], item)
            if is_first and _AMOUNT.fullmatch(block.text) and _is_within(after, item):
                opening[item.parent].append(index)
    gone: set[int] = set()
    for owner, places in opening.items():
        if owner and owner.tag == "ol" and _restated_as_markers([chosen[at] for at in places]):
            gone.update(places)
            continue
        for index in places:
            amount, after = chosen[index : index + 2]
            if after.frame is amount.frame and after.text:
                chosen[index + 1] = _joined(amount, after)
                gone.add(index)
    return [block for index, block in enumerate(chosen) if index not in gone] if gone else chosen


def _is_within(block: Block, item: Frame) -> bool:
    frame = block.frame
    return frame is item or (frame is not None and frame.parent is item)


def _restated_as_markers(numbers: list[Block]) -> bool:
    values = [block.text.removesuffix(".") for block in numbers]
    first = int(values[0]) if values[0].isdecimal() else -1
    if len(values) < 2 or values != [str(first + step) for step in range(len(values))]:
        return False
    for block, value in zip(numbers, values, strict=True):
        if block.frame:
            block.frame.element.attrs["value"] = value
    return True


def _joined(first: Block, second: Block) -> Block:
    shift = len(first.pieces) + 1
    return replace(
        first,
        text=f"{first.text} {second.text}",
        pieces=(*first.pieces, " ", *second.pieces),
        styles={**first.styles, **{at + shift: style for at, style in second.styles.items()}},
        linked=first.linked + second.linked,
    )
