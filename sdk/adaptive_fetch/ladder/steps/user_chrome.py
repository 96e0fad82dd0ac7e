"""The page in a new tab of the user's own Chrome, with a pause for a person if they allow one."""

from collections.abc import AsyncIterator

from adaptive_fetch.ladder.browser.network_json import with_loaded_json
from adaptive_fetch.ladder.browser.person import Person, way_to_tell
from adaptive_fetch.ladder.browser.render import Render
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb


async def run(climb: Climb) -> AsyncIterator[Candidate]:
    if climb.options.session == "interactive" and (tell := way_to_tell(climb)):
        readings = await Person(climb, tell).read()
    else:
        readings = [await Render(climb, "user").run()]
    for reading in readings:
        for candidate in await with_loaded_json(climb, reading):
            yield candidate
