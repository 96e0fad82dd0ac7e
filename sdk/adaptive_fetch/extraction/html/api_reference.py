"""An API's reference is mostly signatures and labels, which are no prose, and all content."""

import re
from collections.abc import Sequence

from adaptive_fetch.extraction.html.blocks import Block
from adaptive_fetch.extraction.html.model.features import Array

_NO_SIGNATURE = ("p", "pre", "li", "td")
# Such as `def run(self)`, but not "Reviews(12)" or "Item(s)".
_SIGNATURE = re.compile(r"(?:\w+ ){0,4}[\w.:]+(?:<.{1,80}>)?\((?![\d$]|e?s\))", re.ASCII)
# Such as `GET /mills`, which may be two blocks.
_ROUTE = re.compile(r"(?i)(?:GET|POST|PUT|PATCH|DELETE) /")
_METHODS = {"GET", "GET ", "POST", "PUT", "PUT ", "PATC", "DELE", "get ", "post", "put ", "dele"}
_LONGEST_SIGNATURE = 200  # Characters.
_LEAST_ROUTE, _LEAST_SIGNATURE = 0.03, 0.1  # Chances.


def add_reference(blocks: Sequence[Block], chance: Array, size: Array, keep: list[bool]) -> None:
    marks = bytes(keep)
    first, last = marks.find(1), marks.rfind(1)
    places = ((chance > _LEAST_ROUTE) & (size < _LONGEST_SIGNATURE))[:-1].nonzero()[0].tolist()
    labels = [(at, blocks[at].text) for at in places if blocks[at].tag not in _NO_SIGNATURE]
    routes = [
        at
        for at, text in labels
        if text[:4] in _METHODS and at >= first
        if _ROUTE.match(f"{text[:9]} {blocks[at + 1].text[:1]}")
    ]
    if len(routes) > 1:
        last, least = max(last, routes[-1] + 3), _LEAST_ROUTE
    elif len([at for at, text in labels if "(" in text and _SIGNATURE.match(text)]) > 1:
        least = _LEAST_SIGNATURE
    else:
        return
    for index in (first + (chance[first:last] > least).nonzero()[0]).tolist():
        keep[index] |= bool(blocks[index].text)
