"""A heading with boxes inside it is several blocks, but only one heading."""

from collections.abc import Iterable

from msgspec.structs import replace

from adaptive_fetch.extraction.html.blocks import Block, Frame
from adaptive_fetch.extraction.html.elements import HEADINGS

_LONGEST = 120  # Characters.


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


def _joined(first: Block, second: Block) -> Block:
    shift = len(first.pieces) + 1
    return replace(
        first,
        text=f"{first.text} {second.text}",
        pieces=(*first.pieces, " ", *second.pieces),
        styles={**first.styles, **{at + shift: style for at, style in second.styles.items()}},
        linked=first.linked + second.linked,
    )
