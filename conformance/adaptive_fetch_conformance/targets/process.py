"""Runs a program that may crash, hang or print without end, and leaves nothing of it behind."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

import anyio
from anyio.abc import ByteReceiveStream, Process
from msgspec import Struct

MOST_OUTPUT = 16 * 2**20


class Ended(Struct, frozen=True):
    status: int | None = None
    stdout: bytes = b""
    stderr: bytes = b""
    fault: str | None = None  # Why it did not end by itself.

    @property
    def printed(self) -> str:
        return b"\n".join(filter(None, [self.stdout, self.stderr])).decode(errors="replace")


async def run_process(command: Sequence[str], env: Mapping[str, str], seconds: float) -> Ended:
    try:
        process = await anyio.open_process(
            command, env=env, stdin=subprocess.DEVNULL, start_new_session=True
        )
    except (OSError, ValueError) as error:
        return Ended(fault=f"it could not be started: {error}")
    stdout, stderr = bytearray(), bytearray()
    status, fault = None, None

    async def collect(stream: ByteReceiveStream | None, into: bytearray) -> None:
        nonlocal fault
        assert stream is not None
        async for piece in stream:
            into += piece
            if len(into) > MOST_OUTPUT:
                fault = f"it printed more than {MOST_OUTPUT // 2**20} MiB"
                tasks.cancel_scope.cancel()
                return

    async with process:
        try:
            with anyio.move_on_after(seconds):
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(collect, process.stdout, stdout)
                    tasks.start_soon(collect, process.stderr, stderr)
                    # asyncio's `wait` also waits for the pipes, which a child may hold open.
                    while process.returncode is None:
                        with anyio.move_on_after(0.2):
                            await process.wait()
                    status = process.returncode
                    _end(process)
        finally:
            if status is None:
                _end(process)
    if status is None:
        fault = fault or f"it gave no result in {seconds:g} s, and was stopped"
    return Ended(status, bytes(stdout), bytes(stderr), fault)


def _end(process: Process) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
