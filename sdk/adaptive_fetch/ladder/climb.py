"""One URL's way up the ladder: what the steps work with, and what they have found."""

import re
from collections.abc import Mapping
from functools import partial

from msgspec import structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.text import one_line
from adaptive_fetch.contract.vocabulary import Source
from adaptive_fetch.extraction.documents.sniffing import may_be_pdf
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.choice import Choice
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.ladder.http.session import HttpSession
from adaptive_fetch.ladder.reading import Wanted, read_reply
from adaptive_fetch.ladder.scheduling.clock import Clock
from adaptive_fetch.ladder.shared import Shared
from adaptive_fetch.ladder.trace import Trace
from adaptive_fetch.options import Options
from adaptive_fetch.safety.allowlist import parse_allowlist
from adaptive_fetch.safety.guard import Guard
from adaptive_fetch.safety.urls import Url, parse_url

# Bodies above these take long enough to be worth a thread.
LONG_TEXT_BYTES = 100_000
_LONG_PAGE_BYTES, _LONG_PAGE_TAGS = 2_500_000, 30_000


class Climb:
    def __init__(
        self, url: Url, options: Options, shared: Shared, clock: Clock, *, scheme_guessed: bool
    ) -> None:
        self.url = url
        self.scheme_guessed = scheme_guessed
        self.options = options
        self.shared = shared
        self.clock = clock
        allowed = parse_allowlist(tuple(options.allow_hosts))
        self.guard = Guard(allowed, options.allow_private_network, shared.names, options.resolver)
        self.http = HttpSession(url, options, shared, self.guard, clock)
        self.trace = Trace(options.on_attempt)
        self.choice = Choice()
        self.wanted = Wanted(options.format, options.whole_page, options.selector)
        self.reply: Reply | None = None  # The requested URL's latest answer over HTTP.

    async def grade(
        self, source: Source, reply: Reply, *, step: str | None = None, url: str | None = None
    ) -> Candidate:
        """Extract and judge a body of any type. `url` is the page's own, if the reply is a copy."""
        final_url = url or reply.url.href
        work = partial(read_reply, reply, final_url, url or reply.asked.href, self.wanted)
        media_type = _media_type(reply.headers)
        page, judgement = await self.shared.compute(
            work,
            long=_is_long_work(reply.body, media_type),
            pdf=may_be_pdf(reply.body),
            processes=self.options.processes,
        )
        return Candidate(
            source=source,
            step=step,
            url=reply.asked.href,
            final_url=final_url,
            page=page,
            judgement=judgement,
            status=reply.status,
            content_type=media_type,
            bytes=len(reply.body),
            retry_after=reply.retry_after if reply.status >= 400 else None,
        )

    async def visit(self, url: Url, step: str | None = None) -> Candidate:
        """Load a page as a browser without scripts would. A failure is a candidate too."""
        hops: list[Url] = []
        target = url
        try:
            while True:
                reply = await self.http.get(target, hops=hops)
                reply = structs.replace(reply, asked=url)
                candidate = await self.grade("fetch", reply, step=step)
                if (following := _redirect_in_page(candidate, reply)) is None:
                    break
                self.http.note_hop(target := following, hops)
        except FetchError as error:
            failure = Candidate.failed("fetch", url.href, error, step)
            return structs.replace(failure, final_url=hops[-1].href if hops else url.href)
        if step is None:
            self.reply = reply
        return candidate


def _is_long_work(body: bytes, media_type: str | None) -> bool:
    if media_type != "text/html":
        return len(body) > LONG_TEXT_BYTES
    # Most of a large page's bytes are scripts, which cost little. A sample shows its tags.
    return len(body) > _LONG_PAGE_BYTES or body[::31].count(b"<") * 31 > _LONG_PAGE_TAGS


def _media_type(headers: Mapping[str, str]) -> str | None:
    return one_line(headers.get("content-type", "").partition(";")[0]).lower()[:100] or None


def _redirect_in_page(candidate: Candidate, reply: Reply) -> Url | None:
    """Where a meta refresh, a Refresh header, a lone script redirect or a PDF's viewer leads."""
    if reply.status >= 400 or candidate.reason == "challenge":
        return None
    facts = candidate.page.facts
    link = facts and (facts.refresh_url or facts.script_redirect_url)
    if facts and not link and (candidate.ok or candidate.reason in ("empty", "script_shell")):
        link = facts.pdf_url
    if not link and (header := _REFRESH.match(reply.headers.get("refresh", ""))):
        # A long delay, or one on a whole page, is a reload or a session's end.
        patience = 10 if candidate.reason in ("empty", "thin") else 1
        link = header[2] if int(header[1]) <= patience else None
    if not link:
        return None
    try:
        target = parse_url(link, reply.url.href)
    except FetchError:
        if candidate.ok:  # Such as a hand-over to an app; the page itself is readable.
            return None
        raise
    return None if target.address == reply.url.address else target


_REFRESH = re.compile(r"""\s*(\d{1,2})\s*[;,]\s*url\s*=\s*['"]?([^'"]+)""", re.I)
