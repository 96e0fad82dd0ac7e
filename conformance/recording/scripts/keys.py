"""The keys beyond the mirrors' 16. No other case names one, so a mirror can add them one by one."""

from typing import Any

from .. import pages as p
from ..script import AUTO, ORIGIN, URL, Page, Script, has, redirect
from .browser import INTERACTIVE, USER
from .verdicts import RATE_LIMITED, WALLS

_DATED = (
    '<meta name="author" content="The mill trust">'
    '<meta property="og:site_name" content="Creek News">'
    '<meta property="article:published_time" content="2026-03-14T09:30:00Z">'
)


def reason(code: str, what: str, page: Page | None = None, **more: Any) -> Script:
    id = f"extra-reason-{code.replace('_', '-')}"
    return Script(id, f"{what} has the reason `{code}`.", page or {}, {"reason": code}, **more)


# fmt: off
SCRIPTS = [
    Script("v2-identity", "`identity` is the option as given.", p.NOTE, {"identity": "minimal"},
           options={"identity": "minimal"}),
    Script("v2-identity-default", "`identity` is `auto` by default.", p.NOTE, {"identity": "auto"}),
    Script("v2-session-fresh", "`session` is `fresh` where HTTP won.", p.NOTE,
           {"session": "fresh"}),
    Script("v2-session-isolated", "`session` is `isolated` where that Chrome won.", p.SHELL,
           {"session": "isolated"}, options=AUTO, isolated=p.APP),
    Script("v2-session-user", "`session` is `user` where the user's Chrome won.", p.LOGIN,
           {"session": "user"}, options=USER, user={URL: p.SHORT}),
    Script("v2-content-score", "`contentScore` of an article is above 0 and at most 1.", p.SHORT,
           {"contentScore": {"type": ["number"], "min": 0.01, "max": 1}}),
    Script("v2-content-score-on-failure", "A failure has a score between 0 and 1 too.", p.NOT_FOUND,
           {"contentScore": {"type": ["number"], "min": 0, "max": 1}}),
    Script("v2-waf-none", "`wafDetected` is null on an ordinary page.", p.NOTE,
           {"wafDetected": None}),
    *(Script(f"v2-waf-{product.replace('_', '-')}", f"`wafDetected` names {product}.", page,
             {"wafDetected": product, "attempts": has(product)})
      for product, page in WALLS.items()),
    Script("v2-human-action-none", "`humanAction` is false where nobody acted.", p.LOGIN,
           {"humanAction": False}),
    Script("v2-human-action", "`humanAction` is true once a person has acted.", p.LOGIN,
           {"humanAction": True}, options=INTERACTIVE, user={}, after_person={URL: p.SHORT}),
    Script("v2-human-action-needed", "`humanActionNeeded` is true at a bot check.", p.CHALLENGE,
           {"humanActionNeeded": True}),
    Script("v2-human-action-not-needed", "`humanActionNeeded` is false at a server's failure.",
           Page("Internal Server Error", 501), {"humanActionNeeded": False}),

    Script("extra-url", "`url` is the URL as requested.",
           {f"{ORIGIN}/s/41": redirect(URL), URL: p.NOTE}, {"url": f"{ORIGIN}/s/41"},
           url=f"{ORIGIN}/s/41"),
    Script("extra-status", "`status` and `contentType` are the answer's.", p.NOTE,
           {"status": 200, "contentType": has("text/html"), "retryAfter": None}),
    Script("extra-retry-after", "`retryAfter` is in seconds.", RATE_LIMITED,
           {"retryAfter": {"type": ["number"], "min": 3500, "max": 3600}}),
    Script("extra-metadata", "`metadata` has the author, date, language and site.",
           p.article(head=_DATED).replace("<html>", '<html lang="en">'),
           {"metadata.author": "The mill trust", "metadata.published": has("2026-03-14"),
            "metadata.language": "en", "metadata.siteName": "Creek News",
            "metadata.description": ""}),
    reason("not_found", "A 404", p.NOT_FOUND),
    reason("rate_limited", "A 429", RATE_LIMITED),
    reason("timeout", "A silent server", Page(fault="stall"), options={"timeoutMs": 300}),
    reason("dns", "An unknown name", needs=["names"]),
    reason("tls", "A failed handshake", Page(fault="no tls"), needs=["names"]),
    reason("too_large", "A body over the limit", Page(p.NOTE), options={"maxBytes": 50}),
    reason("private_network", "A private address", url="http://10.0.0.7/", needs=["guard"]),
    reason("invalid_url", "A phrase", url="how do tide mills work"),
]
# fmt: on
