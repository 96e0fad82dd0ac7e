"""How much a text says, whatever its script or markup."""

import re

LONG = 3500  # No wall has this much content, but for a paywall or a soft 404.

_DENSE = "[^\x00-\u303f]"  # Slow to compile, so left until a page needs it.
_IMAGE = re.compile(r"!\[[^\[\]\n]*\]\([^()\n]*\)")
_TARGET = re.compile(r"\]\([^()\n]*\)")
_LINK = re.compile(r"\[[^\[\]\n]*\]\([^()\n]*\)")


def weight(text: str) -> int:
    """Length in Latin letters' worth: a Chinese, Japanese or Korean character says more."""
    if text.isascii():
        return len(text)
    sample = text[:: len(text) // 200 + 1]
    return int(len(text) * (1 + 1.3 * len(re.findall(_DENSE, sample)) / len(sample)))


def plain(markdown: str, *, links: bool = True) -> str:
    """Roughly the words of a Markdown text, with or without those of its links."""
    text = markdown
    if "](" in text:
        text = (_TARGET if links else _LINK).sub("", _IMAGE.sub("", text))
    text = "\n".join([line.lstrip(" \t#>*+-") for line in text.split("\n")])
    return text.replace("[", "").replace("\\", "").replace("**", "")


def content_weight(markdown: str) -> int:
    """The weight of a content's words. Past any threshold that matters, it is an estimate."""
    sample = markdown[:6000]
    words = _TARGET.sub("", _IMAGE.sub("", sample)) if "](" in sample else sample
    return weight(words) * len(markdown) // (len(sample) or 1)


def prose_weight(text: str) -> int:
    """The weight of the sentences, without labels and menu entries."""
    sizes = ((weight(line), line) for line in lines_of(text))
    return sum(size for size, line in sizes if size > 45 or line[-1] in ".!?。！？")


def squeezed(text: str) -> str:
    """Without white space, which differs between a tree's text and what is shown."""
    return "".join(text.split())


def lines_of(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line]
