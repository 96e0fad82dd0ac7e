"""From the model's chances for single blocks to a choice that reads as a whole."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from adaptive_fetch.extraction.html.api_reference import add_reference
from adaptive_fetch.extraction.html.blocks import Block, Outline
from adaptive_fetch.extraction.html.clutter import drop_banners, drop_clutter
from adaptive_fetch.extraction.html.copies import (
    doubt_strays,
    drop_marquee_copies,
    drop_second_layouts,
)
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.endings import add_ending
from adaptive_fetch.extraction.html.gaps import (
    add_inner_doubts,
    add_peers,
    add_plain_gaps,
    add_wholes,
    close_near_misses,
    fill_gaps,
    is_one_piece,
)
from adaptive_fetch.extraction.html.model.features import Array
from adaptive_fetch.extraction.html.notes import add_box_titles, add_footnotes, add_notes
from adaptive_fetch.extraction.html.posts import tidy_posts
from adaptive_fetch.extraction.html.sections import (
    add_post_titles,
    complete_sections,
    drop_bare_contents,
)
from adaptive_fetch.extraction.html.series import complete_series
from adaptive_fetch.extraction.html.stated import (
    add_ingredients,
    add_measured_lists,
    add_price,
    add_stated,
)
from adaptive_fetch.extraction.html.tabs import follow_panels

_HOPELESS = 0.15  # An expected F1.
_SIMPLE_PAGE = 10  # The most groups that a simple page has.
_SIMPLE_CUTOFF = 0.28
_NEAR = 0.8  # A share of the cut-off.
_BOOK = 100_000  # Characters of content.
_HEADLINE_REACH = 12  # How many blocks before the content its headline may stand.
_IMAGE_ENDINGS = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg")


def choose(
    outline: Outline, chance: Array, title: str | None, json_ld: list[Any], *, illustrated: bool
) -> tuple[list[Block], float]:
    """The blocks of the main content, and the F1 that the chances promise for them.

    An `illustrated` choice, for Markdown, also has the headline, the images and their captions.
    """
    blocks = outline.blocks
    size = np.fromiter([len(block.text) for block in blocks], np.float32, len(blocks))
    repeats = doubt_strays(blocks, chance, size)
    content = chance * size
    cutoff, expected = _best_cutoff(chance, content, size)
    simple = len(outline.groups) <= _SIMPLE_PAGE
    if simple:  # It has little to drop, and any line of it may be the one that matters.
        cutoff = min(cutoff, _SIMPLE_CUTOFF)
    elif content.sum() > _BOOK:  # The model has seen few, and doubts whole chapters of them.
        cutoff /= 3
    likely = (chance >= cutoff) & (size > 0)

    # What a shell shows, such as a skip link or a list of languages, is not its content.
    hopeless = expected < _HOPELESS and not simple
    if hopeless and all(2 * block.linked > len(block.text) for block in compress(blocks, likely)):
        return [], expected

    keep: list[bool] = likely.tolist()
    for whole in outline.wholes:
        start, end = whole.start, whole.end
        kept = keep[start:end]
        if True in kept and False in kept and is_one_piece(whole, blocks):
            vote = content[start:end].sum() >= cutoff * size[start:end].sum()
            # No vote may drop the better part of the content.
            vote = vote or 2 * size[start:end] @ likely[start:end] > size @ likely
            keep[start:end] = [bool(vote)] * (end - start)
    close_near_misses(chance >= _NEAR * cutoff, size > 0, keep)
    add_inner_doubts(blocks, chance, size, keep)
    add_reference(blocks, chance, size, keep)
    add_peers(blocks, chance, keep)
    complete_series(outline, chance, keep)
    add_wholes(outline, chance, keep)
    add_stated(blocks, keep, json_ld)
    add_price(blocks, keep, title or "")
    add_ingredients(outline, keep)
    add_measured_lists(outline, keep)
    add_notes(outline, keep)
    add_box_titles(outline, chance, keep)
    fill_gaps(outline, chance, keep)
    add_plain_gaps(blocks, keep)
    add_ending(outline, keep)
    complete_sections(outline, chance, keep)
    _drop_loose_end(blocks, keep, chance < expected / 2, simple)
    add_footnotes(outline, keep)
    add_post_titles(outline, keep)
    follow_panels(outline, keep)
    tidy_posts(outline, keep)
    drop_bare_contents(blocks, keep)
    drop_banners(blocks, keep, title or "")
    if illustrated or simple:
        _add_headline(blocks, keep, title or "")
    if illustrated:
        _add_pictures(outline, keep, size > 0)
    drop_clutter(outline, keep, title or "")
    drop_marquee_copies(outline, keep)
    if repeats:
        drop_second_layouts(outline, keep)
    return list(compress(blocks, keep)), expected


def _best_cutoff(chance: Array, content: Array, size: Array) -> tuple[float, float]:
    """The least chance worth keeping if the expected F1 is to be highest, and that F1."""
    order = (-chance).argsort()
    right = content[order].cumsum()
    expected = float((2 * right / (size[order].cumsum() + right[-1] + 1e-9)).max())
    # A block raises the F1 exactly when its chance is above half of it.
    return expected / 2, min(expected, 1.0)


def _drop_loose_end(
    blocks: Sequence[Block], keep: list[bool], doubted: Array, simple: bool
) -> None:
    """Drop the heading of what was dropped or, on a simple page, a link such as "Share"."""
    last = bytes(keep).rfind(1)
    if last < 3 or not keep[last - 1]:
        return
    block, before = blocks[last], blocks[last - 1]
    if simple:
        is_link = block.tag == "div" and block.linked >= len(block.text)
        is_tool = doubted[last] or " share" in block.markup
        keep[last] = not (is_link and is_tool and block.depth != before.depth)
    elif block.tag in HEADINGS and block.tag != "h1" and before.tag not in HEADINGS:
        heads = any(below.text for below in blocks[last + 1 : last + 4])
        keep[last] = not heads or block.linked > 0 or len(block.text) >= 60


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


def _add_pictures(outline: Outline, keep: list[bool], is_text: Array) -> None:
    """Keep the images and rules that stand amid the content, and the images' captions."""
    blocks = outline.blocks
    texts, pictures = is_text.nonzero()[0], (~is_text).nonzero()[0]
    # Two more on either side stand for the edges of the page.
    nearby = [0, 0, *texts.tolist(), 0, 0]
    kept = [False, False, *compress(keep, is_text.tolist()), False, False]
    for index, at in zip(pictures.tolist(), texts.searchsorted(pictures).tolist(), strict=True):
        earlier, before, after, later = kept[at : at + 4]
        picture = blocks[index]
        if picture.tag == "hr":
            keep[index] = before and after
        elif (before or earlier) and (after or later):  # Past a caption, a credit or a byline.
            keep[index] = True
        elif (before or after or later) and not keep[index]:
            neighbour = nearby[at + (1 if before else 2 if after else 3)]
            keep[index] = _belongs_with(picture, blocks[neighbour])
    for whole in outline.wholes:
        parts = range(whole.start, whole.end)
        if whole.tag == "figure" and len(parts) <= 8 and any(keep[index] for index in parts):
            for index in parts:
                keep[index] |= blocks[index].tag in ("figcaption", "p") or not blocks[index].text


def _belongs_with(picture: Block, text: Block) -> bool:
    """Whether a picture at the edge of the content is set in the same column as its text."""
    for _, link, _ in picture.styles.values():
        # A link to anything but a larger copy makes it a logo, an advertisement or a button.
        if link is not None and not (link.attr("href") or "").lower().endswith(_IMAGE_ENDINGS):
            return False
    in_figure = picture.frame is not None and picture.frame.tag == "figure"
    return -1 <= picture.depth - text.depth <= 2 * in_figure
