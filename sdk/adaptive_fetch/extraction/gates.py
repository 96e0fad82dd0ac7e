"""Signs in the markup that a page is behind a paywall."""

from turbohtml import Document, Element

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.extraction.metadata.json_ld import items

# Each name costs a pass over the page, so a long one is searched only for the usual name, and only
# in boxes, which a document finds by their tag without such a pass.
_USUAL = "[class*=aywall]"
_BOXES = ("div", "section", "aside")
_ALL = (
    f"{_USUAL}, [id*=aywall], [class*=egwall], .subscriber-only, .members-only, .premium-content,"
    " .paid-content, aside.gh-post-upgrade-cta, div:is(.content-gate, .pmpro_content_message,"
    " .mepr-unauthorized-message, .wc-memberships-restriction-message, .rcp_restricted)"
)
_NEGATED = ("no-paywall", "non-paywall", "nopaywall", "not-paywall", "paywall-free")


def declared_paid(document: Document, metadata: Metadata) -> bool:
    if document.select_one("meta[property$=content_tier][content=locked i]"):
        return True
    for item in items(metadata.json_ld):
        for part in (item, *items(item.get("hasPart"))):
            if str(part.get("isAccessibleForFree")).lower().endswith("false"):
                return True
    return False


def gate_elements(document: Document, *, thorough: bool) -> list[Element]:
    selectors = [_ALL] if thorough else [tag + _USUAL for tag in _BOXES]
    return [
        element
        for selector in selectors
        for element in document.select(selector)[:12]
        if element.tag not in ("html", "body", "script", "style", "link", "a")
        and not any(name in (element.attr("class") or "") for name in _NEGATED)
    ]
