"""A module that exports `runAdaptiveFetch`, in a new Node process for each case."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import structs

from adaptive_fetch_conformance.case import Case
from adaptive_fetch_conformance.loading import UsageError
from adaptive_fetch_conformance.observation import Observation
from adaptive_fetch_conformance.targets.process import run_process

ADAPTER = Path(__file__).parents[1] / "node" / "adapter.mjs"
OLDEST_NODE = 20
_PASSED_ON = ("NODE_OPTIONS", "NODE_PATH", "LD_LIBRARY_PATH", "SYSTEMROOT")


class NodeTarget:
    def __init__(self, module: Path) -> None:
        if not module.is_file():
            raise UsageError(f"{module} is not a file; give the one that exports runAdaptiveFetch")
        self.name = f"the Node module {module}"
        self._command = [_find_node(), str(ADAPTER), str(module.resolve())]

    def cannot_run(self, case: Case) -> str | None:
        return None

    async def observe(self, case: Case, seconds: float) -> Observation:
        with TemporaryDirectory(ignore_cleanup_errors=True) as home:
            asked, answered = Path(home, "case.json"), Path(home, "observation.json")
            asked.write_text(json.dumps(msgspec.to_builtins(case)))
            # With no PATH a mirror finds no yt-dlp or curl, which would use the real network.
            env = {"PATH": "", "HOME": home, "USERPROFILE": home}
            env |= {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
            ended = await run_process([*self._command, str(asked), str(answered)], env, seconds)
            try:
                seen = msgspec.convert(json.loads(answered.read_bytes()), Observation)
            except (OSError, ValueError, RecursionError):
                fault = ended.fault or f"Node ended with status {ended.status} and no result"
                seen = Observation(faults=[fault])
        return structs.replace(seen, output=ended.printed)

    def verdict_on_run(self) -> str | None:
        return None


def _find_node() -> str:
    """The program itself: a version manager's shim does not work without PATH and HOME."""
    words = []
    if node := shutil.which("node"):
        script = "parseInt(process.versions.node) + ' ' + process.execPath"
        asked = subprocess.run([node, "-p", script], capture_output=True, encoding="utf-8")
        words = asked.stdout.strip().split(" ", 1)
    if len(words) != 2 or not words[0].isdigit() or int(words[0]) < OLDEST_NODE:
        raise UsageError(f"--node-module needs Node {OLDEST_NODE} or later as `node` on the PATH")
    return words[1]
