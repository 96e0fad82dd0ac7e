"""The parts of a post as Markdown or text.

Whatever its source format, a part goes through HTML and the extractor's converter. So each comes
out well-formed on its own, without hidden text, and with its links resolved.
"""

import re
from collections.abc import Sequence
from html import escape as quoted

from msgspec.structs import replace

from adaptive_fetch.contract.text import MOST_EXPANSION, one_line, printable
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.endpoints.document import (
    Code,
    Heading,
    Html,
    Items,
    Markdown,
    Part,
    Quote,
    Reference,
    Rst,
)
from adaptive_fetch.extraction.documents.text import fenced, lines_as_html
from adaptive_fetch.extraction.html import convert
from adaptive_fetch.extraction.page import Page

_PREVIEW_LENGTH = 4000
_USUAL_GROWTH = 10  # From markup to HTML, without definitions that are filled in many times.
_ESCAPED_BOX = re.compile(r"(?<=[-.] )\\(?=\[[ xX]\] )")


class Writer:
    def __init__(self, url: str, format: Format) -> None:
        self.url = url
        self.format = format
        self._expanded = 0

    def body(self, parts: Sequence[Part]) -> str:
        if isinstance(parts, str):
            parts = [parts]
        return "\n\n".join(filter(None, map(self._part, parts)))

    def line(self, text: str) -> str:
        return self._part(one_line(text))

    def heading(self, text: str, level: int) -> str:
        text = one_line(text)
        if self.format == "text" or not text:
            return text
        return self._converted(f"<h{level}>{quoted(text)}</h{level}>")

    def preview(self, part: Part) -> str:
        """The start of a part that is prose, at a cost that does not grow with it."""
        if isinstance(part, Html | Markdown):
            first = isinstance(part, Html) and re.search(r"<p(?: id=[^\s<>]+)?>", part.text)
            start = first.start() if first else 0  # Past an encyclopedia's notes and boxes.
            return self._part(replace(part, text=part.text[start : start + _PREVIEW_LENGTH]))
        return part[:_PREVIEW_LENGTH] if isinstance(part, str) else ""

    def _part(self, part: Part) -> str:
        match part:
            case str():
                return self._converted(lines_as_html(part))
            case Html():
                return self._converted(part.text, part.base, part.skip)
            case Markdown() | Rst() if self._expanded > MOST_EXPANSION:
                return self._part(part.text)  # Each part's own bound would add up over a thread.
            case Markdown():
                return self._markdown(part)
            case Rst():
                from adaptive_fetch.endpoints.rendering.rst import to_markdown

                markdown = self._counted(part.text, to_markdown(part.text))
                return self._markdown(Markdown(markdown, part.base))
            case Code():
                return self._code(part)
            case Heading():
                return self.heading(part.text, 2)
            case Reference():
                return self._converted(f"<p>{self._anchor(part)}</p>") if part.url else ""
            case Items():
                return self._list(part)
            case Quote():
                return "\n".join(f"> {line}".rstrip() for line in self.body(part.body).splitlines())
            case Page():
                return part.content
        raise TypeError(f"a body cannot hold a {type(part).__name__}")

    def _converted(self, html: str, base: str = "", skip: str = "") -> str:
        if not html.strip():
            return ""
        return convert(printable(html), url=base or self.url, format=self.format, skip=skip).strip(
            "\n"
        )

    def _markdown(self, part: Markdown) -> str:
        from adaptive_fetch.extraction.documents.commonmark import to_html

        html = self._counted(part.text, to_html(part.text, breaks=part.breaks))
        text = self._converted(part.relink(html) if part.relink else html, part.base)
        # A task list's boxes are plain text on the way, and come out escaped.
        return text if "\\[" in part.text else _ESCAPED_BOX.sub("", text)

    def _counted(self, source: str, expanded: str) -> str:
        self._expanded += max(0, len(expanded) - _USUAL_GROWTH * len(source))
        return expanded

    def _code(self, code: Code) -> str:
        text = printable(code.text).strip("\n")
        if self.format == "text" or not text:
            return text
        return fenced(text, re.sub(r"[^\w+#.-]", "", code.language).lower())

    def _list(self, items: Items) -> str:
        lines = (
            " ".join(filter(None, [self._anchor(link) if link else "", quoted(one_line(remark))]))
            for link, remark in items.items
        )
        html = "".join(f"<li>{line}</li>" for line in lines)
        return self._converted(html and f"<ul>{html}</ul>")

    def _anchor(self, link: Reference) -> str:
        url, text = quoted(link.url), quoted(one_line(link.text))
        if self.format == "text":  # The address is the point, and text has no links.
            return f"{text} ({url})" if text and url else text or url
        if link.image:
            return f'<img src="{url}" alt="{text or "Image"}">'
        return f'<a href="{url}">{text or url}</a>'
