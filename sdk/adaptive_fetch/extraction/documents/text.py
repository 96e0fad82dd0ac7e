"""Documents that are text already, and are handed on as they were served."""

import json
import re
from typing import Any

from adaptive_fetch.contract.text import printable
from adaptive_fetch.extraction.html import decode

_XML_ENCODING = re.compile(
    rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["'](?!utf-?16)([\w.:-]+)""", re.I
)
# A terminal's colour codes, as in a build log. Without their ESC they would be left as litter.
_COLOURS = re.compile(r"\x1b\[[\d;]*[mK]")


def decode_text(body: bytes, charset: str | None) -> str:
    """A body's text, with every kind of line end as a newline and no other control character."""
    if not charset and (declared := _XML_ENCODING.match(body)):
        charset = declared[1].decode()
    text = decode(body, charset).replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n")
    return printable(_COLOURS.sub("", text))


def load_json(text: str) -> Any:
    """The value that a text spells, or None."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def fenced(code: str, language: str = "") -> str:
    """A Markdown code block that nothing in the code can close."""
    fence = "`" * (1 + max(map(len, re.findall("`{3,}", code)), default=2))
    return f"{fence}{language}\n{code}\n{fence}"
