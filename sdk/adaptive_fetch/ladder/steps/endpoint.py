"""The platform's own API, for a URL that an endpoint takes. If it has nothing, the page is next."""

from collections.abc import AsyncIterator

from adaptive_fetch.endpoints.table import endpoints_for
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    for endpoint in endpoints_for(climb.url, climb.options.endpoints):
        from adaptive_fetch.ladder.apis.reading import read_from  # Most URLs never need it.

        if candidates := await read_from(endpoint, climb):
            for candidate in candidates:
                yield candidate
            return
