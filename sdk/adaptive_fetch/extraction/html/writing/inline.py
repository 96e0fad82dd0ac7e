"""One block's text as lines of Markdown or of plain text."""

import re
from collections.abc import Sequence
from string import punctuation

from msgspec.structs import replace
from turbohtml import Element

from adaptive_fetch.extraction.html.blocks import (
    BOLD,
    CODE,
    FORMULA,
    IMAGE,
    ITALIC,
    LINE_BREAK,
    PLAIN,
    RAISED,
    STRUCK,
    Block,
    collapse,
)
from adaptive_fetch.extraction.html.writing.escaping import (
    code_span,
    escape_inline,
    escape_label,
    visible,
)
from adaptive_fetch.extraction.html.writing.links import Links
from adaptive_fetch.extraction.html.writing.raised import raised

_EMPHASIS = BOLD | ITALIC | STRUCK
_MARKS = {
    bits: "~~" * bool(bits & STRUCK) or "**" * bool(bits & BOLD) + "*" * bool(bits & ITALIC)
    for bits in range(1, _EMPHASIS + 1)
}
_EMOJI = "[class*=emoji], .wp-smiley"
_PERMALINKS = ("¶", "§", "#", "🔗")
_WORDS = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
# TeX ignores spaces, and a space keeps these from being read as HTML, a link or an entity.
_ACTIVE_IN_TEX = re.compile(r"(<(?=\S)|\](?=[(:])|&(?=[#\w]))")

# Style bits, the link's destination, and the text.
Run = tuple[int, str, str]


def without_permalink(heading: Block) -> Block:
    """A heading without its link to itself, and without the ¶, § or # that holds it."""
    pieces, styles = list(heading.pieces), dict(heading.styles)
    for index, (bits, link, image) in heading.styles.items():
        if link is not None and "#" in (href := link.attr("href") or ""):
            if pieces[index].strip() in _PERMALINKS:
                pieces[index] = ""
            elif href[0] == "#" and not bits & RAISED and heading.linked * 2 > len(heading.text):
                styles[index] = (bits, None, image)
    return replace(heading, pieces=tuple(pieces), styles=styles)


def text_lines(block: Block) -> list[str]:
    styles = block.styles
    pieces: Sequence[str] = block.pieces
    if styles and any(style[0] & RAISED for style in styles.values()):
        pieces = list(pieces)
        for index, (bits, link, _) in styles.items():
            if bits & RAISED:
                pieces[index] = raised(block, index, pieces[index], link)
    return _lines(_seen("".join(pieces), block))


def markdown_lines(block: Block, links: Links) -> list[str]:
    if "\\" in block.text or "$$" in block.text:
        from adaptive_fetch.extraction.html.writing.tex import with_formulas  # Seldom needed.

        block = with_formulas(block)
    if not block.styles:
        # The space tells the escaper that nothing follows.
        if LINE_BREAK in block.pieces or not block.text.isprintable():
            return _lines(escape_inline(visible(_spaced("".join(block.pieces))) + " "))
        return [escape_inline(block.text + " ")[:-1]] if block.text else []  # A folded menu.
    runs = _runs(block, links)
    if len(runs) == 1 and runs[0][0] in (0, IMAGE) and LINE_BREAK not in block.pieces:
        # A lone link or image is half of all styled blocks.
        bits, target, text = runs[0]
        if target or bits:
            text = text if bits else escape_label(collapse(text))
            return [f"[{text}]({target})" if target else text]
    written = [" "]
    link = ""
    for index, (bits, target, text) in enumerate(runs):
        if target != link:
            if link:
                _close_link(written, link)
            if link := target:
                _open_link(written, text)
                text = text.lstrip()
        if bits & (IMAGE | FORMULA):
            written.append(text)
        elif bits & CODE:
            before, code, after = _trimmed(text.replace(LINE_BREAK, " "))
            # Two spans that touch would read as one.
            before = before or " " * written[-1].endswith("`")
            written.append(before + code_span(code) + after if code else before)
        elif bits:
            following = runs[index + 1] if index + 1 < len(runs) else (0, "", " ")
            touching = "`" if following[0] & CODE else following[2][0]
            written.append(
                _emphasised(
                    text, bits, written[-1][-1], touching if following[1] == link else "]", link
                )
            )
        else:
            written.append(escape_label(text) if link else escape_inline(text))
    if link:
        _close_link(written, link)
    return _lines("".join(written))


def _runs(block: Block, links: Links) -> list[Run]:
    """The block's pieces, with neighbours of one style joined. None is empty."""
    runs: list[Run] = []
    styles, clean = block.styles, block.text.isprintable()
    gathered: list[str] = []
    last_bits, last_target = 0, ""
    for index, text in enumerate(block.pieces):
        bits, link, image = styles.get(index, PLAIN)
        if not clean:
            text = visible(_spaced(text))
        if bits >= CODE:
            if image is not None:
                bits, text = _image(image, links)
            elif bits & FORMULA:
                text = _ACTIVE_IN_TEX.sub(r"\1 ", text).replace("`", "'")
            elif bits & CODE:
                bits = CODE
            else:
                bits, text = bits & _EMPHASIS, raised(block, index, text, link)
        if not text:
            continue
        target = "" if link is None else links.target(link)
        if target and text[0] == "↩" and len(text) < 4:  # From a footnote back to its mark.
            continue
        if target and target != last_target and text.isspace():
            bits, target = 0, ""  # A link starts with its first word.
        elif text == " " and 0 < last_bits <= _EMPHASIS and not (bits or target or last_target):
            bits = last_bits  # Editors mark each word by itself.
        if bits != last_bits or target != last_target:
            if gathered:
                runs.append((last_bits, last_target, "".join(gathered)))
            gathered, last_bits, last_target = [], bits, target
        gathered.append(text)
    if gathered:
        runs.append((last_bits, last_target, "".join(gathered)))
    return runs


def _open_link(written: list[str], text: str) -> None:
    if text[0].isspace():
        written.append(_trimmed(text)[0])
    elif written[-1][-1] == "!":  # Or the link would be an image.
        written[-1] = written[-1][:-1] + "\\!"
    written.append("[")


def _close_link(written: list[str], target: str) -> None:
    after = ""
    while written[-1].isspace():
        after = written.pop() + after
    label = written[-1].rstrip()
    written[-1] = f"{label}]({target}){written[-1][len(label) :]}{after}"


def _emphasised(text: str, bits: int, before: str, after: str, link: str) -> str:
    """Mark text where a parser will read the marks as meant, and otherwise leave them out."""
    escape = escape_label if link else escape_inline
    lead, core, trail = _trimmed(text)
    before, after = lead[-1:] or before, trail[:1] or after
    if core and not (_can_mark(core[0], before) and _can_mark(core[-1], after)):
        # As in **Note:**text, which is common where words have no spaces between them.
        words = _WORDS.search(text)
        lead, core, trail = (
            (text[: words.start()], words[0], text[words.end() :]) if words else (text, "", "")
        )
    if not core or (not lead and before in "*~"):
        return escape(text)
    mark = _MARKS[bits]
    return f"{lead and escape(lead)}{mark}{escape(core)}{mark}{trail and escape(trail)}"


def _can_mark(inside: str, outside: str) -> bool:
    return inside.isalnum() or outside.isspace() or outside in punctuation


def _image(image: Element, links: Links) -> tuple[int, str]:
    alt = " ".join(visible(_spaced(image.attr("alt") or "")).split())
    if len(alt) < 8 and (min(alt, default="") >= "\U0001f300" or image.matches(_EMOJI)):
        return 0, alt
    source = links.source(image)
    return IMAGE, source and f"![{escape_label(alt)}]({source})"


def _trimmed(text: str) -> tuple[str, str, str]:
    rest = text.lstrip()
    core = rest.rstrip()
    return text[: len(text) - len(rest)], core, rest[len(core) :]


def _spaced(text: str) -> str:
    """Some control characters are white space, which must not vanish with the others."""
    return text.replace("\r", " ").replace("\f", " ")


def _seen(text: str, block: Block) -> str:
    return text if block.text.isprintable() else visible(_spaced(text))


def _lines(text: str) -> list[str]:
    if LINE_BREAK not in text:
        return [line] if (line := collapse(text)) else []
    return [line for part in text.split(LINE_BREAK) if (line := collapse(part))]
