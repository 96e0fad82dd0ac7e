"""What a page names as its matter: a recipe's ingredients, its steps, its questions and answers.

The model takes a short list in a side column, or a card below the article, for one of the site's
boxes. JSON-LD only points at text that the page shows; none of it is copied.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, islice
from typing import Any

from adaptive_fetch.extraction.html.blocks import Block, Outline
from adaptive_fetch.extraction.html.elements import HEADINGS
from adaptive_fetch.extraction.html.gaps import is_one_piece
from adaptive_fetch.extraction.metadata.json_ld import items, texts_of

_KEYS = ("recipeIngredient", "recipeInstructions", "step")
_WORD = re.compile(r"[^\W\d_]{2,}")
_MOST_PARTS, _MOST_SOUGHT = 4, 100
_LEAST_WORDS = 5
_LEAST_SHOWN = 0.7  # The share of a part's words that the page must have in one place.
_STRANGER = 1.5  # What a word costs that the part does not have, where one that it has gains 1.
_MEASURED = re.compile(r"[\d¼-¾⅐-⅞][\d¼-¾⅐-⅞ /⁄.,–-]{0,6}([a-zà-ÿа-я]\D*)")
_LEAST_MEASURED, _MOST_MEASURED = 4, 60  # Items.
_MOST_BOXES, _FEW_TOOLS = 20, 3
_LONGEST_LINE = 50  # Characters, on average.
_REACH = 25  # Blocks between such a list and the content.
_PRICE = re.compile(r"(?=.{2,30}$)(?=.*\d)(?=.*[$€£¥₹₩원円]).*")
_PRICE_REACH = 6  # Blocks.


def add_stated(blocks: Sequence[Block], keep: list[bool], json_ld: list[Any]) -> None:
    shown: list[list[str]] = []
    for part in islice(_parts(json_ld), _MOST_PARTS):
        kept = "\n".join([block.text for block in compress(blocks, keep)])
        if all(text[:40] in kept for text in part[:_MOST_SOUGHT]):
            continue
        shown = shown or [_WORD.findall(block.text.lower()) for block in blocks]
        wanted = set(_WORD.findall(" ".join(part).lower()))
        start, end = _likest_run(shown, wanted)
        found = wanted.intersection([word for words in shown[start:end] for word in words])
        if len(found) >= max(_LEAST_SHOWN * len(wanted), _LEAST_WORDS):
            _keep_run(blocks, keep, start, end)


def _parts(json_ld: list[Any]) -> Iterator[list[str]]:
    for item in items(json_ld):
        for key in _KEYS:
            if key in item:
                yield list(texts_of(item[key]))
        if item.get("@type") == "FAQPage":
            yield list(texts_of(item.get("mainEntity")))


def _likest_run(shown: list[list[str]], wanted: set[str]) -> tuple[int, int]:
    """The run of blocks that has the most of these words and the fewest others."""
    best, most = (0, 0), 0.0
    start, gained = 0, 0.0
    for index, words in enumerate(shown):
        if gained <= 0:
            start, gained = index, 0.0
        own = sum(map(wanted.__contains__, words))
        gained += own - _STRANGER * (len(words) - own)
        if gained > most:
            best, most = (start, index + 1), gained
    return best


def _keep_run(blocks: Sequence[Block], keep: list[bool], start: int, end: int) -> None:
    """Keep it with its heading and the rest of its lists, unless it is a copy for printing."""
    said = {*compress(blocks[:start], keep), *compress(blocks[end:], keep[end:])}
    elsewhere = {block.text for block in said}
    texts = [block.text for block in blocks[start:end]]
    if 2 * sum(len(text) for text in texts if text in elsewhere) > sum(map(len, texts)):
        return
    for item in blocks[start].frame, blocks[end - 1].frame:
        if item is not None and item.tag in ("li", "td") and item.parent:
            start, end = min(start, item.parent.start), max(end, item.parent.end)
    start -= start > 0 and blocks[start - 1].tag in HEADINGS - {"h1"}
    keep[start:end] = [bool(block.text) for block in blocks[start:end]]


def add_price(blocks: Sequence[Block], keep: list[bool], title: str) -> None:
    """The price right under a product's name is too short for the model."""
    headlines = (at for at, block in enumerate(blocks) if block.tag == "h1")
    if (at := next(headlines, None)) is None or blocks[at].text != title:
        return
    for index, block in enumerate(blocks[at + 1 : at + _PRICE_REACH], at + 1):
        if "price" in block.markup and not block.linked and _PRICE.fullmatch(block.text):
            keep[index] = True
            return


def add_ingredients(outline: Outline, keep: list[bool]) -> None:
    """Keep a box of short lines near the content that its class names so, in any language."""
    blocks, marks = outline.blocks, bytes(keep)
    named = [(start, end) for start, end, names in outline.groups if "ngredient" in names]
    for start, end in named[::-1][:_MOST_BOXES]:  # Outer ones first.
        lines = [block for block in blocks[start:end] if block.text and block.tag != "button"]
        # Of a box that is mostly kept, the rest is its tools, such as "Scale 1x 2x".
        is_lost = len(lines) > _FEW_TOOLS + 2 * keep[start:end].count(True)
        if is_lost and _is_near(marks, start, end):
            size, linked = sum(len(it.text) for it in lines), sum(it.linked for it in lines)
            if 2 * linked < size < _LONGEST_LINE * len(lines):
                _keep_run(blocks, keep, start, end)


def _is_near(marks: bytes, start: int, end: int) -> bool:
    return marks.find(1, max(start - _REACH, 0), end + _REACH) >= 0


def add_measured_lists(outline: Outline, keep: list[bool]) -> None:
    """Keep a list of amounts, such as "2 cups of flour", that stands near the content."""
    blocks, marks = outline.blocks, bytes(keep)
    for whole in outline.wholes:
        start, end = whole.start, whole.end
        if (
            marks[start]
            or not _LEAST_MEASURED <= end - start <= _MOST_MEASURED
            or whole.tag != "ul"
        ):
            continue
        listed = blocks[start:end] if _is_near(marks, start, end) else []
        found = (_MEASURED.match(it.text) for it in listed if it.linked < len(it.text) - 3)
        things = {match[1] for match in found if match}  # "1 star" to "5 stars" name two.
        if len(things) >= max(_LEAST_MEASURED, len(listed) / 2) and is_one_piece(whole, blocks):
            keep[start:end] = [bool(block.text) for block in listed]
