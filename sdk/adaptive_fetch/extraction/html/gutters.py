"""The numbers that highlighters put beside the lines of code."""

import re
from itertools import islice

from turbohtml import Element

GUTTER_CLASS = re.compile(
    r"line-?n(?:um|o)|line_num|gutter|blob-num|hljs-ln-n|(?:^|\s)(?:ln|lnt|gl|line-count)(?:\s|$)"
)
_UNSELECTABLE = re.compile(r"user-select:\s*none")


def is_gutter(element: Element) -> bool:
    """Whether an element with a gutter's class is one. Some highlighters give it to the code."""
    return all(text.replace(".", "").replace(":", "").isdigit() for text in _words(element))


def _words(element: Element) -> list[str]:
    return [word for text in islice(element.stripped_strings, 50) for word in text.split()]


def is_line_number(element: Element, classes: str) -> bool:
    marked = GUTTER_CLASS.search(classes.lower()) or _UNSELECTABLE.search(
        element.attr("style") or ""
    )
    return bool(marked or element.matches("th:first-child")) and is_gutter(element)


def without_numbers(pieces: list[str]) -> list[str]:
    """Drop the lines' numbers where no class marks them: they count up, each in its own element."""
    if len(pieces) < 4 or not (first := pieces[0].strip()).isdecimal() or len(first) > 6:
        return pieces
    starts = [at for at in range(len(pieces)) if not at or pieces[at - 1].endswith("\n")]
    numbered = [at for at in starts if pieces[at].strip()]
    counts = all(pieces[at].strip() == str(n) for n, at in enumerate(numbered, int(first)))
    # In numbered data, a highlighter's number never touches a word or takes in the space after it.
    touches = any(
        pieces[at].endswith(" ") or "".join(pieces[at + 1 : at + 2])[:1].isalpha()
        for at in numbered
    )
    if not (counts and touches and len(numbered) > 1):
        return pieces
    numbers = set(numbered)
    return [piece for at, piece in enumerate(pieces) if at not in numbers]


def numbers_the_next(pre: Element, text: str) -> bool:
    """Whether this is the gutter of the code in the next cell, or of as many lines beside it."""
    if not text.lstrip().startswith("1"):
        return False
    numbers = text.split()
    if numbers != [str(number + 1) for number in range(len(numbers))]:
        return False
    if cell := pre.closest("td:first-child"):
        return cell.matches(":has(+ td pre)")
    box = pre.parent if pre.matches("pre:first-child:has(+ pre:last-child)") else None
    lines = box.select("pre")[-1].text.strip("\n").count("\n") + 1 if box else 0
    return lines == len(numbers) > 1
