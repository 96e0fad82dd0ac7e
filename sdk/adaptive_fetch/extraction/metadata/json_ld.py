"""JSON-LD as pages really write it."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from turbohtml import Document

from adaptive_fetch.contract.text import printable, unescape

Item = dict[str, Any]

MAX_DEPTH = 64
_WRAPPER = re.compile(r"(?:/[/*]\s*)?(?:<!\[CDATA\[|<!--)(?:\s*\*/)?")
_TRAILING_COMMA = re.compile(r",(?=\s*[\]}])")
_ESCAPED_CONTROL = re.compile(r"\\(?:u00[01789]|[bfr])")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_HOLD_TEXT = ("text", "itemListElement", "acceptedAnswer")
_LENIENT = json.JSONDecoder(strict=False)


def read_json_ld(document: Document) -> list[Any]:
    """The value of each readable block, with no string that is unsafe to print or encode."""
    blocks = []
    for script in document.select("script[type*='ld+json' i]"):
        source = script.text
        try:
            value = msgspec.json.decode(source)
            plain = not _ESCAPED_CONTROL.search(source) and not _has_raw_control(source)
        except (ValueError, RecursionError):
            value, plain = _decode_leniently(source), False
        if not plain or _may_be_deep(source):
            value = _cleaned(value, MAX_DEPTH)
        if value and isinstance(value, dict | list):
            blocks.append(value)
    return blocks


def items(value: Any, depth: int = 4) -> Iterator[Item]:
    """The things that a page's JSON-LD describes, without those that they only mention."""
    if isinstance(value, list) and depth:
        for each in value:
            yield from items(each, depth - 1)
    elif isinstance(value, dict):
        yield value
        if depth and (inner := value.get("@graph") or value.get("mainEntity")):
            yield from items(inner, depth - 1)


def texts_of(value: Any, depth: int = 8) -> Iterator[str]:
    """The plain texts in a property: a body, a list of steps, or questions with their answers."""
    if isinstance(value, str):
        yield " ".join(_TAG.sub(" ", unescape(value)).split())
    elif isinstance(value, list) and depth:
        for each in value:
            yield from texts_of(each, depth - 1)
    elif isinstance(value, dict) and depth:
        question = value.get("name") if "acceptedAnswer" in value else None
        yield from texts_of([question, *map(value.get, _HOLD_TEXT)], depth - 1)


def type_of(item: Item) -> str:
    kind = item.get("@type", "")
    return kind if isinstance(kind, str) else " ".join(map(str, kind)) if type(kind) is list else ""


def _has_raw_control(source: str) -> bool:
    # JSON allows DEL and the C1 controls unescaped.
    return "\x7f" in source or (not source.isascii() and _C1.search(source.encode()) is not None)


_C1 = re.compile(b"\xc2[\x80-\x9f]")


def _may_be_deep(source: str) -> bool:
    # Anything much deeper than this could overflow the stack of whoever encodes the result.
    return len(source) > 400 and source.count("{") + source.count("[") > 200


def _decode_leniently(source: str) -> Any:
    """Allow raw line breaks in strings, trailing commas, and a comment or CDATA wrapper."""
    source = source.strip()
    if wrapper := _WRAPPER.match(source):
        source = source[wrapper.end() :].lstrip()
    for attempt in (source, _TRAILING_COMMA.sub("", source)):
        try:
            return _LENIENT.raw_decode(attempt)[0]
        except (ValueError, RecursionError):
            continue
    return None


def _cleaned(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return value if value.isprintable() else printable(value)
    if isinstance(value, dict):
        pairs = value.items() if depth else ()
        return {_cleaned(key, 0): _cleaned(each, depth - 1) for key, each in pairs}
    if isinstance(value, list):
        return [_cleaned(each, depth - 1) for each in value] if depth else []
    return None if isinstance(value, float) and not math.isfinite(value) else value
