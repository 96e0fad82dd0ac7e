"""Choosing cases, the reports, known failures and the export."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch_conformance import main, reports
from adaptive_fetch_conformance.case import Matcher
from adaptive_fetch_conformance.expectations import compare
from adaptive_fetch_conformance.loading import SHIPPED, load_cases
from adaptive_fetch_conformance.matching import differences
from adaptive_fetch_conformance.observation import Observation
from adaptive_fetch_conformance.runner import Outcome, Report
from adaptive_fetch_conformance.shape import MirrorResult

GOOD = json.loads((SHIPPED / "contract.json").read_text())[0] | {"id": "good"}
BAD = GOOD | {"id": "bad", "level": "behaviour", "expect": {"result": {"verdict": "paywall"}}}


@pytest.fixture
def folder(tmp_path):
    """One case that the SDK passes, and one that it fails."""
    (folder := tmp_path / "mine").mkdir()
    (folder / "two.json").write_text(json.dumps([GOOD, BAD]))
    return folder


def test_the_report_shows_expected_and_actual(folder, capsys):
    assert main(["--cases", str(folder)]) == 1
    report = capsys.readouterr().out
    assert "FAILED bad (behaviour)" in report
    assert '  verdict\n    expected: "paywall"\n    actual:   "strong_ok"\n' in report
    assert "contract: 1 passed, 0 failed, 0 skipped" in report


def test_json_and_junit(run, folder, tmp_path):
    status, report = run("--cases", folder, "--junit", junit := tmp_path / "new" / "junit.xml")
    assert status == 1
    assert [
        (c["id"], c["level"], c["status"], c["failures"]) for c in report["cases"].values()
    ] == [
        ("good", "contract", "passed", []),
        (
            "bad",
            "behaviour",
            "failed",
            [{"what": "verdict", "expected": '"paywall"', "actual": '"strong_ok"'}],
        ),
    ]
    root = ElementTree.parse(junit).getroot()
    assert [(suite.get("tests"), suite.get("failures")) for suite in root] == [
        ("1", "0"),
        ("1", "1"),
    ]
    assert "paywall" in root.find(".//testcase[@name='bad']/failure").text


@pytest.mark.parametrize(
    ("flags", "ids", "status"),
    [
        ("--level contract", ["good"], 0),
        ("--level behaviour", ["bad"], 1),
        ("--case g*", ["good"], 0),
        ("--exclude bad", ["good"], 0),
        ("--exclude *", [], 1),
    ],
)
def test_choosing_cases(flags, ids, status, run, folder):
    ended, report = run("--cases", folder, *flags.split())
    assert (ended, list(report["cases"])) == (status, ids)


def test_a_run_of_skipped_cases_fails(run):
    status, report = run("--command", "true", only=["guard-dns"])
    assert (status, report["error"]) == (1, "No case ran.")


def test_known_failures(run, folder, tmp_path, capsys):
    known = tmp_path / "known.txt"
    assert run("--cases", folder, "--write-known-failures", known)[0] == 1
    status, report = run("--cases", folder, "--known-failures", known)
    bad = report["cases"]["bad"]
    assert (status, bad["status"], bad["knownFailure"]) == (0, "skipped", True)
    assert bad["failures"]
    known.write_bytes(b"\xef\xbb\xbfgo*  # mended\r\n\r\n# bad\r\n")
    assert main(["--cases", str(folder), "--known-failures", str(known)]) == 1
    assert "passing now:\n  good" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"level": "basic"}, "$.level"),
        ({"url": 7}, "$.url"),
        ({"id": "../up"}, "$.id"),
        ({"options": {"brwoser": "never"}}, "brwoser"),
        ({"expect": {"results": {}}}, "results"),
        ({"expect": {"result": {"content": {"hass": ["x"]}}}}, "hass"),
        ({"expect": {"result": {"content": {}}}}, "$.expect.result"),
        ({"expect": {"result": {"content": {"matches": "("}}}}, "`matches`"),
        ({"expect": {"requests": [{"url": "*"}]}}, "`count`"),
        ({"har": {"log": {"entries": [{"request": {"url": "x"}}]}}}, "entries[0].request.url"),
    ],
)
def test_a_malformed_case_names_its_file_and_field(change, field, folder, usage_error):
    (folder / "third.json").write_text(json.dumps(GOOD | {"id": "third"} | change))
    message = usage_error("--cases", folder)
    assert "third.json" in message
    assert field in message


def test_other_usage_errors(folder, tmp_path, usage_error):
    assert "no case matches 'gaurd-*'" in usage_error("--case", "gaurd-*")
    assert "absent.txt" in usage_error("--known-failures", tmp_path / "absent.txt")
    assert "above 0" in usage_error("--timeout", "nan")
    assert "not allowed with" in usage_error("--command", "true", "--node-module", "m.mjs")
    (third := folder / "z.json").write_text(json.dumps(GOOD))
    assert "`id` good is also in" in usage_error("--cases", folder)
    third.write_text('{"id": ')
    assert "z.json: Expecting value: line 1" in usage_error("--cases", folder)


def test_an_export_works_without_python(tmp_path, cases):
    assert main(["--export", str(tmp_path)]) == 0
    assert {case.id: case for case in load_cases(tmp_path)} == cases
    assert len(list(tmp_path.glob("schema/*.schema.json"))) == 3
    mirror = Path(__file__).with_name("mirror.mjs")
    command = ["node", "node/adapter.mjs", mirror, "cases/shape-article.json", "seen.json"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert json.loads((tmp_path / "seen.json").read_text())["result"]["verdict"] == "strong_ok"


def test_it_needs_no_test_package():
    program = (
        "import sys;"
        "sys.modules.update(dict.fromkeys(['pytest', 'trio', 'trustme', 'jsonschema']));"
        "from adaptive_fetch_conformance import main;"
        "sys.exit(main(['--level', 'contract']) or main(["
        "'--case', '*certificate*', '--case', 'ret*',"
        "'--http-transport', 'adaptive_fetch_transports:HttpxTransport']))"
    )
    assert "need the package trustme" in subprocess.check_output(
        [sys.executable, "-c", program], text=True
    )


@pytest.mark.parametrize(
    ("expected", "meets", "misses"),
    [
        (True, True, 1),
        (None, None, ""),
        (Matcher(equals=[1]), [1], [2]),
        (Matcher(one_of=["a", 0]), 0, False),
        (Matcher(none_of=["a"]), "b", "a"),
        (Matcher(type=["number"]), 0.5, True),
        (Matcher(has=["a b"]), "a\n b", "ab"),
        (Matcher(lacks=["é"]), ["e"], [{"url": "é"}]),
        (Matcher(in_order=["a", "b"]), "a b", "b a"),
        (Matcher(matches="^a"), "ab", "ba"),
        (Matcher(min=2), "ab", None),
        (Matcher(max=1), 1, [1, 2]),
    ],
)
def test_matchers(expected, meets, misses):
    assert not list(differences("it", meets, expected))
    assert list(differences("it", misses, expected))


TEXT = st.text(st.characters() | st.sampled_from("\x1b\0\ud83d\ufffe<&"), max_size=8)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
RESULTS = st.dictionaries(st.sampled_from(MirrorResult.__struct_encode_fields__), JSON, max_size=5)


@given(result=RESULTS | JSON, output=TEXT)
def test_any_answer_is_reported_harmlessly(result, output, cases):
    failures = compare(cases["content-metadata"], Observation(result=result))
    assert failures
    outcome = Outcome(id="x", level="contract", status="failed", failures=failures, output=output)
    report = Report("it", [outcome])
    assert reports.as_text(report).replace("\n", "").isprintable()
    assert json.loads(reports.as_json(report).encode())["failed"] == 1
    assert ElementTree.fromstring(reports.as_junit(report)).find(".//failure") is not None
