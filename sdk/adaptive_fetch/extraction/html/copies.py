"""Text that a page holds more than once, and data that passes for text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

from adaptive_fetch.extraction.html.blocks import Block, Outline
from adaptive_fetch.extraction.html.model.features import Array

_COPY_DOUBT = 10  # What a copy's odds are divided by.
_MOST_LAYOUTS = 4
_MOST_BETWEEN = 200  # Blocks, such as each layout's own menu.
_LEAST_LAYOUT = 200  # Characters. Less may be a refrain.


def doubt_strays(blocks: Sequence[Block], chance: Array, size: Array) -> bool:
    """Lower the chance of what passes for prose and is none. Returns whether any prose repeats."""
    originals: dict[str, int] = {}
    likely = ((chance > 0.2) & (size >= 40)).nonzero()[0].tolist()
    for index in likely:
        block = blocks[index]
        first = originals.setdefault(block.text, index)
        if block.tag == "pre":
            continue
        if first < index and setting_of(blocks[first]) != setting_of(block):
            # Text repeated in other markup is a quoted post or, right beside it, a copy for phones.
            doubt = _COPY_DOUBT if index - first > 1 else _COPY_DOUBT**3
            chance[index] /= chance[index] + doubt * (1 - chance[index])
        elif block.tag == "div" and block.text.startswith(('{"', '[{"')) and not block.styles:
            chance[index] *= 0.1  # Data for the page's scripts, which a style sheet hides.
    return len(originals) < len(likely)


def setting_of(block: Block) -> tuple[int, bytes]:
    return block.depth, unnumbered(block.markup)


def unnumbered(names: str) -> bytes:
    """Like elements have numbered ids. Bytes lose their figures many times quicker."""
    return names.encode(errors="ignore").translate(None, b"0123456789")


def drop_marquee_copies(outline: Outline, keep: list[bool]) -> None:
    """A band of text that scrolls sideways is repeated until it fills the screen."""
    for start, end, names in outline.groups:
        if "marquee" in names and end - start <= _MOST_BETWEEN:
            texts = [block.text for block in outline.blocks[start:end]]
            period = next(n for n in range(1, len(texts) + 1) if texts[n:] == texts[:-n])
            if len(texts) % period == 0 and any(texts):  # Pictures have no text to compare.
                band = [any(keep[at:end:period]) for at in range(start, start + period)]
                keep[start:end] = band + [False] * (len(texts) - period)


def drop_second_layouts(outline: Outline, keep: list[bool]) -> None:
    """Drop an element that only says again what came right before it.

    Site builders send their content once for each size of screen, and a style sheet shows one.
    """
    texts = [block.text for block in outline.blocks]
    alike = defaultdict(list)
    for start, end, _ in reversed(outline.groups):  # Outer ones first.
        alike[end - start, texts[start], texts[end - 1]].append((start, end))
    for places in alike.values():
        if not 1 < len(places) <= _MOST_LAYOUTS:
            continue
        (start, end), *others = sorted(places)
        for first, last in others:
            is_near = first - end <= _MOST_LAYOUTS * (end - start) + _MOST_BETWEEN
            if is_near and True in keep[first:last] and texts[first:last] == texts[start:end]:
                said = set(compress(texts[start:end], keep[start:end]))
                is_long = sum(map(len, said)) >= _LEAST_LAYOUT
                if is_long and said.issuperset(compress(texts[end:last], keep[end:last])):
                    keep[first:last] = [False] * (last - first)
