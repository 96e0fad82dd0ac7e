"""Under `respect_robots`, a disallowed URL is read by no step at all."""

from collections.abc import AsyncIterator

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    try:
        await climb.http.check_robots(climb.url)
    except FetchError as error:
        yield Candidate.failed("fetch", climb.url.href, error)
