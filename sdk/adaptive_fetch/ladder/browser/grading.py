"""From what a tab shows to a candidate, by the same extraction and judge as for HTTP."""

from functools import partial
from typing import Literal

from msgspec import structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.text import one_line
from adaptive_fetch.extraction.html import read_html
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge import Judgement, judge
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import LONG_WORK_BYTES, Climb
from adaptive_fetch.ladder.reading import Wanted, read_reply
from adaptive_fetch.ladder.reply import Reply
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
    is_file = response.file is not None
    body = response.html.encode(errors="replace") if response.file is None else response.file
    if len(body) > (limit := climb.http.limit(body)):
        raise FetchError("too_large", f"it is over {limit:,} bytes")
    headers = {name.lower(): value for name, value in response.headers}
    reply = Reply(asked=climb.url, url=url, status=response.status, headers=headers, body=body)
    if reply.status == 429 and reply.retry_after:
        climb.shared.pacer.hold(url.site, reply.retry_after)
    read = read_reply if is_file else _read_rendered
    page, judgement = await climb.shared.compute(
        partial(read, reply, url.href, climb.url.href, climb.wanted),
        long=is_file or len(body) > LONG_WORK_BYTES,
        processes=climb.options.processes,
    )
    if response.missing:
        page = structs.replace(page, partial=True, warnings=(*page.warnings, *response.missing))
        if judgement.ok:
            judgement = structs.replace(judgement, reason="partial", detail="", complete=True)
    media_type = one_line(headers.get("content-type", "").partition(";")[0]).lower()[:100]
    return Candidate(
        source="browser_user" if session == "user" else "browser_isolated",
        session=session,
        url=climb.url.href,
        final_url=url.href,
        page=page,
        judgement=judgement,
        status=reply.status,
        content_type=media_type or (None if is_file else "text/html"),
        bytes=len(body),
        retry_after=reply.retry_after if reply.status >= 400 else None,
    )


def _read_rendered(
    reply: Reply, url: str, requested: str, wanted: Wanted
) -> tuple[Page, Judgement]:
    page = read_html(
        reply.body.decode(),  # Chrome has decoded it, so a <meta charset> no longer applies.
        url=url,
        format=wanted.format,
        whole_page=wanted.whole_page,
        selector=wanted.selector,
    )
    return page, judge(
        page,
        url=url,
        requested_url=requested,
        status=reply.status,
        headers=reply.headers,
        rendered=True,
    )
