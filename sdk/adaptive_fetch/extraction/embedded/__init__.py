"""Content that is in the HTML but not in its body.

It counts only on an otherwise empty page, and never where anything suggests a wall: what a site
withholds from a visitor is not read out of its data.
"""

from typing import TYPE_CHECKING

from turbohtml import Document

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.extraction.embedded.streamed import restore_streamed
from adaptive_fetch.extraction.notices.measure import content_weight, lines_of, plain, weight

if TYPE_CHECKING:
    from adaptive_fetch.extraction.embedded.choice import Embedded

__all__ = ["embedded_html", "restore_streamed"]

_MOST_CONTENT = 1500
_MOST_PROSE = 200


def embedded_html(
    document: Document, metadata: Metadata, *, url: str | None, title: str | None, content: str
) -> "Embedded | None":
    """HTML to read in place of `content`, where the page carries more than its body shows."""
    if len(content) > 4 * _MOST_CONTENT or content_weight(content) > _MOST_CONTENT:
        return None
    sentences = [line for line in lines_of(plain(content, links=False)) if weight(line) > 45]
    if sum(map(weight, sentences)) > _MOST_PROSE:
        return None
    from adaptive_fetch.extraction.embedded.choice import choose  # Few pages get this far.
    from adaptive_fetch.extraction.embedded.records import Wanted, own_address

    wanted = Wanted(title or "", own_address(url or "", metadata.canonical_url or ""))
    return choose(document, metadata, wanted, sentences, content_weight(content))
