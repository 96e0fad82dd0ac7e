"""A closed terminal: SIGHUP, often twice, and a standard error that takes no more writes."""

import json
import os
import select
import signal
import subprocess
import sys
import threading

import pytest

from support.pages import TITLE, article
from support.server import Reply

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's terminals")
COMMAND = [sys.executable, "-m", "adaptive_fetch_cli", "--json", "--allow-host", "127.0.0.1"]
IGNORING = ["exec 2>/dev/null nohup", 'trap "" HUP; exec']  # The second keeps its terminal.


@pytest.fixture
def batch(site, other_site, tmp_path):
    """Starts a batch whose last three results wait behind its first, and closes its terminal."""
    released, started = threading.Event(), []
    slow = other_site.add("/slow", lambda _: released.wait() and Reply(article()))
    # More than a pipe holds, so that the command is still printing until it is read.
    long = article(extra="".join(f"<p>The wheel turned on day {n}, too.</p>" for n in range(3000)))
    urls = [slow, *(site.add(f"/{n}", long) for n in range(3))]

    def start(*flags, before=()):
        window, terminal = os.openpty()
        command = [*before, *COMMAND, "--no-browser", "--whole-page", "-o", tmp_path, *flags, *urls]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": terminal}
        started.append(process := subprocess.Popen(command, **streams, process_group=0))
        os.close(terminal)
        while len(list(tmp_path.glob("*.md"))) < 3 and process.poll() is None:
            released.wait(0.02)
        os.close(window)
        return process

    yield start, urls, released
    released.set()
    for process in started:
        with process:
            process.kill()


@pytest.mark.parametrize(("workers", "unbuffered"), [("0", ""), ("2", ""), ("0", "1")])
def test_a_hang_up_keeps_what_has_finished(batch, tmp_path, monkeypatch, workers, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    start, urls, released = batch
    process = start("--processes", workers, "--record", tmp_path / "run.har")
    os.killpg(process.pid, signal.SIGHUP)
    select.select([process.stdout], [], [], 30)
    os.killpg(process.pid, signal.SIGHUP)
    released.wait(0.2)  # The write that it meets must still find the pipe full.
    lines = process.communicate()[0].splitlines()
    assert [json.loads(line)["url"] for line in lines] == urls[1:]
    assert process.returncode == 129
    assert TITLE in (tmp_path / "run.har").read_text()


@pytest.mark.parametrize("before", [["sh", "-c", f'{way} "$@"', "sh"] for way in IGNORING])
def test_a_batch_that_ignores_the_hang_up_runs_to_its_end(batch, before):
    start, urls, released = batch
    process = start("--processes", "2", before=before)
    os.killpg(process.pid, signal.SIGHUP)
    released.set()
    results = [json.loads(line) for line in process.communicate()[0].splitlines()]
    assert [(each["url"], each["ok"]) for each in results] == [(url, True) for url in urls]
    assert process.returncode == 0
