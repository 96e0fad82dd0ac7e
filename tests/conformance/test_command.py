"""`--command`, on our own CLI and on commands that misbehave."""

import json
import re
import shlex
import sys
import time
from pathlib import Path

import pytest

CLI = f"{shlex.quote(sys.executable)} -m adaptive_fetch_cli"
PATIENT = ("--timeout", 120)


def script(text):
    return shlex.join(["sh", "-c", text, "mirror"])


def test_our_cli_passes(run, cases):
    status, report = run("--command", f"{CLI} --allow-private-network", "--jobs", 4, *PATIENT)
    assert [case for case in report["cases"].values() if case["status"] == "failed"] == []
    assert status == 0
    assert report["passed"] > 100
    for id, case in report["cases"].items():
        out_of_reach = bool(set(cases[id].needs) - {"pdf"})
        assert (case["status"] == "skipped") == bool(case["reason"]) == out_of_reach


def test_the_flag_that_a_refusal_names_is_added(run):
    status, _ = run("--command", CLI, *PATIENT, only=["shape-final-url"])
    assert status == 0


def test_a_run_that_fetches_nothing_fails(run, tmp_path):
    refusing = script("echo 'private-network: not allowed' >&2; echo invalid-url; exit 1")
    junit = tmp_path / "junit.xml"
    status, report = run("--command", refusing, "--junit", junit, only=["refuses-words"])
    assert (status, report["passed"], report["failed"]) == (1, 1, 0)
    assert "--node-module" in report["error"]
    assert "--node-module" in junit.read_text()


@pytest.mark.parametrize(
    ("misdeed", "said", "shown"),
    [
        ("echo boom >&2; exit 7", "status 7", "boom"),
        ("echo boom; kill -SEGV $$", "status -11", "boom"),
        ("echo Welcome; echo '{}'", "not one JSON value", "Welcome"),
        ("printf 'caf\\351'", "UTF-8", "caf"),
        ("echo '[1]'", "[1]", ""),
        ("true", "not one JSON value", ""),
        ("yes boom", "more than 16 MiB", "boom"),
    ],
)
def test_a_misdeed_fails_its_case_and_the_run_goes_on(misdeed, said, shown, run):
    ids = ["shape-trace", "option-wrong-browser"]
    status, report = run("--command", script(misdeed), *PATIENT, only=ids)
    assert (status, report["failed"]) == (1, 2)
    case = report["cases"]["shape-trace"]
    assert said in case["failures"][0]["actual"]
    assert shown in case["output"]
    assert len(case["output"]) < 3000


@pytest.mark.parametrize(("end", "seconds", "said"), [("wait", 1, "in 1 s"), ("", 120, "JSON")])
def test_no_child_outlives_its_case(end, seconds, said, run):
    command = script(f"sleep 600 & echo $!; echo waiting; {end}")
    _, report = run("--command", command, "--timeout", seconds, only=["shape-trace"])
    case = report["cases"]["shape-trace"]
    assert said in case["failures"][0]["actual"]
    stat = f"/proc/{case['output'].split()[0]}/stat"
    for _ in range(500):
        try:
            if " Z " in Path(stat).read_text():
                return
        except OSError:
            return
        time.sleep(0.01)
    pytest.fail("the child is still running")


def test_a_request_for_the_internet_is_seen_and_goes_nowhere(run):
    program = (
        "import os, socket; port = int(os.environ['HTTPS_PROXY'].rpartition(':')[2]);"
        "proxy = socket.create_connection(('127.0.0.1', port));"
        "proxy.sendall(b'CONNECT r.jina.ai:443 HTTP/1.1\\r\\n\\r\\n');"
        "assert b'502' in proxy.recv(99); print('{}')"
    )
    command = shlex.join([sys.executable, "-S", "-c", program])
    _, report = run("--command", command, *PATIENT, only=["opt-in-reader-off"])
    assert "https://r.jina.ai/" in json.dumps(report["cases"]["opt-in-reader-off"]["failures"])


def test_a_secret_on_stderr_is_a_leak(run):
    command = script(f'echo "reading $1" >&2; exec {CLI} --allow-host 127.0.0.1 "$@"')
    _, report = run("--command", command, *PATIENT, only=["redacts-query"])
    assert {each["what"] for each in report["cases"]["redacts-query"]["failures"]} == {"the log"}


def test_a_command_is_given_no_address_but_ours(run, cases):
    _, report = run("--command", script('echo "$@"'), *PATIENT)
    given = " ".join(case["output"] for case in report["cases"].values())
    assert set(re.findall(r"://(?:[^/@ ]*@)?([^/: ]*)", given)) == {"127.0.0.1", ""}


@pytest.mark.parametrize("command", ["", "no-such-mirror fetch", "sh 'open"])
def test_a_wrong_command_is_a_usage_error(command, usage_error):
    assert "--command" in usage_error("--command", command)
