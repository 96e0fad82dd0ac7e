"""A Result as a Document that any vector store accepts."""

import json
import uuid

from langchain_core.documents import Document

from adaptive_fetch import Metadata, Result, redact
from adaptive_fetch.agent import page_key

# As JSON with every non-ASCII character escaped, which is the largest form that a store keeps.
MAX_METADATA_BYTES = 3800
_NO_METADATA = Metadata()


def document_id(url: str, selector: str | None) -> str:
    """A UUID, as some stores demand. Made from the exact URL, since a secret can name the page."""
    key = page_key(url)
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"{key} {selector}" if selector else key))


def to_document(result: Result, selector: str | None) -> Document:
    page = result.metadata or _NO_METADATA
    page_id = document_id(result.url, selector)
    metadata = {
        "source": redact(result.url.strip(), is_url=True),
        "title": redact(result.title or "")[:300],
        "description": redact(page.description)[:1000],
        "language": (page.language or "")[:35],
        "final_url": redact(result.final_url, is_url=True),
        "verdict": result.verdict,
        "step": result.source,
        "fetched_at": result.attempts[-1].at,
        "page_id": page_id,  # A splitter keeps the metadata, but not the id.
    }
    return Document(result.content, id=page_id, metadata=_fitted(metadata))


def _fitted(metadata: dict[str, str]) -> dict[str, str]:
    while len(json.dumps(metadata)) > MAX_METADATA_BYTES:
        # Citations need `source`, so it counts for less when the longest value is chosen.
        key = max(
            metadata, key=lambda k: len(json.dumps(metadata[k])) / (8 if k == "source" else 1)
        )
        metadata[key] = metadata[key][: len(metadata[key]) * 3 // 4] + "…"
    return metadata
