"""From the model's chances for single blocks to a choice that reads as a whole."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from adaptive_fetch.extraction.html.blocks import RAISED, Block, Frame, Outline
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.model.features import Array
from adaptive_fetch.extraction.html.tables import holds_data

_HOPELESS = 0.15
_COPY_DOUBT = 10  # What its odds are divided by.
_HEADLINE_REACH = 12


def choose(
    outline: Outline, chance: Array, title: str | None, *, illustrated: bool
) -> tuple[list[Block], float]:
    """The blocks of the main content, and the F1 that the chances promise for them.

    An `illustrated` choice, for Markdown, also has the headline, the images and their captions.
    """
    blocks = outline.blocks
    size = np.array([len(block.text) for block in blocks], np.float32)
    _doubt_copies(blocks, chance, size)
    content = chance * size
    cutoff, expected = _best_cutoff(chance, content, size)
    likely = (chance >= cutoff) & (size > 0)

    # What a shell shows, such as a skip link or a list of languages, is not its content.
    if expected < _HOPELESS and all(
        2 * block.linked > len(block.text) for block in compress(blocks, likely)
    ):
        return [], expected

    keep: list[bool] = likely.tolist()
    for whole in outline.wholes:
        start, end = whole.start, whole.end
        kept = keep[start:end]
        if True in kept and False in kept and _is_one_piece(whole, blocks):
            vote = content[start:end].sum() >= cutoff * size[start:end].sum()
            if vote or likely[start:end].sum() < likely.sum():
                keep[start:end] = [bool(vote)] * (end - start)
    _fill_gaps(blocks, keep)
    _add_footnotes(blocks, keep)
    if illustrated:
        _add_headline(blocks, keep, title or "")
        _add_pictures(outline, keep, (size == 0).nonzero()[0].tolist())
    return list(compress(blocks, keep)), expected


def _doubt_copies(blocks: Sequence[Block], chance: Array, size: Array) -> None:
    """Lower the chance of text repeated in other markup: a quoted post, or a copy for phones."""
    originals: dict[str, Block] = {}
    for index in ((chance > 0.4) & (size >= 40)).nonzero()[0].tolist():
        block = blocks[index]
        original = originals.setdefault(block.text, block)
        if (
            original is not block
            and block.tag != "pre"
            and (original.depth, original.markup) != (block.depth, block.markup)
        ):
            chance[index] /= chance[index] + _COPY_DOUBT * (1 - chance[index])


def _best_cutoff(chance: Array, content: Array, size: Array) -> tuple[float, float]:
    """The least chance worth keeping if the expected F1 is to be highest, and that F1."""
    order = (-chance).argsort()
    right = content[order].cumsum()
    expected = float((2 * right / (size[order].cumsum() + right[-1] + 1e-9)).max())
    # A block raises the F1 exactly when its chance is above half of it.
    return expected / 2, min(expected, 1.0)


def _is_one_piece(whole: Frame, blocks: Sequence[Block]) -> bool:
    """Whether this is a table of data or a plain list, and not a layout of posts or products."""
    if whole.tag == "table":
        return holds_data(whole, blocks)
    parts = blocks[whole.start : whole.end]
    if whole.tag == "figure" or any(part.tag in HEADINGS for part in parts):
        return False
    return sum(part.tag != "pre" for part in parts) <= 2 * len({part.frame for part in parts})


def _fill_gaps(blocks: Sequence[Block], keep: list[bool]) -> None:
    """Keep a code block that adjoins content, and a heading with content on both sides."""
    for index in range(1, len(blocks)):
        if keep[index - 1] and not keep[index]:
            tag = blocks[index].tag
            keep[index] = tag == "pre" or (
                tag in HEADINGS and keep[index + 1 : index + 2] == [True]
            )


def _add_footnotes(blocks: Sequence[Block], keep: list[bool]) -> None:
    cited = {
        link.attr("href")
        for block in compress(blocks, keep)
        for bits, link, _ in block.styles.values()
        if link is not None and bits & RAISED
    }
    if cited:
        for index, block in enumerate(blocks):
            if not keep[index] and block.frame and block.frame.tag == "li":
                keep[index] = f"#{block.frame.element.attr('id')}" in cited


def _add_headline(blocks: Sequence[Block], keep: list[bool], title: str) -> None:
    if True not in keep:
        return
    first = keep.index(True)
    for index in range(min(first + 3, len(blocks) - 1), -1, -1):
        block = blocks[index]
        if block.tag in HEADINGS and block.text:
            near = block.tag == "h1" and first - index <= _HEADLINE_REACH and not block.linked
            if near or block.text == title:
                keep[index] = True
                return


def _add_pictures(outline: Outline, keep: list[bool], pictures: list[int]) -> None:
    """Keep the images and rules that stand amid the content, and the images' captions."""
    blocks = outline.blocks
    texts = np.delete(np.arange(len(blocks)), pictures)
    kept = [False, False, *np.array(keep)[texts].tolist(), False, False]
    for index, at in zip(pictures, (texts.searchsorted(pictures) + 2).tolist(), strict=True):
        # One block on either side may be a caption, a credit or a byline.
        before, after = kept[at - 1] or kept[at - 2], kept[at] or kept[at + 1]
        block = blocks[index]
        if before and after:
            keep[index] = block.tag != "hr" or (kept[at - 1] and kept[at])
        elif (kept[at - 1] or after) and block.tag != "hr" and not keep[index]:
            neighbour = int(texts[at - 3 if kept[at - 1] else at - 2 if kept[at] else at - 1])
            keep[index] = _belongs_with(outline, index, neighbour, keep)
    for whole in outline.wholes:
        if whole.tag == "figure" and whole.end - whole.start <= 8:
            parts = range(whole.start, whole.end)
            if any(keep[index] for index in parts):
                for index in parts:
                    keep[index] |= (
                        blocks[index].tag in ("figcaption", "p") or not blocks[index].text
                    )


def _belongs_with(outline: Outline, picture: int, text: int, keep: list[bool]) -> bool:
    """Whether a picture at the edge of the content is set in the same column as its text."""
    block, neighbour = outline.blocks[picture], outline.blocks[text]
    if block.styles and any(link is not None for _, link, _ in block.styles.values()):
        return False  # A logo, an advertisement or a button.
    in_figure = block.frame is not None and block.frame.tag == "figure"
    return abs(picture - text) <= 2 and 0 <= block.depth - neighbour.depth + 1 <= 1 + 2 * in_figure
