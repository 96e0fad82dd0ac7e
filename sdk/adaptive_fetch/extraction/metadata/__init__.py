"""What a page says about itself."""

from turbohtml import Document

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.contract.text import one_line


def read_metadata(document: Document, url: str | None) -> tuple[str | None, Metadata]:
    """The page's title and metadata."""
    title = document.select_one("title")
    return (one_line(title.text) if title else "") or None, Metadata()
