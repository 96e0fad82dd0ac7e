"""One visit to the home page, for sites that refuse a visitor who has none of their cookies."""

from collections.abc import AsyncIterator

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.safety.urls import parse_url

_STEP = "cookie_warming"


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    if climb.reply is None:
        return
    page = climb.reply.url
    home = parse_url("/", page.href)
    if home.address != page.address:
        try:
            if climb.options.respect_robots:
                await climb.http.check_robots(home)
            climb.trace.flags.add("cookie_warming_used")
            reply = await climb.http.get(home)
        except FetchError as error:
            yield Candidate.failed("fetch", home.href, error, _STEP)
            return
        await climb.trace.note(_STEP, home.href, "visited for cookies", status=reply.status)
    if climb.http.cookies.header_for(page.address):
        yield await climb.visit(climb.url)
