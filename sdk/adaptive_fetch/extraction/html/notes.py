"""Note boxes, the titles of boxes and footnotes, which the model takes for a site's own boxes."""

import re
from itertools import compress

from adaptive_fetch.extraction.html.blocks import RAISED, Outline
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.gaps import are_in_one_flow, gaps, is_mere_text, is_prose
from adaptive_fetch.extraction.html.model.features import Array

_NOTES = (
    "note|tip|warning|caution|callout|admonition(?:block)?|custom-block|example|fact-?box"
    "|danger|key-?(?:facts|points|takeaways)"
)
_NOTE_BOX = re.compile(rf"(?: |--)(?:{_NOTES})(?![\w-])")
_SET_OFF = re.compile(rf" aside\s*$|[ -](?:{_NOTES})\b")  # Between two paragraphs, less will do.
_MOST_IN_A_NOTE, _MOST_IN_A_BOX = 12, 200  # Blocks.
_BEFORE_A_NOTE = HEADINGS | {"p", "pre", "td", "li"}
_TITLE = re.compile(r"(?=.{1,80}$).*[^\W\d].*")  # A figure would only count the box.
_LEAST_TITLE = 0.25  # A chance.
_FOOTNOTES = re.compile(r" (?:aside|div|dl|footer|section) footnotes?\b")


def add_notes(outline: Outline, keep: list[bool]) -> None:
    """Keep a box that is named as a note or a warning, and follows kept text."""
    blocks = outline.blocks
    ends = {start: end for start, end in gaps(keep) if blocks[start - 1].tag in _BEFORE_A_NOTE}
    lone = [(start, start + 1, blocks[start].markup) for start in ends]
    for start, end, names in (*lone, *outline.groups):
        if start not in ends or end > ends[start]:
            continue
        amid = end == ends[start] < len(blocks) and are_in_one_flow(blocks[start - 1], blocks[end])
        if (_SET_OFF if amid else _NOTE_BOX).search(names) and end - start <= _MOST_IN_A_NOTE:
            box = blocks[start:end]
            if all(is_prose(it) or not it.text for it in box):
                keep[start:end] = [True] * len(box)


def add_box_titles(outline: Outline, chance: Array, keep: list[bool]) -> None:
    """Keep the line that opens a box amid the content, such as "Warning", if the rest is kept."""
    blocks, first = outline.blocks, bytes(keep).find(1)
    for start, end, names in outline.groups:
        if start <= first or keep[start] or not any(keep[start + 1 : start + 2]):
            continue
        title = blocks[start]
        if title.linked or not _TITLE.fullmatch(title.text) or not is_mere_text(title):
            continue
        if end - start < _MOST_IN_A_BOX and (
            chance[start] > _LEAST_TITLE or _NOTE_BOX.search(names)
        ):
            keep[start] = all(keep[at] or not blocks[at].text for at in range(start + 1, end))


def add_footnotes(outline: Outline, keep: list[bool]) -> None:
    blocks = outline.blocks
    cited = {
        link.attr("href")
        for block in compress(blocks, keep)
        if block.linked
        for bits, link, _ in block.styles.values()
        if link is not None
        and (bits & RAISED or "footnote" in block.markup or " brackets" in block.markup)
    }
    if not cited:
        return
    noted = [False] * len(blocks)
    for start, end, names in outline.groups:
        if "footnote" in names and _FOOTNOTES.search(names):
            noted[start:end] = [True] * (end - start)
    for index, block in enumerate(blocks):
        if keep[index]:
            continue
        if block.frame and block.frame.tag == "li":
            keep[index] = f"#{block.frame.element.attr('id')}" in cited
        else:
            keep[index] = noted[index] or bool(_FOOTNOTES.search(block.markup))
