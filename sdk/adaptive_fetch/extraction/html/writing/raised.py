"""Raised text in a line that has no way to raise it: an exponent, a citation or a price's cents."""

import re

from turbohtml import Element

from adaptive_fetch.extraction.html.blocks import Block
from adaptive_fetch.extraction.html.seams import may_be_cents

_SIMPLE = re.compile(r"[-−–+]?(?:\d+(?:\.\d+)?|[a-z])|\(\w(?: ?[-−–+*/] ?\w{1,4}){1,4}\)")
_COMPOUND = re.compile(r"\w[-−+*/]\w+|\d+(?:(?:[-–]|, ?)\d+)+|\d+[a-z]")
# After a digit, any other terms would change the number, but the ending of an ordinal would not.
_TERMS = re.compile(r"[-−–+]?\w[-−–+*/.,\w ]{0,20}")
_SUFFIX = re.compile(r"[^\W\d]{2,}[. ]*|[ºª]")


def raised(block: Block, index: int, text: str, link: Element | None) -> str:
    """Keep 10<sup>6</sup> from reading as 106, and a footnote's number apart from its word."""
    if link is not None:
        bracketed = index and block.pieces[index - 1].endswith("[")
        return f"[{text}]" if text.isdigit() and not bracketed else text
    before = "".join(block.pieces[max(index - 2, 0) : index])
    after = "".join(block.pieces[index + 1 : index + 2])
    is_tag = len(block.text) < 30  # In a sentence, the digits may cite a footnote.
    if is_tag and may_be_cents(text, before):
        return text if before[-1] in ".," else f".{text}"
    # A fraction's numerator. A slash is a piece by itself before a <sub>.
    below = "".join(block.pieces[index + 2 : index + 3])
    if after.startswith("⁄") or (after == "/" and below.isdigit() and not before[-1:].isalpha()):
        return f" {text}"
    if _SIMPLE.fullmatch(text):
        return f"^{text}"
    is_power = before[-1:].isdigit() and _TERMS.fullmatch(text) and not _SUFFIX.fullmatch(text)
    return f"^({text})" if is_power or _COMPOUND.fullmatch(text) else text
