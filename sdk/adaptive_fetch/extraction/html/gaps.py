"""Rules that give back what the model left out of a run of content."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

from adaptive_fetch.extraction.html.blocks import MENU, Block, Frame, Outline, announces
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.model.features import Array
from adaptive_fetch.extraction.html.tables import holds_data

_DOUBTFUL = 0.2  # Below this chance, the model is sure that a block is no content.
_LEAST_PEER = 0.15  # A chance.
_LEAST_DATA = 0.03  # A chance.
_TINY_PAGE, _SMALL_PAGE = 40, 60  # Blocks.
_PROSE = 40  # Characters.
_MOST_DROPPED = 0.15  # The share of such a text that may be surely no content.
_BULK = 0.4  # A share of the content.
_WHOLE_REACH = 6  # How many blocks after the content before it a table or list may start.
_FLOW = HEADINGS | {"p"}
_FOLD = re.compile("(?i)accordion|expansion|faq")


def is_one_piece(whole: Frame, blocks: Sequence[Block]) -> bool:
    """Whether this is a table of data or a plain list, and not a layout of posts or products."""
    if whole.tag == "table":
        return holds_data(whole, blocks)
    parts = blocks[whole.start : whole.end]
    if whole.tag == "figure" or any(part.tag in HEADINGS for part in parts):
        return False
    return sum(part.tag != "pre" for part in parts) <= 2 * len({part.frame for part in parts})


def fill_gaps(outline: Outline, chance: Array, keep: list[bool]) -> None:
    """Keep what goes with the content just before it, just after it or on both sides."""
    blocks = outline.blocks
    wholes = {whole.start: whole for whole in outline.wholes}
    for start, end in gaps(keep):
        before = blocks[start - 1]
        inside = end < len(blocks)
        whole = wholes.get(start)
        if whole and inside and _is_announced(whole, before, blocks):
            keep[start : whole.end] = [True] * (whole.end - start)
        keep[start] |= before.tag == "dt" and blocks[start].tag == "dd"
        for index in range(start, end):
            if not keep[index] and blocks[index].tag != "pre":
                break
            keep[index] = True
        if not inside:
            break
        after = blocks[end]
        if are_in_one_flow(before, after):
            gap = blocks[start:end]
            if all(is_prose(it) and it.tag in _FLOW and it.depth == after.depth for it in gap):
                keep[start:end] = [True] * len(gap)
        keep[end - 1] |= blocks[end - 1].tag == "dt" and after.tag in ("dd", "p")
        keep[end - 1] |= _is_a_handle(blocks[end - 1]) and len(after.text) > _PROSE
        keep[end - 1] |= after.tag == "pre" and announces(blocks[end - 1])
        _add_headings(blocks, chance, keep, end)


def _is_a_handle(block: Block) -> bool:
    """The question or the title of an accordion, which passes for any other button."""
    is_a_button = block.tag == "button"
    return is_a_button and bool(block.text.endswith(("?", "？")) or _FOLD.search(block.markup))


def are_in_one_flow(before: Block, after: Block) -> bool:
    return before.tag == "p" and after.tag in _FLOW and before.depth == after.depth


def is_prose(block: Block) -> bool:
    return 2 * block.linked < len(block.text)


def close_near_misses(near: Array, is_text: Array, keep: list[bool]) -> None:
    """Close the gaps that only just missed the cut-off, which riddle a doubtful page."""
    texts, far = is_text.tobytes(), (is_text > near).tobytes()
    for start, end in gaps(keep):
        if end < len(keep) and far.find(1, start, end) < 0:
            keep[start:end] = map(bool, texts[start:end])


def gaps(keep: list[bool]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of dropped blocks that follows a kept one."""
    marks = bytes(keep)
    start = marks.find(b"\1\0")
    while start >= 0:
        end = marks.find(1, start + 1)
        yield start + 1, end if end > 0 else len(marks)
        start = marks.find(b"\1\0", end) if end > 0 else -1


def _is_announced(whole: Frame, before: Block, blocks: Sequence[Block]) -> bool:
    """Whether this is a list that a sentence leads to, or a table with a head after a paragraph."""
    leads = before.text.endswith((":", "：")) or blocks[whole.start].tag == "th"
    return leads and before.tag == "p" and is_one_piece(whole, blocks)


def _add_headings(blocks: Sequence[Block], chance: Array, keep: list[bool], end: int) -> None:
    """Keep the headings that stand over the kept block at `end`."""
    for index in range(end - 1, 0, -1):
        tag, below = blocks[index].tag, blocks[index + 1].tag
        if keep[index] or tag not in HEADINGS:
            return
        alone = keep[index - 1] and index == end - 1
        if not alone and (chance[index] < _DOUBTFUL or (below in HEADINGS and below <= tag)):
            return
        keep[index] = True


def add_wholes(outline: Outline, chance: Array, keep: list[bool]) -> None:
    """Keep the tables and headed lists in the content. Their short entries pass for a menu's."""
    blocks, marks = outline.blocks, bytes(keep)
    for whole in outline.wholes:
        start, end = whole.start, whole.end
        if 1 not in marks[max(start - _WHOLE_REACH, 0) : start] or 1 in marks[start:end]:
            continue
        amid = marks.find(1, end) > 0
        if whole.tag == "table":
            least = _DOUBTFUL / 2 if amid else _DOUBTFUL if marks[start - 1] else 1
            if len(blocks) <= _SMALL_PAGE and _is_headed_data(blocks[start:end]):
                least = min(least, _LEAST_DATA)
        elif amid and blocks[start - 1].tag in HEADINGS:
            words = sum(len(block.text) - 3 * block.linked for block in blocks[start:end])
            least = _DOUBTFUL if words > 0 else 1
        else:
            continue
        if chance[start:end].mean() > least and is_one_piece(whole, blocks):
            keep[start:end] = [True] * (end - start)
            _add_headings(blocks, chance, keep, start)


def _is_headed_data(cells: Sequence[Block]) -> bool:
    """A calendar or a list of posts in a sidebar has links."""
    is_headed = cells[1].frame is not None and cells[1].frame.tag == "th"
    return is_headed and not any(cell.linked for cell in cells)


def add_inner_doubts(blocks: Sequence[Block], chance: Array, size: Array, keep: list[bool]) -> None:
    """Keep what is only doubted amid a text with no site around it, such as a manual's page."""
    if any(block.tag == MENU for block in blocks):
        return
    if size @ (chance < _LEAST_PEER) < _MOST_DROPPED * size.sum():
        marks = bytes(keep)
        first, last = marks.find(1), marks.rfind(1)
        for index in (first + (chance[first:last] > _DOUBTFUL).nonzero()[0]).tolist():
            keep[index] |= bool(blocks[index].text)


def add_plain_gaps(blocks: Sequence[Block], keep: list[bool]) -> None:
    """Amid a small page's text, keep what neither leads away nor asks for anything.

    The model doubts whatever is nested unlike its neighbours, such as an editor's blocks.
    """
    for start, end in gaps(keep) if len(blocks) <= _TINY_PAGE else ():
        gap = blocks[start:end]
        is_plain = all(map(is_mere_text, gap))
        is_plain = is_plain and 6 * sum(it.linked for it in gap) < sum(len(it.text) for it in gap)
        is_a_list = len(gap) > 1 and all(it.tag == "p" for it in gap)
        if end < len(blocks) and is_plain and (is_a_list or any(map(_is_a_sentence, gap))):
            said = {block.text for block in compress(blocks, keep)}
            keep[start:end] = [it.text not in said for it in gap]


def _is_a_sentence(block: Block) -> bool:
    """An application sets its text in boxes of any kind. So does a site its pictures' captions."""
    is_boxed = block.tag == "div" and len(block.text) > _PROSE and "caption" not in block.markup
    return (block.tag in ("p", "blockquote") or is_boxed) and block.text.endswith((".", "。"))


def is_mere_text(block: Block) -> bool:
    """No picture, no control, and no data for scripts."""
    is_a_control = " xinput" in block.markup or " button " in block.markup
    return block.text[:1] not in ("", "{", "[") and not is_a_control


def add_peers(blocks: Sequence[Block], chance: Array, keep: list[bool]) -> None:
    """Keep the code in the content, and the prose that is set as its bulk is, such as a post."""
    marks = bytes(keep)
    first, last = marks.find(1), marks.rfind(1)
    doubted = [
        index
        for index in (first + (chance[first:last] > _LEAST_PEER).nonzero()[0]).tolist()
        if not keep[index] and len(blocks[index].text) >= max(_PROSE, 2 * blocks[index].linked)
    ]
    if not doubted:
        return
    settings: dict[tuple[str, int], list[int]] = defaultdict(list)
    for index in compress(range(len(blocks)), keep):
        settings[blocks[index].tag, blocks[index].depth].append(index)
    sizes = {key: sum(len(blocks[at].text) for at in places) for key, places in settings.items()}
    bulk = _BULK * sum(sizes.values())
    said = {block.text for block in compress(blocks, keep)}
    for index in doubted:
        block = blocks[index]
        key = block.tag, block.depth
        is_peer = sizes.get(key, 0) > bulk and settings[key][0] < index < settings[key][-1]
        if (is_peer or block.tag == "pre") and block.text not in said:
            keep[index] = True
            said.add(block.text)
