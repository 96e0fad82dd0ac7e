"""A command in any language, run once for each case against a server on loopback."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Iterator

import msgspec
from msgspec import structs

from adaptive_fetch_conformance.case import Case, Options
from adaptive_fetch_conformance.loading import UsageError
from adaptive_fetch_conformance.observation import Observation, Thrown
from adaptive_fetch_conformance.targets.process import Ended, run_process
from adaptive_fetch_conformance.targets.stage import Stage

_OUT_OF_REACH = {
    "guard": "a command that may read loopback cannot show its guard, and might dial the address",
    "names": "the case depends on host names, DNS or TLS, which a loopback server cannot give",
    "browser": "a recorded browser, or the lack of one, cannot be put into a command",
}
_ALLOW_LOOPBACK = ["--allow-host", "127.0.0.1"]
_USAGE_ERROR = 2


class CommandTarget:
    def __init__(self, command: str) -> None:
        try:
            self._command = shlex.split(command, posix=os.name != "nt")
        except ValueError as error:
            raise UsageError(f"--command: {error}") from None
        if not self._command or not shutil.which(self._command[0]):
            raise UsageError(f"--command: there is no program to run in {command!r}")
        self.name = f"the command {command}"
        self._added: list[str] = []
        self._ran = self._fetched = False

    def cannot_run(self, case: Case) -> str | None:
        return next((why for need, why in _OUT_OF_REACH.items() if need in case.needs), None)

    async def observe(self, case: Case, seconds: float) -> Observation:
        with Stage(case) as stage:
            env = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
            proxies = {"http_proxy": stage.proxy, "https_proxy": stage.proxy}
            for name, value in (proxies | {"no_proxy": "127.0.0.1,localhost"}).items():
                env[name] = env[name.upper()] = value
            command = [*self._command, stage.local_url(case.url), "--json", *_flags(case.options)]
            ended = await run_process([*command, *(added := self._added)], env, seconds)
            if not added and not stage.was_reached and _asks_for_allow_host(ended):
                self._added = _ALLOW_LOOPBACK
                ended = await run_process([*command, *self._added], env, seconds)
        self._ran = True
        self._fetched |= stage.was_reached
        seen = _read(ended, case)
        return structs.replace(seen, result=stage.public(seen.result), requests=stage.requests)

    def verdict_on_run(self) -> str | None:
        if self._ran and not self._fetched:
            return (
                "Nothing was fetched from the loopback server. Add the flag that allows loopback "
                "to --command; if there is none, as in agbrowse, use --node-module."
            )
        return None


def _asks_for_allow_host(ended: Ended) -> bool:
    """Whether it refused loopback and named the flag that allows it, as ours does."""
    return ended.status == 0 and _ALLOW_LOOPBACK[0] in ended.printed


def _flags(options: Options) -> Iterator[str]:
    for name, value in msgspec.to_builtins(options).items():
        flag = re.sub("(?=[A-Z])", "-", name).lower()
        if name == "headers":
            for header, text in value.items():
                yield from ("--header", f"{header}: {text}")
        elif name == "allowHosts":
            for host in value:
                yield from ("--allow-host", host)
        elif not isinstance(value, bool):
            yield from (f"--{flag}", str(value))
        elif value != (name == "publicEndpoints"):  # The one switch that is on by default.
            yield f"--{flag}" if value else f"--no-{flag}"


def _read(ended: Ended, case: Case) -> Observation:
    printed, code = ended.printed, case.expect.may_throw
    if ended.fault:
        return Observation(faults=[ended.fault], output=printed)
    if ended.status == _USAGE_ERROR and case.expect.rejects:
        return Observation(thrown=Thrown(printed))
    if ended.status and code and code in printed:
        return Observation(thrown=Thrown(printed, code))
    faults = [f"it ended with status {ended.status}"] if ended.status else []
    try:
        result = json.loads(ended.stdout.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        faults.append(f"its output is not one JSON value in UTF-8: {error}")
        return Observation(faults=faults, output=printed)
    return Observation(result=result, faults=faults, output=ended.stderr.decode(errors="replace"))
