"""A program that stands between the owner and its Chrome, and outlives both by a moment.

A killed owner can clean up nothing, but the system then closes its end of our standard input.
At that, or when Chrome exits, this ends all of Chrome's processes and removes its profile.

Input: one line, the JSON of [profile, command]. Output: one line, Chrome's WebSocket URL or
else the reason why there is none. It uses only the standard library, and runs with `-I -S`.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

_LISTENING = b"DevTools listening on "
_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    owner = os.getppid()
    profile, command = json.loads(sys.stdin.buffer.readline())
    over = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    _adopt_orphans()
    chrome = None
    try:
        lifeline = _lifeline()
        chrome = subprocess.Popen(
            [*command, "--remote-debugging-pipe"] if lifeline else command,
            pass_fds=lifeline,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        for watch in (lambda: os.read(0, 1), lambda: _relay(chrome)):
            threading.Thread(target=_until, args=(watch, over), daemon=True).start()
        # A forked copy of the owner would hold our input open.
        while not over.wait(0.5) and os.getppid() == owner:
            pass
    except OSError as error:
        _say(str(error.strerror).encode())
    finally:
        if chrome is not None:
            _end(chrome)
        for _ in range(20):  # Windows frees a file a moment after its process has gone.
            shutil.rmtree(profile, ignore_errors=True)
            if not os.path.exists(profile):  # noqa: PTH110 (pathlib is slow to import)
                break
            time.sleep(0.1)
        os._exit(0)


def _lifeline() -> tuple[int, ...]:
    """Descriptors 3 and 4, a debugging pipe whose end makes Chrome exit if we are killed too."""
    if sys.platform == "win32":
        return ()
    commands, ours = os.pipe()
    os.dup(ours)  # Stays open for as long as we live, whatever is put in its place below.
    answers = os.pipe()[1]
    return os.dup2(commands, 3), os.dup2(answers, 4)


def _until(watch: Callable[[], object], over: threading.Event) -> None:
    watch()
    over.set()


def _relay(chrome: "subprocess.Popen[bytes]") -> None:
    """Pass on the URL, and then drain Chrome's log until its last process has gone."""
    assert chrome.stderr is not None
    last = b""
    for line in chrome.stderr:
        if line.startswith(_LISTENING):
            _say(line.removeprefix(_LISTENING))
        elif line.strip() and b"FATAL" not in last:
            last = line
    _say(last or b"it exited without a message")


def _say(line: bytes) -> None:
    with suppress(OSError):
        os.write(1, line.strip()[:500] + b"\n")


def _adopt_orphans() -> None:
    """In a container nobody else may collect Chrome's helpers, which would stay as zombies."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _end(chrome: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(chrome.pid)], capture_output=True)
        return
    with suppress(OSError):
        os.killpg(chrome.pid, signal.SIGKILL)
    until = time.monotonic() + 2
    with suppress(ChildProcessError):
        while time.monotonic() < until:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                time.sleep(0.002)


if __name__ == "__main__":
    main()
