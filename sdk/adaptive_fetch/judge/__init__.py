"""One judge grades every candidate."""

from collections.abc import Mapping

from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge.judgement import Judgement

__all__ = ["Judgement", "judge"]

_STATUSES = {401: "login", 402: "paywall", 403: "forbidden", 404: "not_found", 410: "not_found"}
_STATUSES |= {429: "rate_limited", 451: "legal"}


def judge(
    page: Page,
    *,
    url: str,
    requested_url: str,
    status: int,
    headers: Mapping[str, str],
    rendered: bool = False,
) -> Judgement:
    if headers.get("cf-mitigated") == "challenge":
        return Judgement("challenge", waf="cloudflare_managed_challenge")
    if status >= 400:
        return Judgement(_STATUSES.get(status, "server_error" if status >= 500 else "http_error"))
    if page.selector_matched is False:
        return Judgement("selector_no_match")
    if not page.content:
        return Judgement("script_shell" if page.kind == "html" else "empty")
    if len(page.content) < 300:
        return Judgement("thin", score=0.4, complete=True)
    return Judgement("ok", score=page.confidence)
