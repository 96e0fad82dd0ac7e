"""A document served as Markdown: as it is in Markdown, and without its markup as text."""

import re

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.contract.text import one_line
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.html import convert
from adaptive_fetch.extraction.html.writing.escaping import visible
from adaptive_fetch.extraction.page import Page

_FRONT_MATTER = re.compile(r"---\n(\w+:.*?)\n---\n", re.S)
_FIELD = re.compile(r"^(title|description|author|date): +([^\n>|][^\n]*)", re.M)
_CODE_OR_TITLE = re.compile(r"^(```|~~~).*?^\1|^# +([^\n]+)|^([^\n]+)\n===+$", re.M | re.S)
_HEAD = 8192


def read_markdown(text: str, format: Format) -> Page:
    text = visible(text)  # A site may serve its pages as Markdown, and hide no more in that.
    front = _FRONT_MATTER.match(text, 0, _HEAD)
    found = _FIELD.findall(front[1]) if front else []
    fields = {name: one_line(value).strip("\"'") or None for name, value in found}
    body = text[front.end() :] if front else text
    return Page(
        content=text if format == "markdown" else _plain(body),
        title=fields.get("title") or _first_heading(body[:_HEAD]),
        metadata=Metadata(
            description=fields.get("description") or "",
            author=fields.get("author"),
            published=fields.get("date"),
        ),
        kind="markdown",
    )


def _first_heading(text: str) -> str | None:
    headings = (found[2] or found[3] for found in _CODE_OR_TITLE.finditer(text) if not found[1])
    heading = next(headings, "").rstrip("# ")
    return one_line(_plain(heading) if re.search(r"[\\`*_\[<&]", heading) else heading) or None


def _plain(markdown: str) -> str:
    from adaptive_fetch.extraction.documents.commonmark import to_html  # Slow to import.

    return convert(to_html(markdown), format="text")
