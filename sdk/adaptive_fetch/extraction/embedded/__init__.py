"""Content that is in the HTML but not in its body."""

from turbohtml import Document

from adaptive_fetch.contract.result import Metadata


def restore_streamed(document: Document) -> None:
    """Move streamed segments to where the page's scripts would put them."""


def embedded_html(
    document: Document, metadata: Metadata, *, title: str | None, content: str
) -> str | None:
    """HTML to read in place of `content`, where the page carries more than its body shows."""
    return None
