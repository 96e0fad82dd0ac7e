"""Figures that are right only with the page's scripts or styles, and would read as other ones."""

import re

from turbohtml import Element, Text

from adaptive_fetch.extraction.html.seams import may_be_cents

_COUNTERS = frozenset(
    """count counter count-number counter-number counter-value count-up countup odometer
    purecounter stat-number timer elementor-counter-number""".split()  # noqa: SIM905
)
_CENTS = frozenset({"cents", "decimals", "price-cents", "price__cents", "price-decimals"})
FIGURE_CLASSES = _COUNTERS | _CENTS
_GOALS = ("to-value", "purecounter-end", "to", "end", "stop", "target", "count", "number")
_RATING = re.compile(r"\b(\d\d?(?:[.,]\d\d?)?) ?(?:stars? )?(?:/|out of|von|sur|de|van) ?(5|10)\b")
_NUMBER = re.compile(r"[0-9][0-9.,]{0,20}")


def restate_figure(element: Element, classes: list[str]) -> None:
    """A counter gets the number that a script runs it up to, and a price the point it lacks."""
    if len(element) != 1 or type(text := element[0]) is not Text:
        return
    if not _CENTS.isdisjoint(classes):
        before = element.previous_sibling
        if type(before) is Text and may_be_cents(text.data, before.data):
            text.data = "." * before.data[-1].isdigit() + text.data
    elif text.data.strip() == "0":
        goals = (element.attr(f"data-{name}") or "" for name in _GOALS)
        text.data = text.data.replace("0", next(filter(_NUMBER.fullmatch, goals), "0"))


def restate_rating(stars: Element) -> None:
    """Stars that are drawn in a sentence or a cell get the two numbers in their label."""
    if rating := _RATING.search((stars.attr("aria-label") or "")[:100]):
        before = stars.previous_sibling
        follows_words = type(before) is Text and before.data.strip()
        is_a_value = follows_words or stars.matches("td > *, dd > *")
        if is_a_value and not next(stars.stripped_strings, ""):
            stars.insert(0, Text(f" {rating[1]}/{rating[2]}"))


def is_a_drawn_sign(element: Element) -> bool:
    """A style sheet draws a fraction, and leaves its bar and its plus to screen readers."""
    if len(element) != 1 or type(sign := element[0]) is not Text or sign.data not in ("/", "+"):
        return False
    before, after = element.previous_sibling, element.next_sibling
    if isinstance(before, Element) and len(before) == 1:
        before = before[0]
    if type(before) is not Text or not isinstance(after, Element):
        return False
    return before.data[-1:].isalnum() and next(after.strings, "")[:1].isalnum()
