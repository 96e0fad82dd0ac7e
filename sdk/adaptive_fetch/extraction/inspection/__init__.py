"""Gather the facts that the judge and the ladder need from a parsed page."""

from turbohtml import Document

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.extraction.facts import Facts


def read_facts(document: Document, url: str | None, metadata: Metadata, *, content: str) -> Facts:
    refresh = document.meta_refresh(url or "")
    return Facts(refresh_url=refresh[1] if refresh and refresh[1] != url else None)
