"""Text that is safe to print and to encode."""

import re

# A link's base or a definition can be cited any number of times. Past this many characters in all,
# it is no longer filled in.
MOST_EXPANSION = 20_000_000
# Control characters drive terminals, and lone surrogates cannot be encoded.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Drop control characters, but for tab and newline, and lone surrogates."""
    return _UNSAFE.sub("", text)


def unescape(text: str) -> str:
    """As `html.unescape`, which raises at a character's number of thousands of digits."""
    import html  # Its table of entities is slow to load, and a Result needs none.

    return html.unescape(re.sub(r"&#\d{100,};?", "\ufffd", text))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
