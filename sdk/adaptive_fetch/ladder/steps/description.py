"""Last of all: a page that has nothing but its own description."""

from collections.abc import AsyncIterator

from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.metadata_only import reduced_to_metadata


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    own = climb.choice.own
    # An empty render is a script that failed, so that page does have more.
    if own and own.source == "fetch" and own.page.metadata.description:
        yield reduced_to_metadata(own, climb.options.format)
