"""HTML to Markdown or text."""

import turbohtml
from turbohtml import Node

from adaptive_fetch.contract.text import one_line, printable
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.facts import Facts
from adaptive_fetch.extraction.html.parsing import check_selector, decode, parse
from adaptive_fetch.extraction.page import Page

__all__ = ["check_selector", "convert", "decode", "escape", "read_html"]


def read_html(
    html: bytes | str,
    *,
    url: str | None = None,
    charset: str | None = None,
    format: Format = "markdown",
    whole_page: bool = False,
    selector: str | None = None,
) -> Page:
    document = parse(html, charset)
    title = document.select_one("title")
    document.remove("head, script, style, noscript, template, svg, [hidden]")
    if selector is None and not whole_page:
        document.remove("nav, aside, footer, body > header")
    roots: list[Node] = [*document.select(selector)] if selector else [document]
    return Page(
        content="\n\n".join(_render(root, url, format) for root in roots),
        title=(one_line(title.text) or None) if title else None,
        selector_matched=bool(roots) if selector else None,
        facts=Facts(),
    )


def convert(fragment: str, *, url: str | None = None, format: Format = "markdown") -> str:
    return _render(turbohtml.parse_fragment(fragment), url, format)


def escape(text: str) -> str:
    return "\n".join(
        turbohtml.Element("p", None, [turbohtml.Text(line)]).to_markdown()
        for line in printable(text).split("\n")
    )


def _render(root: Node, url: str | None, format: Format) -> str:
    if url:
        root.resolve_links(url)
    return printable(root.to_markdown() if format == "markdown" else root.to_text())
