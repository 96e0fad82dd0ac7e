"""The shipped cases and schemas are current and complete."""

import json
import subprocess
import sys
from pathlib import Path
from typing import get_args

import jsonschema
import msgspec
import pytest

from adaptive_fetch_conformance import shape
from adaptive_fetch_conformance.case import Options
from adaptive_fetch_conformance.loading import SHIPPED, load_cases, read_cases
from adaptive_fetch_conformance.schemas import PACKAGE, generated
from adaptive_fetch_transports import ReplayTransport

ROOT = Path(__file__).parents[2]
REMEDY = "run `python -m conformance.recording`"


def test_the_schemas_are_current():
    shipped = {path.name: json.loads(path.read_text()) for path in (PACKAGE / "schema").iterdir()}
    assert shipped == generated(), REMEDY
    for schema in shipped.values():
        jsonschema.Draft202012Validator.check_schema(schema)


def test_recording_gives_the_shipped_cases(tmp_path, cases):
    command = [sys.executable, "-m", "conformance.recording", "--into", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)

    def comparable(case):
        """Each Chromium writes a document out in its own way, so only its words must agree."""
        fields = msgspec.to_builtins(case)
        tabs = fields.pop("browser", {}).items()
        return fields, {name: (tab["status"], tab["text"].split()) for name, tab in tabs}

    recorded = {case.id: comparable(case) for case in load_cases(tmp_path)}
    assert recorded == {id: comparable(case) for id, case in cases.items()}, REMEDY


def test_the_cases_fit_their_schema_and_our_replay():
    schema = jsonschema.Draft202012Validator(generated()["case.schema.json"])
    for case, data in read_cases(SHIPPED):
        schema.validate(data)
        ReplayTransport(data["har"])
        assert msgspec.to_builtins(case.expect), f"{case.id} expects nothing"


def expected(cases, key):
    values = (case.expect.result.get(key) for case in cases.values())
    return {word for value in values for word in getattr(value, "has", [value])}


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("verdict", get_args(shape.Verdict)),
        ("source", set(get_args(shape.Source)) - set(shape.SOURCE_ALIASES)),
        ("safetyFlags", get_args(shape.SafetyFlag)),
    ],
)
def test_the_whole_vocabulary_is_expected_somewhere(key, words, cases):
    assert set(words) <= expected(cases, key)


def test_every_option_is_given_somewhere(cases):
    given = {name for case in cases.values() for name in msgspec.to_builtins(case.options)}
    assert given == set(Options.__struct_encode_fields__)


def test_the_contract_level_leaves_fine_verdicts_open(cases):
    contract = {id: case for id, case in cases.items() if case.level == "contract"}
    assert expected(contract, "verdict") == {None, "unsupported", "browser_required"}
    assert all(case.options.browser_session != "fresh" for case in contract.values())


def test_the_manuals_case_passes(run, tmp_path):
    manual = (ROOT / "docs" / "conformance.md").read_text()
    (tmp_path / "case.json").write_text(manual.split("```json\n")[1].partition("```")[0])
    status, report = run("--cases", tmp_path)
    assert (status, report["passed"]) == (0, 1)
