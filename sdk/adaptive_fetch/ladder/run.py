"""Takes one URL up the ladder, within its deadline, and never raises for what a site does."""

import importlib
import traceback
from contextlib import aclosing

import anyio

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.result import Result
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.choice import Choice
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.metadata_only import reduced_to_metadata
from adaptive_fetch.ladder.order import LADDER, Step, is_settled
from adaptive_fetch.ladder.report import report
from adaptive_fetch.ladder.scheduling.clock import Clock
from adaptive_fetch.ladder.scheduling.slots import Slot
from adaptive_fetch.ladder.shared import Shared
from adaptive_fetch.ladder.trace import Trace, log, shown
from adaptive_fetch.options import Options
from adaptive_fetch.safety.urls import has_scheme, typed_url


async def fetch(typed: str, options: Options, shared: Shared) -> Result:
    try:
        url = typed_url(typed)
    except FetchError as error:
        choice, trace = Choice(), Trace(options.on_attempt)
        await _add(Candidate.failed("fetch", str(typed), error, "validation"), choice, trace)
        return report(str(typed), str(typed), options, choice, trace)

    per_host, overall = options.concurrency_per_host, options.concurrency
    # The host's slot comes first, so that a host's queue holds none of the common ones.
    async with (
        Slot(shared.slots, (url.site, per_host), per_host),
        Slot(shared.slots, overall, overall) as slot,
    ):
        shared.check_open()
        clock = Clock(options.deadline, slot)
        climb = Climb(url, options, shared, clock, scheme_guessed=not has_scheme(typed))
        shared.in_flight.add(clock.scope)
        try:
            await _climb(climb)
        finally:
            shared.in_flight.remove(clock.scope)
    return report(typed, url.href, options, climb.choice, climb.trace, climb.http.secrets)


async def _climb(climb: Climb) -> None:
    url, choice, trace = climb.url, climb.choice, climb.trace
    try:
        climb.guard.check(url.host, url.port)
    except FetchError as error:
        return await _add(Candidate.failed("fetch", url.href, error, "validation"), choice, trace)
    with climb.clock.scope:
        for step in LADDER:
            reason = choice.own.reason if choice.own else None
            if reason in step.helps_with and step.permitted(climb.options):
                await _take(step, climb)
                if is_settled(choice):
                    break
    if climb.clock.scope.cancelled_caught:
        climb.shared.check_open()
        if is_settled(choice):  # Only an async on_attempt was cut short.
            return None
        late = FetchError("timeout", f"the deadline of {climb.options.deadline:g} s passed")
        trace.warnings.append("The deadline passed before every step had been tried.")
        # A shell that waits for a later step is, for the caller, a timeout too.
        source = step.source if choice.own and step.source.startswith("browser") else "fetch"
        with anyio.move_on_after(0.5):  # An async on_attempt may be what hangs.
            await _add(Candidate.failed(source, url.href, late), choice, trace)
    return None


async def _take(step: Step, climb: Climb) -> None:
    try:
        run = importlib.import_module(f"adaptive_fetch.ladder.steps.{step.module}").run
        async with aclosing(run(climb)) as candidates:
            async for candidate in candidates:
                if climb.options.metadata_only:
                    candidate = reduced_to_metadata(candidate, climb.options.format)
                await _add(candidate, climb.choice, climb.trace)
                if is_settled(climb.choice):
                    break
        return
    except FetchError as error:
        failure = error
    except Exception as error:  # A fault of ours, or of a custom part, costs a batch one step.
        lines = "\n".join(map(shown, traceback.format_exc().splitlines()))
        log.error("The step %s failed on %s\n%s", step.module, shown(climb.url.href), lines)
        failure = FetchError("internal_error", shown(f"{type(error).__name__}: {error}")[:200])
    aside = step.module if step.source == "fetch" and climb.choice.own else None
    failed = Candidate.failed(step.source, climb.url.href, failure, aside)
    await _add(failed, climb.choice, climb.trace)


async def _add(candidate: Candidate, choice: Choice, trace: Trace) -> None:
    choice.add(candidate)
    judgement = candidate.judgement
    await trace.note(
        candidate.step or candidate.source,
        candidate.url,
        f"{judgement.reason}: {judgement.detail}" if judgement.detail else judgement.reason,
        verdict=judgement.verdict,
        status=candidate.status,
        size=candidate.bytes,
        waf=judgement.waf,
    )
