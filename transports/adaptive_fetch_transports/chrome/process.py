"""A Chrome of our own, with a throwaway profile and no traffic but a render's."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio

from adaptive_fetch.transport import FetchError
from adaptive_fetch_transports.chrome import trust

_START_SECONDS = 30.0
# A path for a Unix socket has about 100 bytes, and Chrome adds 45 to the profile's.
_LONGEST_TEMPORARY_PATH = 30

_FEATURES_OFF = (
    # Services that call home
    "AutofillServerCommunication",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    # The URL is loaded as it was given.
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    # Processes and frames that a tab of one page never uses
    "BackForwardCache",
    "Prerender2",
    "RenderDocument",
    "SpareRendererForSitePerProcess",
    # Parts of the window that are web pages themselves, and would be built for every context
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
)
_FLAGS = (
    "--headless",
    "--remote-debugging-port=0",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    # Each context has a proxy of its own, on loopback. All else finds no proxy and no name.
    "--proxy-server=http://nowhere.invalid",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-sync",
    "--no-pings",
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--block-new-web-contents",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--window-size=1280,1024",
)
# Each context has a window, whose toolbar is not drawn in full screen. Only on Linux is the screen
# of a headless Chrome sure to be none that a person sees.
FULL_SCREEN = sys.platform == "linux"
_FULL_SCREEN_FLAGS = (
    "--kiosk",  # Or each window would show how to leave full screen.
    "--screen-info={1280x1024}",
    "--ozone-override-screen-size=1280,1024",  # The same, for an older Chrome.
)


def command(program: str, profile: str) -> list[str]:
    # Chrome refuses to run its sandbox as root; everyone else keeps it.
    root = sys.platform != "win32" and os.geteuid() == 0
    flags = _FLAGS + _FULL_SCREEN_FLAGS * FULL_SCREEN + ("--no-sandbox",) * root
    return [program, f"--user-data-dir={profile}", *flags]


@asynccontextmanager
async def launched(program: str) -> AsyncIterator[str]:
    """Chrome's WebSocket URL. Threads do the waiting, as some event loops run no subprocess."""
    try:
        short = sys.platform == "win32" or len(tempfile.gettempdir()) <= _LONGEST_TEMPORARY_PATH
        elsewhere = "/tmp" if not short and os.access("/tmp", os.W_OK) else None
        profile = tempfile.mkdtemp(prefix="adaptive-fetch-", dir=elsewhere)
    except OSError:
        raise FetchError("chrome_missing", "no temporary folder can be written") from None
    keeper = None
    try:
        variables = await anyio.to_thread.run_sync(trust.environment, _python(), profile)
        try:
            keeper = _start_keeper(program, profile, variables)
        except OSError as error:
            raise FetchError("chrome_missing", f"{error.strerror}") from None
        assert keeper.stdout is not None
        line = b"it did not open its debugging port"
        with anyio.move_on_after(_START_SECONDS):
            line = await anyio.to_thread.run_sync(keeper.stdout.readline, abandon_on_cancel=True)
        answer = line.decode(errors="replace").strip()
        if not answer.startswith("ws://"):
            raise FetchError("chrome_missing", f"{program} failed to start ({answer[-300:]})")
        yield answer
    finally:
        with anyio.CancelScope(shield=True):
            _dismiss(keeper)
            await anyio.to_thread.run_sync(_clean_up, keeper, profile)


def _start_keeper(
    program: str, profile: str, variables: dict[str, str]
) -> "subprocess.Popen[bytes]":
    # Whatever Chrome would write to the home folder, which may be read-only, goes with the profile.
    folders = ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMPDIR")
    keeper = subprocess.Popen(
        [_python(), "-I", "-S", str(Path(__file__).with_name("keeper.py"))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        env=os.environ | dict.fromkeys(folders, profile) | variables,
        start_new_session=True,  # A signal to the owner's group must leave it time to clean up.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert keeper.stdin is not None
    keeper.stdin.write(json.dumps([profile, command(program, profile)]).encode() + b"\n")
    return keeper


def _python() -> str:
    """Inside uWSGI or a frozen application, `sys.executable` is that program instead."""
    if Path(sys.executable).name.lower().startswith(("python", "pypy")):
        return sys.executable
    return shutil.which("python3") or shutil.which("python") or sys.executable


def _dismiss(keeper: "subprocess.Popen[bytes] | None") -> None:
    if keeper is not None and keeper.stdin is not None:
        with suppress(OSError), keeper.stdin:
            keeper.stdin.write(b"\n")  # A forked child of ours may hold the pipe open.


def _clean_up(keeper: "subprocess.Popen[bytes] | None", profile: str) -> None:
    if keeper is not None and keeper.stdout is not None:
        with suppress(subprocess.TimeoutExpired), keeper.stdout:
            if keeper.wait(10) < 0:  # It was killed, and Chrome writes to its profile as it exits.
                time.sleep(1)
    shutil.rmtree(profile, ignore_errors=True)
