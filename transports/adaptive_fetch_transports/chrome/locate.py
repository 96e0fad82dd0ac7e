"""Where Chrome, Chromium and Edge keep their programs and profiles. Nothing is downloaded."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from adaptive_fetch.transport import FetchError

# The headless shell comes first: it makes a context several times faster.
_COMMANDS = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge-stable",
    "microsoft-edge",
    "chrome",
    "msedge",
)
_LINUX_PROGRAMS = (
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
    "/opt/microsoft/msedge/msedge",
)
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)


def find_program(path: str | os.PathLike[str] | None, platform: str = sys.platform) -> str:
    if path is not None:
        given = Path(os.path.expanduser(path))  # noqa: PTH111 (it never raises)
        if given.suffix == ".app":
            given = _inside(given)
        if found := shutil.which(str(given)) or shutil.which(os.fspath(path)):
            return found
        raise FetchError("chrome_missing", f"chrome_path is not a program ({os.fspath(path)})")
    for place in (*_COMMANDS, *_usual_places(platform)):
        if found := shutil.which(place):
            return found
    raise FetchError("chrome_missing", "no Chrome, Chromium or Edge was found")


def profiles(platform: str = sys.platform) -> list[Path]:
    """The default user data folders, in which a running Chrome writes DevToolsActivePort."""
    if platform == "darwin":
        base = _home() / "Library/Application Support"
        return [base / name for name in ("Google/Chrome", "Chromium", "Microsoft Edge")]
    if platform == "win32":
        base = Path(os.environ.get("LOCALAPPDATA") or _home() / "AppData/Local")
        names = ("Google/Chrome", "Chromium", "Microsoft/Edge")
        return [base / name / "User Data" for name in names]
    config = os.environ.get("CHROME_CONFIG_HOME") or os.environ.get("XDG_CONFIG_HOME")
    base = Path(config or _home() / ".config")
    chosen = os.environ.get("CHROME_USER_DATA_DIR")
    return [
        *([Path(chosen)] if chosen else []),
        *(base / name for name in ("google-chrome", "chromium", "microsoft-edge")),
        _home() / "snap/chromium/common/chromium",
    ]


def _usual_places(platform: str) -> Iterator[str]:
    if platform == "darwin":
        for folder in (Path("/Applications"), _home() / "Applications"):
            yield from (str(_inside(folder / f"{app}.app")) for app in _MAC_APPS)
    elif platform == "win32":
        roots = [
            os.environ.get(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
        ]
        yield from (str(Path(root, name)) for name in _WINDOWS_PROGRAMS for root in roots if root)
    else:
        yield from _LINUX_PROGRAMS


def _inside(app: Path) -> Path:
    return app / "Contents/MacOS" / app.stem


def _home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 (it never raises)
