"""A response body of any type to a `Page`. Each reader is imported on first need."""

from msgspec import structs

from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents.sniffing import sniff, split_content_type
from adaptive_fetch.extraction.page import Page

__all__ = ["read_body"]


def read_body(
    body: bytes,
    *,
    url: str,
    content_type: str | None,
    format: Format,
    whole_page: bool,
    selector: str | None,
) -> Page:
    """Read a body as what its bytes show it to be. Raises FetchError if it is no document."""
    media_type, charset = split_content_type(content_type)
    family = sniff(body, media_type, charset, url)
    page = None
    if family == "pdf":
        from adaptive_fetch.extraction.documents.pdf import read_pdf

        page = Page(kind="pdf") if selector else read_pdf(body, format)
    elif family != "html":
        from adaptive_fetch.extraction.documents.textual import read_textual

        label = "application/xml" if family == "xml" else media_type
        page = read_textual(body, url, label, charset, format)
    if page is None:
        from adaptive_fetch.extraction.html import read_html

        if media_type.endswith("xml"):
            from adaptive_fetch.extraction.documents.xml import xhtml_as_html

            body = xhtml_as_html(body)
        return read_html(
            body, url=url, charset=charset, format=format, whole_page=whole_page, selector=selector
        )
    return structs.replace(page, content="", selector_matched=False) if selector else page
