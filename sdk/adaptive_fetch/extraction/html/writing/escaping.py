"""Page text that stays text in Markdown, with no more backslashes than that takes."""

import re

from adaptive_fetch.contract.text import printable

# Each branch starts with its character, so that the search can skip all others.
_SYNTAX = re.compile(
    r"""` | \* | \\(?![^\W_]) | <(?!\s) | &(?=\#?\w{1,32};)
    | _(?<![^\W_]_) | _(?![^\W_])  # Inside a word, as in snake_case, it is no emphasis.
    | ~(?<![\s(]~) | ~(?![\d\s])  # Nor does ~5 end a strikethrough.
    | \](?![^(:]) | \[(?=\^)
    """,
    re.VERBOSE,
)
_LABEL_SYNTAX = re.compile(r"\[ | \] |" + _SYNTAX.pattern, re.VERBOSE)
_BLOCK_SYNTAX = re.compile(r"\#{1,6}(?:\s|$)|>|[-+](?:\s|$)|[-=|:\s]+$|\[[ xX]\]\s")
_ITEM_NUMBER = re.compile(r"[0-9]{1,9}(?=[.)](?:\s|$))")
_BACKTICKS = re.compile("`+")
# A soft hyphen, a zero-width space, direction overrides, and tag characters, which can spell out
# whole sentences unseen. Tags after a black flag make up a regional flag.
_INVISIBLE = re.compile(
    "(\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f)"
    "|[\xad\u200b\u202d\u202e\ufeff\U000e0000-\U000e007f]"
)


def visible(text: str) -> str:
    if text.replace("\n", "").isprintable():  # Most text is, and this is the quicker test.
        return text
    return _INVISIBLE.sub(lambda match: match[1] or "", printable(text))


def escape_inline(text: str) -> str:
    return _SYNTAX.sub(_backslashed, text) if _is_suspect(text) else text


def _is_suspect(text: str) -> bool:
    """Nine searches for one character take a fraction of the time of one for any of nine."""
    return (
        "&" in text or "[" in text or "]" in text or "_" in text or "*" in text or "<" in text
        or "`" in text or "~" in text or "\\" in text
    )  # fmt: skip


def _backslashed(match: re.Match[str]) -> str:
    return "\\" + match[0]


def escape_label(text: str) -> str:
    """Escape the text of a link or image, where every bracket counts."""
    return _LABEL_SYNTAX.sub(_backslashed, text) if _is_suspect(text) else text


def escape_line_start(line: str) -> str:
    """Keep a line from starting a heading, quote, list, rule or table."""
    if line[:1].isalpha():
        return line
    if number := _ITEM_NUMBER.match(line):
        return f"{number[0]}\\{line[number.end() :]}"
    return "\\" + line if _BLOCK_SYNTAX.match(line) else line


def escape(text: str) -> str:
    """Make plain text safe as Markdown text. Its lines stay, but not their indentation."""
    lines = escape_inline(visible(text) + " ").split("\n")
    return "\n".join(escape_line_start(line.strip()) for line in lines)


def fence(code: str, shortest: int) -> str:
    """A run of backticks longer than any in the code."""
    longest = max(map(len, _BACKTICKS.findall(code))) if "`" in code else 0
    return "`" * max(shortest, longest + 1)


def code_span(code: str) -> str:
    ticks = fence(code, 1)
    return f"{ticks} {code} {ticks}" if len(ticks) > 1 else f"`{code}`"
