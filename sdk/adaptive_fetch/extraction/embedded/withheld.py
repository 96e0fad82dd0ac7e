"""Signs that a page keeps its content from this visitor. Any one of them is enough."""

import re

import turbohtml
from turbohtml import Document

from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.extraction.gates import declared_paid, gate_elements
from adaptive_fetch.extraction.notices import find_notices, fold

_WALLS = {"paywall", "offer", "login", "challenge", "forbidden", "not_found", "consent"}
_HEADLINES = {f"{topic}.title" for topic in _WALLS}
_PAYWALL_SCRIPTS = ",".join(
    f"script[src*={name} i]" for name in ("paywall", "tinypass", "poool", "zephr", "pelcro")
)
_LOGIN_FIELD = "input[type=password i]:not(header *, nav *, [hidden] *, [id*=hidden] *)"
_FLAGS = re.compile(
    r"""(?:paywall(?:ed)?|premium|locked|gated|paid|restricted|truncated|metered|protected
        | (?:subscribers?|members?)_?only | requires?_?(?:login|auth\w{0,10}|subscription)
        | (?:login|auth|subscription)_?required | paywall_?(?:enabled|active)
       )(?:_?(?:content|article))?\\?"?\s?:\s?(?:true|!0)
    | (?:accessibleforfree|is_?free|has_?access|can_?(?:read|view|access)|entitled)
      \\?"?\s?:\s?(?:\\?"?false|!1)
    | (?:access|audience|visibility|tier|paywall|restriction)\w{0,8}\\?"?\s?:\s?\\?"
      (?:only_)?(?:paid|premium|subscri|member|locked|hard|metered|private|registered)
    | "paywall\\?"\s?:\s?\{
    """,
    re.VERBOSE,
)


def data_is_gated(source: str) -> bool:
    return _FLAGS.search(source.lower()) is not None


def shows_a_wall(document: Document, metadata: Metadata) -> bool:
    if declared_paid(document, metadata) or gate_elements(document, thorough=True):
        return True
    if document.select_one(_PAYWALL_SCRIPTS) or document.select_one(_LOGIN_FIELD):
        return True
    headings = "\n".join(each.text[:200] for each in document.select("title, h1")[:4])
    lines = fold(headings).split("\n")
    for notice in find_notices("\n".join(lines)):
        if notice.topic in _HEADLINES and 3 * len(notice.words) > len(lines[notice.line]):
            return True
    body = document.select_one("body")
    # A copy, since the tree has yet to be inspected.
    shown = turbohtml.parse_fragment(body.inner_html if body else "")
    shown.remove("noscript, nav, footer, [id*=cookie i], [class*=cookie i]")
    text = "\n".join(shown.remove("script, style, template").stripped_strings)[:6000]
    return any(notice.topic in _WALLS for notice in find_notices(fold(text)))
