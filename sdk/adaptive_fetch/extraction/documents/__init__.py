"""A response body of any type to a `Page`."""

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.text import printable
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.html import decode, read_html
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
    media_type, _, parameters = (content_type or "").lower().partition(";")
    charset = parameters.partition("charset=")[2].partition(";")[0].strip(" \"'") or None
    if media_type.startswith(("image/", "audio/", "video/")) or body.startswith(b"%PDF-"):
        raise FetchError("unsupported_type")
    if "html" in media_type or body[:1024].lstrip().startswith(b"<"):
        return read_html(
            body, url=url, charset=charset, format=format, whole_page=whole_page, selector=selector
        )
    content = printable(decode(body, charset))
    return Page(content=content, kind="text", selector_matched=False if selector else None)
