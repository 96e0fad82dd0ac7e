"""What stands between two inline elements that touch. A style sheet may set them apart."""

import re

from turbohtml import Element, Text

_CURRENCIES = "$€£"
_WHOLE_PRICE = re.compile(rf"[{_CURRENCIES}] ?[\d,]*\d[.,]?\Z")
# No number has groups of thousands after its decimals, as a rating and its count would.
_MISSHAPEN = re.compile(r"\d\.\d+,\d{3}")
_WORDS = ("a", "span", "time", "label")
_VALUES = (*_WORDS, "small", "s", "del", "ins", "data")
_SIGNATURE = ".sig, .signature, .tsd-signature, .code-header, .memname, dt:has(> .sig-paren)"
_EDITED = "[style], [lang], :is(p, h1, h2, h3, h4) > *"
_CENTS = "[class*=cents i], [class*=decimal i], [class*=fraction i]"
_LONGEST_FIELD = 50  # Characters.
_RUNNING_TEXT = "p *, [lang], [lang]:not(html, body) > *"


def gap_before(element: Element, pieces: list[str]) -> str:
    """Nothing where it goes on with the word in `pieces`; else a space, or a price's point."""
    before, tag = pieces[-1], element.tag
    if not before or before[-1].isspace():
        return ""
    if tag in ("button", "kbd"):
        return " " if before[-1].isalnum() else ""
    text = next(element.strings, " ")
    if before[-1].isalnum() and text[:1].isalpha() and _is_another_field(element, before, text):
        return " "
    if tag not in _VALUES:
        return ""
    if before[-1].isdigit() and (text[:1].isdigit() or text[:1] in _CURRENCIES):
        return _between_numbers(element, pieces, text)
    if tag not in _WORDS:
        return ""
    # An animation puts each letter of a word in a box, but "2" may count the "cups" after it.
    if len(before) < 2 and (not before.isdigit() or len(text) < 3 or element.matches(_EDITED)):
        return ""
    return " " if _starts_a_word(element, before[-1], text[:1]) else ""


def has_words_beside(element: Element) -> bool:
    beside = element.previous_sibling, element.next_sibling
    return any(type(it) is Text and it.data.strip() for it in beside)


def may_be_cents(text: str, before: str) -> bool:
    """Whether two digits follow a whole price, as its cents do when they are set smaller."""
    return len(text) == 2 and text.isdigit() and _WHOLE_PRICE.search(before[-20:]) is not None


def _is_another_field(element: Element, before: str, text: str) -> bool:
    """A template gives an amount and its unit, or a label and its value, classes of their own."""
    if element.tag not in ("span", "b", "strong") or len(text) < 3:
        return False
    if len(before) > _LONGEST_FIELD or (len(before) == 1 and (before + text[0]).istitle()):
        return False  # A sentence, or its large first letter.
    last = element.previous_sibling
    if not isinstance(last, Element) or last.attr("class") == element.attr("class"):
        return False
    return last.tag != "mark" and not element.matches(_RUNNING_TEXT)


def _between_numbers(element: Element, pieces: list[str], text: str) -> str:
    """Run together, a rating and its count of reviews would read as one wrong number."""
    if element.tag in ("a", "label") or not text[:1].isdigit():
        return " "
    if len(pieces[-1]) == len(text) == 1:
        return ""
    if _was_edited(element, pieces[-1]) and not _MISSHAPEN.search(pieces[-1][-12:] + text[:12]):
        return ""
    return "." if may_be_cents(text, "".join(pieces[-2:])) and element.text.isdigit() else " "


def _was_edited(element: Element, before: str) -> bool:
    """A word processor cuts a sentence into spans wherever it was edited, also within a number."""
    if element.tag != "span" or element.matches(_CENTS):
        return False
    last = element.previous_sibling
    is_alike = isinstance(last, Element) and last.attr("class") == element.attr("class")
    is_unfinished = " " in before.lstrip() and not before[-4:].isdigit()
    return element.matches(_EDITED) or (is_alike and is_unfinished)


def _starts_a_word(element: Element, last: str, first: str) -> bool:
    if (
        not (first.isalnum() or first in _CURRENCIES)
        or last in "([$€£-/\"'“‘"
        or (last in ".," and first.isdigit())
    ):
        return False
    if last in ".:*_" and element.closest(_SIGNATURE):  # As in `mill.plan(**more)`.
        return False
    if element.tag == "a" and first.islower() and _continues_a_link(element):
        return False
    return (
        element.tag in ("a", "label")
        or first.isupper() > last.isupper()
        or first.isalpha() != last.isalpha()
    )


def _continues_a_link(link: Element) -> bool:
    last, target = link.previous_sibling, link.attr("href") or "#"
    return target != "#" and isinstance(last, Element) and last.attr("href") == target
