"""Asks an installed yt-dlp to describe a media page. It downloads nothing."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys

import anyio
from anyio.abc import Process

from adaptive_fetch.endpoints.exchange import MOST_PLAYLIST_ENTRIES, Unavailable

MOST_OUTPUT_BYTES = 32 * 2**20

_ARGUMENTS = (
    "-J",
    "--ignore-config",  # A user's configuration could add cookies, commands or downloads.
    "--no-cache-dir",
    "--no-playlist",
    "--flat-playlist",
    f"--playlist-end={MOST_PLAYLIST_ENTRIES}",
    *("--use-extractors", "default,-generic"),  # The generic one follows links to any host.
    "--no-geo-bypass",  # By default it would claim an address in another country.
    "--ignore-no-formats-error",
    "--write-subs",  # Some sites list captions only when asked; under -J nothing is written.
)


def installed() -> str | None:
    return shutil.which("yt-dlp")


async def describe(program: str, url: str, proxy: str | None, seconds: float) -> bytes:
    """The JSON that yt-dlp prints. Raises Unavailable if it fails or takes too long."""
    # The proxy that the core chose is the only one. A command line is public, so a proxy with a
    # password goes by the environment alone.
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    command = [program, *_ARGUMENTS]
    if proxy:
        environment |= dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), proxy)
        command += [] if "@" in proxy else ["--proxy", proxy]
    try:
        process = await anyio.open_process(
            [*command, "--", url],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
        )
    except (OSError, NotImplementedError):  # Some event loops cannot start processes.
        raise Unavailable("yt-dlp could not be started") from None
    try:
        with anyio.move_on_after(seconds):
            return await _output(process)
        raise Unavailable(f"yt-dlp did not finish in {seconds:.3g} s")
    finally:
        _kill(process)
        with anyio.move_on_after(5, shield=True):
            await process.aclose()


async def _output(process: Process) -> bytes:
    assert process.stdout is not None
    output = bytearray()
    async for chunk in process.stdout:
        output += chunk
        if len(output) > MOST_OUTPUT_BYTES:
            raise Unavailable(f"yt-dlp printed over {MOST_OUTPUT_BYTES:,} bytes")
    if status := await process.wait():
        raise Unavailable(f"yt-dlp ended with status {status}")
    return bytes(output)


def _kill(process: Process) -> None:
    if process.returncode is None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:  # With the JavaScript runtime that it may have started.
                os.killpg(process.pid, signal.SIGKILL)
