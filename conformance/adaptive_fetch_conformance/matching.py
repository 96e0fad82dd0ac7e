"""One value against one expectation."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec import UNSET

from adaptive_fetch_conformance.case import Expected, JsonType, Matcher
from adaptive_fetch_conformance.observation import Difference

_LONGEST_SHOWN = 400
_TYPES: dict[type, JsonType] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
    list: "array",
    dict: "object",
}


def differences(what: str, value: Any, expected: Expected) -> Iterator[Difference]:
    """`value` is UNSET where a key is missing, which meets no expectation."""
    matcher = expected if isinstance(expected, Matcher) else Matcher(equals=expected)
    for holds, wanted in _tests(value, matcher):
        if value is UNSET:
            yield Difference(what, wanted, "it is missing")
            return
        if not holds:
            yield Difference(what, wanted, shown(value))


def at_path(value: Any, path: str) -> Any:
    for key in path.split("."):
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        value = value.get(key, UNSET) if isinstance(value, dict) else UNSET
    return value


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    if len(text) <= _LONGEST_SHOWN:
        return text
    return f"{text[:_LONGEST_SHOWN]}... ({len(text):,} characters)"


def _tests(value: Any, matcher: Matcher) -> Iterator[tuple[bool, str]]:
    text = as_text(value)
    flat = " ".join(text.split())  # Mirrors wrap and join lines as they like.
    if matcher.equals is not UNSET:
        yield _same(value, matcher.equals), shown(matcher.equals)
    if matcher.one_of is not None:
        yield any(_same(value, each) for each in matcher.one_of), f"one of {shown(matcher.one_of)}"
    for unwanted in matcher.none_of:
        yield not _same(value, unwanted), f"anything but {shown(unwanted)}"
    if matcher.type is not None:
        yield _TYPES.get(type(value)) in matcher.type, f"of type {' or '.join(matcher.type)}"
    for piece in matcher.has:
        yield piece in flat, f"to hold {shown(piece)}"
    for piece in matcher.lacks:
        yield piece not in flat, f"not to hold {shown(piece)}"
    if matcher.in_order:
        yield _in_order(flat, matcher.in_order), f"to hold, in order, {shown(matcher.in_order)}"
    if matcher.matches is not None:
        yield bool(re.search(matcher.matches, text)), f"to match /{matcher.matches}/"
    size = len(value) if isinstance(value, str | list) else value
    is_number = _TYPES.get(type(size)) == "number"
    if matcher.min is not None:
        yield is_number and size >= matcher.min, f"at least {matcher.min:g}"
    if matcher.max is not None:
        yield is_number and size <= matcher.max, f"at most {matcher.max:g}"


def _same(value: Any, other: Any) -> bool:
    """Unlike Python, JSON does not take 1 for true."""
    return bool(value == other) and _TYPES.get(type(value)) == _TYPES.get(type(other))


def _in_order(text: str, pieces: list[str]) -> bool:
    for piece in pieces:
        _, found, text = text.partition(piece)
        if not found:
            return False
    return True
