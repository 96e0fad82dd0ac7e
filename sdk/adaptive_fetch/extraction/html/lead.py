"""Where a story's opening paragraphs break off, which is where a teaser's gate stands.

The content's end does not show that place: a note on the writer or other stories may follow.
"""

from collections.abc import Sequence

from adaptive_fetch.extraction.html.blocks import Block, Outline

_PARAGRAPH, _NOTICE = 100, 120  # Characters.
_REACH = 40  # Blocks. A longer opening is no mere teaser.
_MOST_BETWEEN = 3  # Captions and subheadings between two paragraphs of one story.
_RESUMED = 3  # With so many paragraphs right below a line, the story goes on.


def lines_below_lead(outline: Outline, chosen: Sequence[Block]) -> dict[str, bool]:
    """The short line below the first run of paragraphs, and below a standfirst before that run."""
    blocks, lines = outline.blocks, {}
    paragraphs = filter(_is_paragraph, chosen)
    for _, first in zip(("standfirst", "story"), paragraphs, strict=False):
        start = blocks.index(first)
        if any(map(_is_another_title, blocks[max(start - 2, 0) : start])):
            break
        reached = [block for block in blocks[start : start + _REACH] if block.text]
        last = _end_of_run(reached)
        below = reached[last + 1 : last + 2 + _RESUMED]
        if below and _is_a_line(below[0]) and sum(map(_is_paragraph, below[1:])) < _RESUMED:
            lines[below[0].text] = _is_set_apart(below[0], reached[last], outline)
        if last:
            break
    # In a list of stories, each may have such a notice.
    texts = [block.text for block in blocks] if lines else []
    return {line: lines[line] for line in lines if texts.count(line) == 1}


def _end_of_run(texts: list[Block]) -> int:
    """The index of the last paragraph that continues the first, in the same box."""
    first, last = texts[0], 0
    for index, block in enumerate(texts):
        if index - last > _MOST_BETWEEN + 1:
            break
        if block.depth == first.depth and block.tag == first.tag and _is_paragraph(block):
            last = index
    return last


def _is_another_title(block: Block) -> bool:
    return block.tag in ("h2", "h3", "h4") and 2 * block.linked > len(block.text)


def _is_set_apart(line: Block, paragraph: Block, outline: Outline) -> bool:
    """Whether it is neither of the story, nor a quotation, a caption or another story's title."""
    is_placed = line.frame is not paragraph.frame and line.tag not in ("h2", "h3", "h4")
    if is_placed or 2 * line.linked > len(line.text):
        return False
    is_boxed = line.markup.count(" div ") > paragraph.markup.count(" div ")
    if is_boxed or line.depth != paragraph.depth:
        return True
    at = outline.blocks.index(line)
    return any(at in (start, end) for start, end, _ in outline.groups)


def _is_a_line(block: Block) -> bool:
    return len(block.text) < _NOTICE and block.tag != "pre"


def _is_paragraph(block: Block) -> bool:
    return len(block.text) - block.linked >= _PARAGRAPH
