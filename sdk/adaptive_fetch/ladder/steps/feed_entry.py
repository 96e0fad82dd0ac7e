"""The page's own entry in a feed that the page links."""

import re
from collections.abc import AsyncIterator, Sequence
from functools import partial

from msgspec import structs

from adaptive_fetch.contract.text import one_line
from adaptive_fetch.extraction.documents.feed_list import entry_content
from adaptive_fetch.extraction.documents.feeds import Entry, parse_feed
from adaptive_fetch.extraction.documents.sniffing import split_content_type
from adaptive_fetch.extraction.html import convert
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge import judge
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import LONG_TEXT_BYTES, Climb
from adaptive_fetch.ladder.copies import advertised, follow, is_home, page_key
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.ladder.likeness import has_route, is_same_page
from adaptive_fetch.safety.urls import parse_url

MOST_FEEDS = 2
_TYPES = ("application/atom+xml", "application/rss+xml", "application/feed+json")
_ACCEPT = f"{', '.join(_TYPES)}, */*;q=0.8"
_COMMENTS = re.compile(r"\bcomments?(/feed|/default|-rss|\.rss|\.xml|\.atom|/rss)", re.I)
_FEED_MARK = re.compile(r"atom|rss|feed|utm_|xtor=|ref=", re.I)
# An ellipsis or a "read more" at the end, where WordPress may still add its credit.
_GOES_ON = re.compile(
    r"(?:…|\.\.\.)\W{0,4}(?:$|The post )"
    r"|(?:read (?:more|on|the (?:full|rest|whole))|(?:continue|keep) reading"
    r"|subscribe to (?:read|continue)"
    r"|(?:paid|paying) subscribers|(?:subscribers|members) only|weiterlesen|lire la suite"
    r"|(?:leer|leia) m[aá]i?s|seguir leyendo|continua a leggere|lees (?:meer|verder)"
    r"|читать (?:далее|дальше)|続きを読む|阅读全文|더 ?보기)(?:(?![.!?] ).){0,120}$",
    re.I,
)


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    own = climb.choice.own
    if own is None or climb.reply is None:
        return
    urls = advertised(climb.reply, own.page.metadata.feed_urls, _TYPES)
    for url in [url for url in urls if not _COMMENTS.search(url.href)][:MOST_FEEDS]:
        if (reply := await follow(climb, "feed", url, _ACCEPT)) is None:
            continue
        charset = split_content_type(reply.headers.get("content-type"))[1]
        work = partial(parse_feed, reply.body, url=reply.url.href, charset=charset)
        feed = await climb.shared.compute(work, long=len(reply.body) > LONG_TEXT_BYTES)
        reason = "the feed has no entry for the page" if feed else "this is not a feed"
        if feed and (entry := _own_entry(feed.entries, climb.url.href, own)):
            text = convert(entry.content or entry.summary, format="text")
            if _is_whole(entry, text, own):
                yield _candidate(climb, own, entry, reply)
                return
            climb.choice.excerpt = max(climb.choice.excerpt, text, key=len)
            reason = "the feed has only an excerpt"
        await climb.trace.note("feed", url.href, reason, status=200, size=len(reply.body))


def _own_entry(entries: Sequence[Entry], requested: str, own: Candidate) -> Entry | None:
    """The one entry that links the page. Comments link it too, but each with its own fragment."""
    fragment = requested.partition("#")[2]
    for link in (requested, own.final_url, own.page.metadata.canonical_url):
        if (key := page_key(link)) is None or is_home(key):
            continue
        linking = [entry for entry in entries if page_key(entry.link) == key]
        marks = [(entry, entry.link.partition("#")[2]) for entry in linking]
        found = [entry for entry, mark in marks if mark == fragment]
        if not found and not has_route(requested):
            found = [entry for entry, mark in marks if not mark or _FEED_MARK.match(mark)]
        if found and link not in (requested, own.final_url):
            here, there = parse_url(own.final_url or requested), parse_url(found[0].link)
            text = f"{found[0].title} {found[0].content or found[0].summary}"
            if not is_same_page(own, here, there, text, canonical=True):
                return None
        if found:  # Several posts with one link are the rows of a list, and none is the page.
            return found[0] if len({(each.title, each.content) for each in found}) == 1 else None
    return None


def _is_whole(entry: Entry, text: str, own: Candidate) -> bool:
    """Whether the entry is the post and not its opening. No format says so; its shape must."""
    flat, shown = one_line(text), one_line(own.page.content)
    if _GOES_ON.search(flat[-300:]) or flat == one_line(own.page.metadata.description):
        return False
    if (own.ok and len(flat) <= len(shown)) or flat[-60:] in shown:
        return False  # It stops where the page does.
    size = len(flat.encode())  # In bytes, since a CJK character says as much as a few letters.
    if entry.content and entry.content != entry.summary:
        return size >= (600 if own.reason == "paywall" else 300)
    # Some feeds have the whole post in place of a summary, which shows in its length.
    return size >= 1500 or (size >= 600 and text.count("\n\n") >= 2)


def _candidate(climb: Climb, own: Candidate, entry: Entry, reply: Reply) -> Candidate:
    known = own.page.metadata
    page = Page(
        content=entry_content(entry, climb.options.format),
        title=entry.title or None,
        metadata=structs.replace(
            known,
            author=entry.author or known.author,
            published=entry.published or known.published,
        ),
        kind="feed",
    )
    judgement = judge(page, url=entry.link, requested_url=entry.link, status=200, headers={})
    evidence = (*judgement.evidence, "The text is the page's own entry in its site's feed.")
    # Where the page sent us on to a login, the post's URL is still the one asked for.
    moved = page_key(own.final_url) == page_key(entry.link)
    return Candidate(
        source="public_endpoint",
        step="feed",
        url=reply.asked.href,
        final_url=own.final_url if moved else climb.url.href,
        page=page,
        judgement=structs.replace(judgement, evidence=evidence, complete=False),
        status=reply.status,
        content_type=own.content_type,
        bytes=len(reply.body),
    )
