"""Documents to Markdown or text. Everything here is a pure function of its input."""

from typing import get_args

from msgspec import Struct

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.contract.vocabulary import Format

__all__ = ["Extraction", "extract"]


class Extraction(Struct, frozen=True, kw_only=True):
    """A page's main content, and what the page says about itself."""

    content: str
    title: str | None
    metadata: Metadata


def extract(
    html: bytes | str,
    url: str | None = None,
    format: Format = "markdown",
    *,
    whole_page: bool = False,
    selector: str | None = None,
) -> Extraction:
    """Read the main content of an HTML page, with no I/O.

    Bytes are decoded as a browser would, and relative links are resolved against `url`.
    `whole_page` gives all visible text instead; `selector` gives the elements that match it.
    """
    from adaptive_fetch.extraction.html import check_selector, parse, read_document

    if not isinstance(html, bytes | bytearray | memoryview | str):
        raise TypeError(f"html must be bytes or str, not {type(html).__name__}")
    if not isinstance(url, str | None):
        raise TypeError(f"url must be a str or None, not {type(url).__name__}")
    if format not in get_args(Format):
        allowed = " or ".join(map(repr, get_args(Format)))
        raise ValueError(f"format must be {allowed}, not {format!r}")
    if not isinstance(whole_page, bool):
        raise ValueError(f"whole_page must be True or False, not {whole_page!r}")
    if selector is not None:
        if whole_page:
            raise ValueError("whole_page and selector contradict each other: give one of them")
        check_selector(selector)
    page = read_document(parse(html), url, format, whole_page=whole_page, selector=selector)
    return Extraction(content=page.content, title=page.title, metadata=page.metadata)
