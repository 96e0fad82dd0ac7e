"""The kit without a test framework: checks as a report."""

import pkgutil
import sys
import time
import traceback
from collections.abc import Sequence
from pathlib import Path
from unittest import SkipTest

from msgspec import structs

from adaptive_fetch_conformance.kit.check import Check, Make
from adaptive_fetch_conformance.loading import UsageError
from adaptive_fetch_conformance.observation import Difference
from adaptive_fetch_conformance.runner import Outcome, Report


def imported(name: str) -> Make:
    sys.path.append(str(Path.cwd()))  # As for `python -m`, which a console script lacks.
    try:
        make: Make = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise UsageError(f"cannot import {name}: {error}") from None
    if not callable(make):
        raise UsageError(f"{name} is not a class or a function that makes a transport")
    return make


async def run_checks(checks: Sequence[Check], make: Make, name: str) -> Report:
    return Report(f"the transport {name}", [await _outcome(check, make) for check in checks])


async def _outcome(check: Check, make: Make) -> Outcome:
    outcome = Outcome(id=check.id, level="transport", about=check.about, status="passed")
    started = time.monotonic()
    try:
        await check(make)
    except SkipTest as skip:
        return structs.replace(outcome, status="skipped", reason=str(skip))
    except Exception as error:
        foreseen = isinstance(error, AssertionError)
        failure = Difference("the transport", check.about, str(error) if foreseen else repr(error))
        output = "" if foreseen else traceback.format_exc()
        outcome = structs.replace(outcome, status="failed", failures=[failure], output=output)
    return structs.replace(outcome, seconds=round(time.monotonic() - started, 3))
