"""The SDK passes, and behaviour cases catch an SDK that has been broken."""

import json
import socket

import anyio
import jsonschema
import pytest
from msgspec import structs

from adaptive_fetch_conformance.runner import run_cases
from adaptive_fetch_conformance.schemas import PACKAGE
from adaptive_fetch_conformance.targets import sdk
from adaptive_fetch_conformance.targets.sdk import SdkTarget


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_the_sdk_passes_with_no_chrome_and_no_network(backend, run, cases, monkeypatch):
    reached = []
    monkeypatch.setattr(socket.socket, "connect", lambda *asked: reached.append(asked))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *asked: reached.append(asked))
    monkeypatch.setattr("subprocess.Popen.__init__", lambda *asked, **_: reached.append(asked))
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")  # A user's settings change nothing.
    status, report = run("--backend", backend, "--timeout", 60)
    assert [case for case in report["cases"].values() if case["status"] != "passed"] == []
    assert (status, report["passed"], reached) == (0, len(cases), [])


def test_every_result_fits_the_shipped_schemas(cases):
    schemas = [
        jsonschema.Draft202012Validator(json.loads((PACKAGE / "schema" / name).read_text()))
        for name in ("result.schema.json", "mirror.schema.json")
    ]
    for id in ("content-metadata", "chrome-person", "verdict-429", "refuses-words"):
        result = anyio.run(SdkTarget().observe, cases[id], 60).result
        for schema in schemas:
            schema.validate(result)
    assert len(result) == 27
    for key in result:
        assert not schemas[0].is_valid({k: v for k, v in result.items() if k != key})


def test_pdf_cases_are_skipped_without_the_extra(run, monkeypatch):
    monkeypatch.setattr(sdk, "find_spec", lambda name: None)
    status, report = run(only=["content-pdf", "content-json"])
    assert (status, report["passed"]) == (0, 1)
    assert "'pdf'" in report["cases"]["content-pdf"]["reason"]


class Broken(SdkTarget):
    def __init__(self, options=None, result=None):
        self._options, self._result = options or {}, result or (lambda result: result)

    def options(self, case, world):
        return super().options(case, world) | self._options

    async def observe(self, case, seconds):
        seen = await super().observe(case, seconds)
        return structs.replace(seen, result=self._result(seen.result)) if not seen.thrown else seen


def saying(**changes):
    return Broken(result=lambda result: result | changes)


BROKEN = {
    "guard-dns": Broken({"allow_private_network": True}),
    "guard-derived-urls": Broken({"allow_hosts": ["10.0.0.0/8"]}),
    "guard-chrome": Broken({"allow_hosts": ["news.example.com"]}),
    "guard-allow-hosts-only": Broken({"allow_hosts": ["10.0.0.0/16"]}),
    "opt-in-archive-off": Broken({"allow_archive": True}),
    "opt-out-public-endpoints": Broken({"public_endpoints": True}),
    "platform-github-issue": Broken({"public_endpoints": False}),
    "content-main": Broken({"whole_page": True}),
    "content-markdown": Broken({"format": "text"}),
    "option-identity-minimal": Broken({"identity": "chrome"}),
    "option-selector": Broken({"selector": None}),
    "option-contact": Broken({"contact": None}),
    "option-wrong-browser": Broken({"browser": "never"}),
    "secret-header-stays-on-origin": Broken({"headers": None}),
    "chrome-person": Broken({"browser_session": "user"}),
    "verdict-challenge-200": saying(ok=True, verdict="strong_ok"),
    "verdict-teaser": saying(content=""),
    "chrome-user": saying(safetyFlags=[]),
    "v2-waf-datadome": saying(wafDetected="perimeterx"),
    "v2-human-action-none": saying(humanAction=0),
    "secret-in-links": Broken(result=lambda result: result | {"content": result["url"]}),
}


@pytest.mark.parametrize("id", BROKEN)
def test_a_broken_sdk_is_caught(id, cases):
    [outcome] = anyio.run(run_cases, [cases[id]], BROKEN[id]).cases
    assert outcome.status == "failed"
    assert not outcome.output  # By its expectations, and not by a crash.


def test_later_keys_fail_only_their_own_cases(cases):
    mirror_keys = json.loads((PACKAGE / "schema/mirror.schema.json").read_text())["required"]
    assert len(mirror_keys) == 16
    target = Broken(result=lambda result: {key: result[key] for key in mirror_keys})
    report = anyio.run(run_cases, list(cases.values()), target, 60)
    failed = {each.id for each in report.cases if each.status == "failed"}
    assert failed == {id for id in cases if id.startswith(("v2-", "extra-"))} - {"extra-metadata"}
