"""From what a tab shows to a candidate, by the same extraction and judge as for HTTP."""

from typing import Literal

from msgspec import structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.vocabulary import Source
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.safety.redaction import secret_pairs
from adaptive_fetch.safety.urls import parse_url
from adaptive_fetch.transport import BrowserResponse


async def grade(
    climb: Climb, response: BrowserResponse, session: Literal["isolated", "user"]
) -> Candidate:
    # Checked here as well, so that no transport can pass on a page that the guard refuses.
    url = parse_url(response.url)
    climb.guard.check(url.host, url.port)
    climb.http.secrets += [p for p in secret_pairs(url.href) if p not in climb.http.secrets]
    body = response.html.encode(errors="replace") if response.file is None else response.file
    if len(body) > (limit := climb.http.limit(body)):
        raise FetchError("too_large", f"it is over {limit:,} bytes")
    rendered = response.file is None
    headers = {"content-type": "text/html"} if rendered else {}
    headers |= {name.lower(): value for name, value in response.headers}
    reply = Reply(
        asked=climb.url,
        url=url,
        status=response.status,
        headers=headers,
        body=body,
        rendered=rendered,
    )
    if reply.status == 429 and reply.retry_after:
        climb.shared.pacer.hold(url.site, reply.retry_after)
    source: Source = "browser_user" if session == "user" else "browser_isolated"
    graded = await climb.grade(source, reply)
    page, judgement = graded.page, graded.judgement
    if response.uncovered is not None and judgement.verdict in ("paywall", "auth_required"):
        teaser = structs.replace(reply, body=response.uncovered.encode(errors="replace"))
        page = (await climb.grade(source, teaser)).page
    if response.missing:
        page = page.warned(*response.missing, partial=True)
        if judgement.ok:
            judgement = structs.replace(judgement, reason="partial", detail="", complete=True)
    return structs.replace(graded, session=session, page=page, judgement=judgement)
