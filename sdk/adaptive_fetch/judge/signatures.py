"""Match a response against the table of wall products."""

from collections.abc import Mapping

from adaptive_fetch.judge.products import PRODUCTS, Product

_BY_HEADER = [(mark.split(": "), product) for product in PRODUCTS for mark in product.headers]


def proven(headers: Mapping[str, str], markup: str) -> Product | None:
    for (name, start), product in _BY_HEADER:
        if name in headers and headers[name].strip().lower().startswith(start):
            return product
    if markup:
        for product in PRODUCTS:
            if any(mark in markup for mark in product.markup):
                return product
    return None


def named(text: str) -> Product | None:
    """The product whose wording is in the visible text."""
    text = text.lower()
    return next((each for each in PRODUCTS if any(mark in text for mark in each.text)), None)


def hinted(markup: str, headers: Mapping[str, str] | None = None) -> Product | None:
    lines = "".join(f"\n{name}: {value}" for name, value in (headers or {}).items()).lower()
    for product in PRODUCTS:
        for mark in product.hints:
            if f"\n{mark}" in lines if ": " in mark else mark in markup:
                return product
    return None
