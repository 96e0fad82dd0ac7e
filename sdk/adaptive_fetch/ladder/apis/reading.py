"""From an endpoint's document to candidates, such that an endpoint never makes a result worse."""

import re
from functools import partial

import anyio
from msgspec import Struct, structs

from adaptive_fetch.endpoints import Document, Endpoint, Unavailable
from adaptive_fetch.endpoints.exchange import Answer, Withheld
from adaptive_fetch.endpoints.rendering import render
from adaptive_fetch.extraction.documents.text import letters
from adaptive_fetch.judge import Judgement, judge
from adaptive_fetch.ladder.apis.client import ApiClient, in_line
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import LONG_TEXT_BYTES, Climb

_LONG_WORK_REPLIES = 100
_MOST_SITES = 10_000
_MOST_MISSES = 3


class _Site(Struct):
    runs_it: bool | None = None  # None until an answer has shown it.
    misses: int = 0


class _Sites(dict[tuple[str, str], _Site]):
    """What is known of whether an origin runs an endpoint's software."""


async def read_from(endpoint: Endpoint, climb: Climb) -> list[Candidate]:
    client = ApiClient(climb, endpoint)
    try:
        document = await (client.read() if endpoint.hosts else _probe(endpoint, client, climb))
    except Unavailable as error:
        await client.note(error)
        return []
    except Withheld as wish:
        # As the URL's own answer, it leaves only the steps that can help with a login.
        judgement = Judgement("login", str(wish))
        climb.choice.own = Candidate(source="public_endpoint", url=client.url, judgement=judgement)
        return [climb.choice.own]
    if document is None:
        return []
    await client.note_latest()
    candidate = await _candidate(document, client, climb)
    if not (document.missing and candidate.judgement.complete):
        return [candidate]
    return await _against_the_page(candidate, document, climb)


async def _probe(endpoint: Endpoint, client: ApiClient, climb: Climb) -> Document | None:
    """Read from a host that may be an ordinary site. One fetch finds that out for all."""
    sites, key = climb.shared.keep(_Sites), (endpoint.name, climb.url.origin)
    if len(sites) >= _MOST_SITES:
        del sites[next(iter(sites))]
    site = sites.setdefault(key, _Site())
    if site.runs_it is None:
        async with in_line(climb, ("probe", *key), 1):
            if site.runs_it is None:
                return await _first_probe(client, site)
    return await client.read() if site.runs_it else None


async def _first_probe(client: ApiClient, site: _Site) -> Document | None:
    try:
        document = await client.read()
    except Unavailable as error:
        answer = error.answer or client.latest
        if answer and answer.status != 429 and answer.status < 500:  # An outage proves nothing.
            site.misses += 1
            # An error in JSON may be the API's own word on this one URL.
            excused = answer.status >= 400 and re.match(rb'\s*\{\s*"(error|message)', answer.body)
            if not excused or site.misses >= _MOST_MISSES:
                site.runs_it = False
        raise
    if document is not None:
        site.runs_it = True
    return document


async def _candidate(document: Document, client: ApiClient, climb: Climb) -> Candidate:
    href = climb.url.href
    url, answer = client.first or (href, Answer(url=href, body=b""))
    size = max(len(answer.body), len(client.latest.body) if client.latest else 0)
    page = await climb.shared.compute(
        partial(render, document, href, climb.options.format),
        long=size > LONG_TEXT_BYTES or len(document.replies) > _LONG_WORK_REPLIES,
        processes=climb.options.processes,
    )
    has_the_text = not page.partial
    page = structs.replace(page, partial=page.partial or bool(document.missing))
    judgement = judge(page, url=href, requested_url=href, status=200, headers={})
    return Candidate(
        source="public_endpoint",
        url=url,
        page=page,
        judgement=structs.replace(judgement, complete=has_the_text and judgement.ok),
        status=answer.status,
        content_type=answer.headers.get("content-type", "").partition(";")[0][:100] or None,
        bytes=len(answer.body),
    )


async def _against_the_page(post: Candidate, document: Document, climb: Climb) -> list[Candidate]:
    """Replies are missing. One look at the page, which wins if it is this post and has more."""
    if not (title := letters(document.title)):  # Sites of untitled posts are built by script.
        return [post]
    with anyio.move_on_after(climb.clock.remaining / 2) as scope:  # The post must not be lost.
        page = await climb.visit(climb.url)
    if scope.cancelled_caught:
        return [post]
    if (
        page.ok
        and len(page.page.content) > len(post.page.content)
        and title in letters(f"{page.page.title} {page.page.content[:2000]}")
    ):
        return [_settling(post, False), _settling(page, True)]
    reason = f"{page.reason}: the page has no more than the API gave"
    await climb.trace.note("fetch", page.url, reason, status=page.status, size=page.bytes)
    return [post]


def _settling(candidate: Candidate, complete: bool) -> Candidate:
    judgement = structs.replace(candidate.judgement, complete=complete)
    return structs.replace(candidate, judgement=judgement)
