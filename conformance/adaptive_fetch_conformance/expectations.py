"""An observation against its case."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import UNSET

from adaptive_fetch_conformance.case import Case, RequestRule
from adaptive_fetch_conformance.matching import as_text, at_path, differences, shown
from adaptive_fetch_conformance.observation import Difference, Observation, SeenRequest
from adaptive_fetch_conformance.shape import SOURCE_ALIASES, shape_differences

_KINDS = {
    None: "requests and renders",
    "http": "HTTP requests",
    "isolated": "isolated renders",
    "user": "renders in the user's Chrome",
}


def compare(case: Case, seen: Observation) -> list[Difference]:
    found = [Difference("the target", "a clean run", fault) for fault in seen.faults]
    if seen.result is UNSET and seen.thrown is None and found:
        return found
    found += _answer(case, seen)
    for rule in case.expect.requests:
        found += _requests(rule, seen.requests)
    return [*found, *_leaks(case.expect.secrets, seen)]


def _answer(case: Case, seen: Observation) -> Iterator[Difference]:
    expect, thrown, result = case.expect, seen.thrown, seen.result
    if thrown:
        code = f" with the code {shown(thrown.code)}" if thrown.code else ""
        actual = f"an error{code}: {shown(thrown.message)}"
    else:
        actual = "nothing" if result is UNSET else shown(result)
    if expect.rejects:
        if not thrown or not any(word in thrown.message.lower() for word in expect.rejects):
            yield Difference("the answer", f"an error that names {expect.rejects[0]}", actual)
    elif isinstance(result, dict):
        yield from shape_differences(result, case.options)
        for path, expected in expect.result.items():
            yield from differences(path, at_path(_without_aliases(result), path), expected)
    elif not (thrown and expect.may_throw and thrown.code == expect.may_throw):
        other = f", or an error with the code {expect.may_throw}" if expect.may_throw else ""
        yield Difference("the answer", f"a result object{other}", actual)


def _without_aliases(result: dict[str, Any]) -> dict[str, Any]:
    source = SOURCE_ALIASES.get(as_text(result.get("source")))
    return result | {"source": source} if source else result


def _requests(rule: RequestRule, made: list[SeenRequest]) -> Iterator[Difference]:
    picked = [
        request
        for request in made
        if rule.via in (None, request.via)
        and _fits(request.url, rule.url)
        and not (rule.except_url and _fits(request.url, rule.except_url))
    ]
    what = _KINDS[rule.via] + (f" for {rule.url}" if rule.url != "*" else "")
    what += f" other than {rule.except_url}" if rule.except_url else ""
    for wrong in differences(what, len(picked), rule.count):
        urls = f": {shown([request.url for request in picked])}" if picked else ""
        yield Difference(what, wrong.expected, wrong.actual + urls)
    for requests, headers in ((picked, rule.headers), (picked[-1:], rule.last_headers)):
        for request in requests:
            for name, expected in headers.items():
                value = request.headers.get(name, "")
                yield from differences(f"the {name} header for {request.url}", value, expected)


def _fits(url: str, pattern: str) -> bool:
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), url, re.S) is not None


def _leaks(secrets: list[str], seen: Observation) -> Iterator[Difference]:
    places = dict(seen.result) if isinstance(seen.result, dict) else {}
    for exact in ("url", "finalUrl"):
        places.pop(exact, None)
    places["the error"] = seen.thrown.message if seen.thrown else ""
    places["the log"] = seen.output
    for name, value in places.items():
        text = as_text(value)
        for secret in secrets:
            if (start := text.find(secret)) >= 0:
                around = text[max(0, start - 80) : start + len(secret) + 40]
                yield Difference(name, f"the secret {shown(secret)} redacted", f"...{around}...")
