"""HTML to Markdown or text.

`reading` runs the stages: parsing, the walk that makes blocks, the model that gives each block a
chance, the choice of blocks, and writing.
"""

from msgspec.structs import replace

from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.html.parsing import check_selector, decode, parse
from adaptive_fetch.extraction.html.reading import convert, read_document
from adaptive_fetch.extraction.html.writing.escaping import escape
from adaptive_fetch.extraction.inspection import read_facts
from adaptive_fetch.extraction.page import Page

__all__ = ["check_selector", "convert", "decode", "escape", "parse", "read_document", "read_html"]


def read_html(
    html: bytes | str,
    *,
    url: str | None = None,
    charset: str | None = None,
    format: Format = "markdown",
    whole_page: bool = False,
    selector: str | None = None,
) -> Page:
    """Read a page for the ladder. `charset` is the HTTP header's label. Any bytes give a Page."""
    document = parse(html, charset)
    page = read_document(document, url, format, whole_page=whole_page, selector=selector)
    return replace(page, facts=read_facts(document, url, page))
