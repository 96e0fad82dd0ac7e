"""The page in a fresh context of Chrome, and then the JSON that it loaded."""

from collections.abc import AsyncIterator

from adaptive_fetch.ladder.browser.network_json import with_loaded_json
from adaptive_fetch.ladder.browser.render import Render
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    reading = await Render(climb, "isolated").run()
    for candidate in await with_loaded_json(climb, reading):
        yield candidate
