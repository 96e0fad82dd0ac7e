"""The oEmbed answer that the page links: a title, an author and perhaps a few lines."""

from collections.abc import AsyncIterator
from urllib.parse import parse_qs

from msgspec import structs

from adaptive_fetch.extraction.documents.oembed import read_oembed
from adaptive_fetch.extraction.documents.sniffing import split_content_type
from adaptive_fetch.judge import Judgement
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.copies import advertised, follow, is_home, page_key
from adaptive_fetch.safety.urls import Url

MOST_REQUESTS = 2  # A page offers the same answer as JSON and as XML.
_TYPES = ("json+oembed", "xml+oembed")


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    own = climb.choice.own
    if own is None or climb.reply is None:
        return
    # It can add to a page that has next to nothing. For a wall or a shell it is only an excerpt.
    adds = own.reason in ("thin", "empty")
    if not adds and (climb.choice.content or own.page.content or climb.choice.excerpt):
        return
    urls = advertised(climb.reply, own.page.metadata.oembed_urls, _TYPES)
    for url in [url for url in urls if not _is_for_the_home_page(url, climb.url)][:MOST_REQUESTS]:
        if (reply := await follow(climb, "oembed", url, "application/json, */*;q=0.8")) is None:
            continue
        page = read_oembed(
            reply.body,
            url=reply.url.href,
            charset=split_content_type(reply.headers.get("content-type"))[1],
            format=climb.options.format if adds else "text",
        )
        size = len(reply.body)
        if page is None:
            await climb.trace.note("oembed", url.href, "not oEmbed", status=200, size=size)
            continue
        if adds and len(page.content) > len(own.page.content):
            content = _together(page.content, own.page.content)
            yield Candidate(
                source="public_endpoint",
                step="oembed",
                url=url.href,
                final_url=own.final_url,
                page=structs.replace(page, content=content, metadata=own.page.metadata),
                judgement=Judgement("thin", "its oEmbed answer adds to it", score=0.3),
                status=reply.status,
                content_type=own.content_type,
                bytes=size,
            )
            return
        if not adds:
            climb.choice.excerpt = _together(page.content, own.page.metadata.description)
        await climb.trace.note("oembed", url.href, "only an excerpt", status=200, size=size)
        return


def _together(text: str, more: str) -> str:
    return text if more in text else f"{text}\n\n{more}"


def _is_for_the_home_page(oembed: Url, page: Url) -> bool:
    """A site's template may carry the home page's link on every page."""
    subject = parse_qs(oembed.query[1:]).get("url", [""])[0]
    return is_home(page_key(subject)) and not is_home(page_key(page.href))
