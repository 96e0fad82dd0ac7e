"""The same page at another URL: its canonical, AMP or mobile form."""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.likeness import is_above, is_same_page
from adaptive_fetch.safety.redaction import secret_pairs
from adaptive_fetch.safety.urls import Url, parse_url


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    own = climb.choice.own
    if own is None or own.final_url is None:
        return
    here = parse_url(own.final_url)
    tried = {climb.url.address, here.address}
    for step, url in _variants(own, here):
        if url.address in tried or is_above(url, here):
            continue
        tried.add(url.address)
        found = await climb.visit(url, step)
        if found.ok and not _is_the_page(found, own, here):
            await climb.trace.note(step, url.href, "it is another page", status=found.status)
        else:
            yield found


def _variants(own: Candidate, here: Url) -> Iterator[tuple[str, Url]]:
    facts = own.page.facts
    links = {
        "canonical_url": own.page.metadata.canonical_url,
        "amp_url": facts and facts.amp_url,
        "mobile_url": facts and facts.mobile_url,
    }
    # A refusal declares no variants, so try the customary mobile host, but not with a secret.
    refused = own.reason in ("challenge", "forbidden")
    if refused and here.host.startswith("www.") and not secret_pairs(here.href):
        links["mobile_url"] = links["mobile_url"] or here.href.replace("://www.", "://m.", 1)
    for step, link in links.items():
        if isinstance(link, str):
            with suppress(FetchError):
                yield step, parse_url(link, here.href)


def _is_the_page(found: Candidate, own: Candidate, here: Url) -> bool:
    named, there = parse_url(found.url), parse_url(found.final_url or found.url)
    text, canonical = f"{found.page.title} {found.page.content}", found.step == "canonical_url"
    return is_same_page(own, here, there, text, canonical=canonical, named=named)
