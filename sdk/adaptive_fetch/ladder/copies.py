"""Copies of the requested page elsewhere: where it points to them, and which are truly it."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from urllib.parse import parse_qsl, unquote

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.safety.urls import Url, parse_url

PageKey = tuple[str, str, tuple[tuple[str, str], ...]]

_TRACKING = re.compile(r"(utm|mc|at|pk|mtm)_\w+|fbclid|gclid|ref|source|cmp|ncid|xtor|rss", re.I)
_LINK = re.compile(r"<([^<>]*)>([^<]*)")


def page_key(link: str | None) -> PageKey | None:
    """What stays the same across the ways of writing one page's URL."""
    try:
        url = parse_url(link or "")
    except FetchError:
        return None
    path = re.sub(r"/index\.(html?|php)$", "", unquote(url.path)).rstrip("/")
    pairs = parse_qsl(url.query[1:], keep_blank_values=True)
    query = sorted(pair for pair in pairs if not _TRACKING.fullmatch(pair[0]))
    return url.site.removeprefix("www."), path, tuple(query)


def is_home(key: PageKey | None) -> bool:
    return key is not None and not key[1] and not key[2]


def advertised(reply: Reply, in_page: Iterable[str], types: Collection[str]) -> list[Url]:
    """The page's own links, then those of these types in its Link header (RFC 8288)."""
    in_header = [
        link
        for link, parameters in _LINK.findall(reply.headers.get("link", ""))
        if "alternate" in parameters.lower() and any(each in parameters.lower() for each in types)
    ]
    urls = {}
    for link in (*in_page, *in_header):
        with suppress(FetchError):
            url = parse_url(link, reply.url.href)
            urls[url.address] = url
    return list(urls.values())


async def follow(climb: Climb, step: str, url: Url, accept: str) -> Reply | None:
    """The answer to a link of the page's. One that is refused or fails is noted and skipped."""
    try:
        # Not "api": a URL that a page chose must not draw the caller's token for that API.
        reply = await climb.http.get(url, audience="page", headers={"Accept": accept})
    except FetchError as error:
        await climb.trace.note(step, url.href, str(error))
        return None
    if reply.status == 200:
        return reply
    await climb.trace.note(step, url.href, f"HTTP {reply.status}", status=reply.status)
    return None
