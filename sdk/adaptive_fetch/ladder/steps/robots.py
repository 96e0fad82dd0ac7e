"""Under `respect_robots`, a disallowed URL is read by no step at all."""

from collections.abc import AsyncIterator

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.steps.page import fall_back_to_http


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    while True:
        url = climb.url
        try:
            await climb.http.check_robots(url)
        except FetchError as error:
            if fall_back_to_http(climb, error.reason):
                await climb.trace.note("fetch", f"{url.origin}/robots.txt", str(error))
                continue
            yield Candidate.failed("fetch", url.href, error)
        return
