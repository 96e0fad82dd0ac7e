"""A run as text, JSON and JUnit XML."""

import json
import textwrap
from collections.abc import Iterator
from xml.etree import ElementTree

import msgspec

from adaptive_fetch_conformance.runner import Outcome, Report

_STATUSES = ("passed", "failed", "skipped")


def as_text(report: Report) -> str:
    return _harmless("\n".join(_lines(report)))


def as_json(report: Report) -> str:
    counts = {status: report.count(status) for status in _STATUSES}
    fields = {"ok": report.ok, "target": report.target, "error": report.problem, **counts}
    # msgspec would refuse the lone surrogates that a target's text can hold.
    return json.dumps(fields | {"cases": msgspec.to_builtins(report.cases)}, indent=1)


def as_junit(report: Report) -> bytes:
    root = ElementTree.Element("testsuites", name=_harmless(report.target))
    for level, outcomes in _by_level(report).items():
        part = Report(report.target, outcomes)
        suite = _suite(root, level, len(outcomes), part.count("failed"), part.count("skipped"))
        for outcome in outcomes:
            test = ElementTree.SubElement(
                suite, "testcase", classname=level, name=outcome.id, time=f"{outcome.seconds:.3f}"
            )
            if outcome.status != "passed":
                tag = "failure" if outcome.status == "failed" else "skipped"
                message = _harmless(outcome.reason or outcome.about)
                details = _harmless("\n".join(_details(outcome)))
                ElementTree.SubElement(test, tag, message=message).text = details
    if report.problem:
        test = ElementTree.SubElement(_suite(root, "run", 1, 1, 0), "testcase", name="the run")
        ElementTree.SubElement(test, "failure", message=_harmless(report.problem))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def as_known_failures(report: Report) -> str:
    return "".join(f"{each.id}  # {each.about}\n" for each in report.cases if each.failures)


def _suite(
    root: ElementTree.Element, name: str, tests: int, failures: int, skipped: int
) -> ElementTree.Element:
    counts = {"tests": tests, "failures": failures, "errors": 0, "skipped": skipped}
    attributes = {"name": name} | {key: str(count) for key, count in counts.items()}
    return ElementTree.SubElement(root, "testsuite", attributes)


def _lines(report: Report) -> Iterator[str]:
    notes: dict[str, list[str]] = {}
    for outcome in report.cases:
        if outcome.status == "failed":
            yield f"FAILED {outcome.id} ({outcome.level}): {outcome.about}"
            yield from (f"  {line}" for line in _details(outcome))
            yield ""
        elif outcome.status == "skipped":
            notes.setdefault(f"Skipped, as {outcome.reason}:", []).append(outcome.id)
        elif outcome.known_failure:
            notes.setdefault("Listed as known failures, but passing now:", []).append(outcome.id)
    for note, ids in notes.items():
        yield note
        yield textwrap.indent(textwrap.fill(" ".join(ids), 98, break_on_hyphens=False), "  ")
        yield ""
    yield report.target
    for level, outcomes in _by_level(report).items():
        part = Report(report.target, outcomes)
        yield f"  {level}: " + ", ".join(f"{part.count(each)} {each}" for each in _STATUSES)
    if report.problem:
        yield report.problem


def _details(outcome: Outcome) -> Iterator[str]:
    for failure in outcome.failures:
        yield failure.what
        yield f"  expected: {failure.expected}"
        yield f"  actual:   {failure.actual}"
    if outcome.output:
        yield "the target printed"
        yield from (f"  | {line}" for line in outcome.output.splitlines())


def _by_level(report: Report) -> dict[str, list[Outcome]]:
    levels: dict[str, list[Outcome]] = {}
    for outcome in report.cases:
        levels.setdefault(outcome.level, []).append(outcome)
    return levels


def _harmless(text: str) -> str:
    """A target's output must neither drive the terminal nor break the XML."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
