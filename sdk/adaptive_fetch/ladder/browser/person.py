"""A pause for a person at a wall in their own Chrome. We only watch: they do all the acting."""

import inspect
import sys
from contextlib import ExitStack

import anyio
from msgspec import structs

from adaptive_fetch.contract.callbacks import HumanRequest, OnHuman
from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.ladder.browser.render import Reading, Render
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.scheduling.slots import Slot
from adaptive_fetch.ladder.trace import log, shown
from adaptive_fetch.safety.urls import parse_url
from adaptive_fetch.transport import Wait

TASKS = {
    "challenge": "complete the check",
    "login": "log in",
    "paywall": "log in with your subscription",
    "consent": "answer the consent question",
}
_LAST_WORDS = 0.5  # Seconds for `on_human` to end by itself, once the pause is over.


def way_to_tell(climb: Climb) -> OnHuman | None:
    if climb.options.on_human is not None:
        return climb.options.on_human
    return _tell_terminal if sys.stderr is not None and sys.stderr.isatty() else None


async def _tell_terminal(request: HumanRequest) -> None:
    print(request.message, file=sys.stderr, flush=True)


class _Turns:
    """Counts the pauses of one Fetcher that have ended."""

    ended = 0


class Person:
    def __init__(self, climb: Climb, tell: OnHuman) -> None:
        self._climb = climb
        self._tell = tell
        self._turn = Slot(climb.shared.slots, "person", 1)  # One prompt at a time.
        self._turns = climb.shared.keep(_Turns)
        self._turns_seen = self._turns.ended
        self._held = ExitStack()
        self._has_turn = False
        self._in_front = anyio.Event()
        self._limit = anyio.CancelScope()
        self._wall: Reading | None = None
        self._until = 0.0
        self._must_queue = False
        self._found: Reading | None = None
        self._checked: set[str] = set()

    async def read(self) -> list[Reading]:
        """The page; or its wall, and then the page if the person cleared the way."""
        with self._held:
            self._held.callback(self._end_turn)
            reading = await self._attend()
            if self._must_queue:
                # What the person does for another fetch may clear this wall too, so load it anew.
                self._has_turn = True
                await self._climb.clock.queue_for(self._turn)
                reading = await self._attend()
        if self._wall is None:
            assert reading is not None
            return [reading]
        if self._found is None and reading and self._is_the_page(reading):
            self._found = reading
        if self._found is None:
            self._climb.trace.warnings.append("The wall was still there when the pause ended.")
            return [self._wall]
        self._climb.trace.flags.add("human_action_taken")
        return [self._wall, _resolved(self._found)]

    async def _attend(self) -> Reading | None:
        """Render, while another task stands by to tell the person: `on_human` may take long."""
        reading = failure = None
        self._limit = anyio.CancelScope()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._tell_once_in_front)
            try:
                with self._limit:
                    reading = await Render(self._climb, "user", self._supervise).run()
            except Exception as error:  # Raised below, so that it is not wrapped in a group.
                failure = error
            tasks.cancel_scope.deadline = anyio.current_time() + (
                _LAST_WORDS if self._in_front.is_set() else 0
            )
        if failure and not (self._wall and isinstance(failure, FetchError)):
            raise failure
        if failure:  # Such as a tab that the person closed, perhaps after logging in elsewhere.
            await self._look_in_another_tab()
        return reading

    async def _supervise(self, reading: Reading, wait: Wait | None) -> Wait | None:
        now = anyio.current_time()
        if self._wall is None:
            if reading.candidate.reason not in TASKS:
                return wait
            if not await self._take_turn():
                self._must_queue = True
                return None
            self._wall, self._until = reading, now + self._climb.options.human_timeout
            self._limit.deadline = self._until + self._climb.options.timeout
            self._held.enter_context(self._climb.clock.stopped())
        elif self._is_the_page(reading):
            return wait  # A thin page may be a mere "Thank you" on the way to the content.
        elif await self._cleared_elsewhere(reading):
            return None
        left = self._until - anyio.current_time()
        return Wait(left, self._in_front.set) if left > 0 else None

    async def _take_turn(self) -> bool:
        # After a pause that ended while this page loaded, its wall may be out of date.
        if not self._has_turn and self._turn.is_free and self._turns.ended == self._turns_seen:
            await self._turn.acquire()
            self._has_turn = True
        return self._has_turn

    def _end_turn(self) -> None:
        self._turns.ended += self._wall is not None
        self._turn.release()

    def _is_the_page(self, reading: Reading) -> bool:
        url, wanted = parse_url(reading.response.url), self._climb.url
        same = (url.origin, url.path, url.query) == (wanted.origin, wanted.path, wanted.query)
        # In an application that routes by fragment, the fragment names the page.
        routed = wanted.href.partition("#")[2].startswith(("/", "!"))
        return reading.candidate.ok and (url.href == wanted.href if routed else same)

    async def _cleared_elsewhere(self, reading: Reading) -> bool:
        """A login often ends on a dashboard, which is not the page that was asked for."""
        assert self._wall is not None
        if not reading.candidate.ok:
            return False
        url = parse_url(reading.response.url)
        homes = (self._climb.url.host, parse_url(self._wall.response.url).host)
        # On another site the person is in the middle of a login, which a new one could upset.
        if url.href in self._checked or url.host.removeprefix("www.") not in {
            host.removeprefix("www.") for host in homes
        }:
            return False
        self._checked.add(url.href)
        await self._look_in_another_tab()
        return self._found is not None

    async def _look_in_another_tab(self) -> None:
        try:
            reading = await Render(self._climb, "user").run()
        except FetchError:
            return
        if reading.candidate.ok:
            self._found = reading

    async def _tell_once_in_front(self) -> None:
        await self._in_front.wait()
        assert self._wall is not None
        wall, seconds = self._wall.candidate, self._climb.options.human_timeout
        url = shown(self._climb.url.href)
        request = HumanRequest(
            url=url,
            verdict=wall.judgement.verdict,
            message=f"A Chrome tab is now in front. Please {TASKS[wall.reason]} there within "
            f"{seconds:g} s. Reading goes on by itself once the page shows: {url}",
            timeout=seconds,
        )
        try:
            if inspect.isawaitable(pending := self._tell(request)):
                await pending
        except Exception as error:  # Nobody was told, so nobody will come.
            log.exception("on_human failed")
            self._climb.trace.warnings.append(f"on_human raised {error!r}.")
            self._limit.cancel()


def _resolved(reading: Reading) -> Reading:
    judgement = structs.replace(reading.candidate.judgement, reason="human_resolved", detail="")
    candidate = structs.replace(reading.candidate, source="human_resolved", judgement=judgement)
    return Reading(reading.response, candidate)
