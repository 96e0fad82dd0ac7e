"""Documents that are text already, and are handed on as they were served."""

import html
import json
import re
from contextlib import suppress
from typing import Any, Literal

import msgspec

from adaptive_fetch.contract.text import printable
from adaptive_fetch.extraction.html import decode
from adaptive_fetch.extraction.html.writing.escaping import fence

_XML_ENCODING = re.compile(
    rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["'](?!utf-?16)([\w.:-]+)""", re.I
)
# A terminal's colour codes, as in a build log. Without their ESC they would be left as litter.
_COLOURS = re.compile(r"\x1b\[[\d;]*[mK]")
_VALUE_START = re.compile(r"\S")
_LAST_TOKEN = re.compile(r"[\w.+\\-]*+\s*+\Z")  # What is left of a number, a word or an escape.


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


def json_extent(text: str) -> Literal["whole", "cut"] | None:
    """Whether JSON, or a value on each line, is all there. None for any other text."""
    with suppress(ValueError, RecursionError):
        msgspec.json.decode(text, type=msgspec.Raw)  # Many times quicker, but it names no place.
        return "whole"
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=len)  # No object is kept.
    end = 0
    while value := _VALUE_START.search(text, end):
        try:
            end = decoder.raw_decode(text, value.start())[1]
        except json.JSONDecodeError as error:
            at_the_end = error.pos > value.start() and _LAST_TOKEN.match(text, error.pos)
            return "cut" if at_the_end or error.msg.startswith("Unterminated") else None
        except (ValueError, RecursionError):
            return None
    return "whole"


def lines_as_html(text: str) -> str:
    """HTML that keeps the lines and paragraphs of a plain text."""
    return paragraphs(html.escape(text))


def paragraphs(escaped: str) -> str:
    """The same, for a text that is escaped already and may hold links."""
    blocks = re.split(r"\n[ \t\r]*\n\s*", escaped.strip())
    return "".join("<p>" + block.replace("\n", "<br>") + "</p>" for block in blocks if block)


def letters(text: str) -> str:
    """What stays the same when a text is set, escaped or marked up in another way."""
    return re.sub(r"[\W_]+", "", text).casefold()


def fenced(code: str, language: str = "") -> str:
    """A Markdown code block that nothing in the code can close."""
    ticks = fence(code, 3)
    return f"{ticks}{language}\n{code}\n{ticks}"
