"""Runs cases against a target, and gives each its status."""

import time
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Literal

import anyio
from msgspec import Struct, structs

from adaptive_fetch_conformance.case import Case
from adaptive_fetch_conformance.expectations import compare
from adaptive_fetch_conformance.observation import Difference, Target

DEFAULT_SECONDS = 15.0
DEFAULT_JOBS = 6


class Outcome(Struct, frozen=True, kw_only=True, rename="camel"):
    id: str
    level: str
    status: Literal["passed", "failed", "skipped"]
    failures: list[Difference] = []
    about: str = ""
    reason: str | None = None  # Why it was skipped.
    known_failure: bool = False
    output: str = ""  # What a failing target printed.
    seconds: float = 0.0


class Report(Struct, frozen=True):
    target: str
    cases: list[Outcome]
    error: str | None = None  # What fails the run as a whole.

    def count(self, status: str) -> int:
        return sum(outcome.status == status for outcome in self.cases)

    @property
    def problem(self) -> str | None:
        ran = any(each.status != "skipped" or each.known_failure for each in self.cases)
        return self.error or (None if ran else "No case ran.")

    @property
    def ok(self) -> bool:
        return not self.problem and not self.count("failed")


async def run_cases(
    cases: Sequence[Case],
    target: Target,
    seconds: float = DEFAULT_SECONDS,
    jobs: int = DEFAULT_JOBS,
    on_outcome: Callable[[Outcome], object] = lambda outcome: None,
) -> Report:
    outcomes: dict[str, Outcome] = {}
    waiting = iter(cases)

    async def work() -> None:
        for case in waiting:
            outcomes[case.id] = await _run_case(case, target, seconds)
            on_outcome(outcomes[case.id])

    async with anyio.create_task_group() as workers:
        for _ in range(min(jobs, len(cases))):
            workers.start_soon(work)
    return Report(target.name, [outcomes[case.id] for case in cases], target.verdict_on_run())


async def _run_case(case: Case, target: Target, seconds: float) -> Outcome:
    if reason := target.cannot_run(case):
        return Outcome(
            id=case.id, level=case.level, about=case.about, status="skipped", reason=reason
        )
    started = time.monotonic()
    seen = await target.observe(case, seconds)
    failures = compare(case, seen)
    return Outcome(
        id=case.id,
        level=case.level,
        about=case.about,
        status="failed" if failures else "passed",
        failures=failures,
        output=_ends(seen.output.strip()) if failures else "",
        seconds=round(time.monotonic() - started, 3),
    )


def _ends(output: str, each: int = 1000) -> str:
    return output if len(output) <= 2 * each else f"{output[:each]}\n...\n{output[-each:]}"


def excusing(report: Report, known: Sequence[str]) -> Report:
    """Known failures still run, so that the report can say when one has been mended."""

    def excused(outcome: Outcome) -> Outcome:
        if outcome.status == "skipped" or not any(fnmatchcase(outcome.id, p) for p in known):
            return outcome
        outcome = structs.replace(outcome, known_failure=True)
        if outcome.status == "failed":
            return structs.replace(outcome, status="skipped", reason="it is a known failure")
        return outcome

    return structs.replace(report, cases=[excused(outcome) for outcome in report.cases])
