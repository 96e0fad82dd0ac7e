"""Bytes to a tree, or to text, as a browser decodes them."""

import re
from typing import Any

import turbohtml
from turbohtml import Document

# A shadow root left as its <template> is read in place, like any other element.
_OPTIONS: dict[str, Any] = {"positions": False, "allow_declarative_shadow_roots": False}


def parse(html: bytes | str, charset: str | None = None) -> Document:
    """Parse a page. `charset` is the HTTP header's label, which is ignored when unknown."""
    if isinstance(html, str):
        return turbohtml.parse(html.removeprefix("\ufeff"), **_OPTIONS)
    return turbohtml.parse(html, encoding=_encoding(charset), detect_encoding=True, **_OPTIONS)


def decode(body: bytes, charset: str | None) -> str:
    """Decode a body that is not HTML."""
    from turbohtml.detect import detect  # Slow to import, and most bodies are HTML.

    # The detector obeys a <meta charset>, which such a body only quotes.
    match = detect(re.sub(rb"<(?i:meta)", b" meta", body))
    label = None if match.bom else _encoding(charset)
    codec = f"whatwg-{label}" if label else match.codec or "utf-8"
    return body.decode(codec, "replace").removeprefix("\ufeff")


def check_selector(selector: str) -> None:
    """Raise ValueError unless this is a CSS selector."""
    if not isinstance(selector, str):
        raise ValueError(f"selector must be a CSS selector, not {selector!r}")
    try:
        turbohtml.parse("").select_one(selector)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"selector must be a CSS selector, not {selector!r}: {error}") from None


def _encoding(label: str | None) -> str | None:
    """The encoding that a label names, or None where a browser would not know it."""
    try:
        return turbohtml.parse(b"", encoding=label).encoding if label else None
    except (LookupError, ValueError):
        return None
