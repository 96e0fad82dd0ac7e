"""Opt-in: the newest capture in the Wayback Machine that is the page, and not a wall."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

import msgspec
from msgspec import Struct, structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.ladder.apis.third_party import Service, ask, may_disclose, second_hand
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.copies import page_key
from adaptive_fetch.safety.urls import Url

MOST_CAPTURES = 3
_HOST = "web.archive.org"
_INDEX = Service(f"{_HOST}/cdx", per_minute=30)
_CAPTURES = Service(_HOST, per_minute=600)
_CAMPAIGN = re.compile(r"(?:utm_\w+|mc_[ce]id|fbclid|gclid)=")
_CAPTURE_URL = re.compile(r"/web/(\d{14})(?:id_)?/(.+)")


class _Capture(NamedTuple):
    timestamp: str
    original: str


class _Closest(Struct):
    url: str
    status: str = "200"


class _Availability(Struct):
    archived_snapshots: dict[str, _Closest]


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    if climb.url.host == _HOST or not await may_disclose(climb, "archive"):
        return
    captures = await _from_index(climb, "limit=-1&fastLatest=true")
    if captures is None:
        captures = await _from_availability(climb)
    tried: list[_Capture] = []
    while captures and len(tried) < MOST_CAPTURES:
        tried.append(capture := captures.pop())
        candidate = await _read(climb, capture)
        if candidate is not None:
            yield candidate
            # Older captures of a shell are shells too.
            if candidate.ok or candidate.reason in ("script_shell", "selector_no_match"):
                return
        if not captures and len(tried) == 1:
            # A site that served a wall with status 200 did so for days, so go back by months.
            older = f"limit=-{MOST_CAPTURES}&collapse=timestamp:6&to={capture.timestamp}"
            captures = [each for each in await _from_index(climb, older) or () if each < capture]


def _target(url: Url) -> str:
    """The page as a look-up names it. The index matches the whole query, also a campaign's tags."""
    kept = "&".join(pair for pair in url.query[1:].split("&") if not _CAMPAIGN.match(pair))
    return quote(url.origin + url.path + (kept and f"?{kept}"), safe="")


async def _from_index(climb: Climb, which: str) -> list[_Capture] | None:
    """The page's captures, oldest first, or None if the index gave no answer."""
    target = _target(climb.url)
    link = f"https://{_HOST}/cdx/search/cdx?url={target}&output=json&filter=statuscode:200&{which}"
    try:
        reply = await ask(climb, _INDEX, link)
    except FetchError as error:
        await climb.trace.note("archive", link, str(error))
        return [] if error.reason == "rate_limited" else None
    captures: list[_Capture] | None = None
    if reply.status == 200:
        with suppress(ValueError, KeyError, msgspec.DecodeError):
            header, *rows = msgspec.json.decode(
                reply.body.strip() or b"[]", type=list[list[str]]
            ) or [[]]
            named = [dict(zip(header, row, strict=True)) for row in rows if len(row) == len(header)]
            good = [row for row in named if row.get("statuscode", "200") == "200"]
            captures = sorted(_Capture(row["timestamp"], row["original"]) for row in good)
        reason = "no capture" if captures == [] else "the index's answer is malformed"
    else:  # 403: the site is excluded. After that, or a 429, no other route may be tried.
        captures, reason = [] if reply.status in (403, 429) else None, f"HTTP {reply.status}"
    if not captures:
        await climb.trace.note("archive", link, reason, status=reply.status)
    return captures


async def _from_availability(climb: Climb) -> list[_Capture]:
    """The second choice, as it misses many captures."""
    link = f"https://archive.org/wayback/available?url={_target(climb.url)}"
    reply = await ask(climb, _INDEX, link)
    with suppress(KeyError, ValueError, msgspec.DecodeError):
        closest = msgspec.json.decode(reply.body, type=_Availability).archived_snapshots["closest"]
        if closest.status == "200" and (found := _CAPTURE_URL.search(closest.url)):
            return [_Capture(found[1], found[2])]
    await climb.trace.note("archive", link, "no capture", status=reply.status)
    return []


async def _read(climb: Climb, capture: _Capture) -> Candidate | None:
    link = f"https://{_HOST}/web/{capture.timestamp}id_/{capture.original}"
    reply = await ask(climb, _CAPTURES, link)
    if reply.status >= 400 and "memento-datetime" not in reply.headers:
        await climb.trace.note("archive", link, "the capture is not served", status=reply.status)
        return None
    # The archive redirects to a nearby capture, and replays the site's own redirects.
    served = _CAPTURE_URL.search(reply.url.address) if reply.url.host == _HOST else None
    taken = _moment(served[1]) if served else None
    if not served or not taken or not _is_same_page(served[2], climb.url.address):
        await climb.trace.note("archive", link, "the capture is another page", status=reply.status)
        return None
    candidate = await climb.grade("archive", reply, url=climb.url.href)
    page, judgement = candidate.page, candidate.judgement
    dated = f"This is an archived copy from {taken:%Y-%m-%d %H:%M} UTC; the page may have changed."
    candidate = structs.replace(
        candidate,
        page=structs.replace(page, warnings=(dated, *page.warnings)),
        judgement=structs.replace(
            judgement,
            detail=judgement.detail or f"it was captured on {taken:%Y-%m-%d}",
            evidence=(*judgement.evidence, f"Captured as {reply.url.address}"),
        ),
        flags=("archive_source",),
    )
    return second_hand(candidate, climb)


def _is_same_page(one: str, other: str) -> bool:
    """The archive's index ignores case, and may leave out the scheme."""
    return page_key((one if "://" in one else f"http://{one}").lower()) == page_key(other.lower())


def _moment(timestamp: str) -> datetime | None:
    try:
        return datetime.strptime(timestamp, "%Y%m%d%H%M%S")
    except ValueError:
        return None
