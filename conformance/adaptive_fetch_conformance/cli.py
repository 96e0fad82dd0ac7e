"""The `adaptive-fetch-conformance` command."""

import argparse
import contextlib
import math
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import anyio

from adaptive_fetch import __version__
from adaptive_fetch_conformance import reports, runner
from adaptive_fetch_conformance.loading import (
    SHIPPED,
    UsageError,
    chosen,
    known_failures,
    load_cases,
)
from adaptive_fetch_conformance.observation import Target
from adaptive_fetch_conformance.targets.command import CommandTarget
from adaptive_fetch_conformance.targets.node import NodeTarget


def run(arguments: Sequence[str]) -> int:
    parser = _parser()
    flags = parser.parse_args(arguments)
    try:
        return _run(flags)
    except (UsageError, OSError) as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "adaptive-fetch-conformance",
        description="Run recorded cases against a URL reader, and show where it differs.",
        epilog="Exit status: 0 if cases ran and none failed, 1 if not, 2 for a usage error.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    # fmt: off
    targets = parser.add_argument_group("target (default: this SDK)")
    add = targets.add_mutually_exclusive_group().add_argument
    add("--node-module", type=Path, metavar="PATH", help="a module that exports runAdaptiveFetch")
    add("--command", metavar="CMD",
        help="a CLI that may read loopback; the URL, --json and the case's flags are appended")
    add("--http-transport", metavar="MODULE:NAME", help="run the kit on an HTTP transport")
    add("--browser-transport", metavar="MODULE:NAME", help="run the kit on a browser transport")

    add = parser.add_argument_group("choosing cases").add_argument
    add("--level", choices=("contract", "behaviour"), help="(default: both)")
    add("--case", action="append", default=[], metavar="PATTERN",
        help="only this id, or a pattern such as 'guard-*'; can be repeated")
    add("--exclude", action="append", default=[], metavar="PATTERN", help="leave these out")
    add("--cases", type=Path, default=SHIPPED, metavar="PATH",
        help="a file or folder of cases, in place of the shipped ones")
    add("--known-failures", type=Path, metavar="FILE",
        help="ids or patterns, one on each line, whose failure does not fail the run")

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the report as JSON")
    add("--junit", type=Path, metavar="FILE", help="also write it as JUnit XML")
    add("--write-known-failures", type=Path, metavar="FILE", help="also list the failing ids")
    add("--list", action="store_true", help="list the cases, and run nothing")
    add("--export", type=Path, metavar="FOLDER",
        help="write the cases, the JSON Schemas and the Node adapter there, and run nothing")

    add = parser.add_argument_group("running").add_argument
    add("--timeout", type=float, default=runner.DEFAULT_SECONDS, metavar="SECONDS",
        help="for each case (default: %(default)g)")
    add("--jobs", type=int, default=runner.DEFAULT_JOBS, metavar="N",
        help="cases at once (default: %(default)s)")
    add("--backend", choices=("asyncio", "trio"), default="asyncio",
        help="the event loop for the SDK or a transport")
    # fmt: on
    return parser


def _run(flags: argparse.Namespace) -> int:
    if not 0 < flags.timeout < math.inf or flags.jobs < 1:
        raise UsageError("--timeout and --jobs must be above 0")
    if find_spec(flags.backend) is None:
        raise UsageError(f"--backend {flags.backend} needs the package {flags.backend}")
    for path in filter(None, [flags.junit, flags.write_known_failures]):
        path.parent.mkdir(parents=True, exist_ok=True)
    known = known_failures(flags.known_failures) if flags.known_failures else []
    report = _run_kit(flags) if flags.http_transport or flags.browser_transport else _suite(flags)
    if report is None:
        return 0
    report = runner.excusing(report, known)
    _print(reports.as_json(report) if flags.json else reports.as_text(report))
    if flags.junit:
        flags.junit.write_bytes(reports.as_junit(report))
    if flags.write_known_failures:
        flags.write_known_failures.write_text(reports.as_known_failures(report), encoding="utf-8")
    return 0 if report.ok else 1


def _suite(flags: argparse.Namespace) -> runner.Report | None:
    cases = [case for case in load_cases(flags.cases) if flags.level in (None, case.level)]
    ids = chosen([case.id for case in cases], flags.case, flags.exclude)
    cases = [case for case in cases if case.id in ids]
    cases.sort(key=lambda case: case.level != "contract")
    if flags.list:
        _print("\n".join(f"{case.level:9}  {case.id:38}  {case.about}" for case in cases))
        return None
    if flags.export:
        from adaptive_fetch_conformance.schemas import export

        export(flags.cases, ids, flags.export)
        _print(f"Wrote {len(ids)} cases, the schemas and the Node adapter to {flags.export}")
        return None
    target, done = _target(flags), 0

    def count(outcome: runner.Outcome) -> None:
        nonlocal done
        done += 1
        if sys.stderr.isatty():
            line = f"{done} of {len(cases)}" if done < len(cases) else ""
            print(f"{line:20}", end="\r", file=sys.stderr, flush=True)

    return anyio.run(
        runner.run_cases, cases, target, flags.timeout, flags.jobs, count, backend=flags.backend
    )


def _target(flags: argparse.Namespace) -> Target:
    if flags.node_module is not None:
        return NodeTarget(flags.node_module)
    if flags.command is not None:
        return CommandTarget(flags.command)
    from adaptive_fetch_conformance.targets.sdk import SdkTarget

    return SdkTarget()


def _run_kit(flags: argparse.Namespace) -> runner.Report | None:
    from adaptive_fetch_conformance import kit
    from adaptive_fetch_conformance.kit.running import imported, run_checks

    if flags.level or flags.export:
        raise UsageError("--level and --export are for the cases, not for the transport kit")
    name = flags.http_transport or flags.browser_transport
    checks = kit.HTTP_CHECKS if flags.http_transport else kit.BROWSER_CHECKS
    ids = chosen([check.id for check in checks], flags.case, flags.exclude)
    checks = [check for check in checks if check.id in ids]
    if flags.list:
        _print("\n".join(f"{check.id:38}  {check.about}" for check in checks))
        return None
    return anyio.run(run_checks, checks, imported(name), name, backend=flags.backend)


def _print(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    with contextlib.suppress(BrokenPipeError):
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
