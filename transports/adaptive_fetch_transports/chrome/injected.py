"""The scripts that run in a page. Each file in `scripts/` is one JavaScript function."""

import json
from functools import cache
from pathlib import Path

WATCHER = "window[Symbol.for('adaptive-fetch')]"  # Where `watch.js` leaves its functions.
# A script gets these others as its first arguments.
_PARTS = {
    "read": "controls showing layout tags frames tables tabs panels pagers rows marks",
    "watch": "pending text scrolling",
}


def invocation(name: str, *arguments: object) -> str:
    """The source of a call. Its arguments are always our own, never a page's."""
    parts = "".join(f"{_source(part)}," for part in _PARTS.get(name, "").split())
    return f"({_source(name)})({parts}...{json.dumps(arguments)})"


@cache
def _source(name: str) -> str:
    return (Path(__file__).parent / "scripts" / f"{name}.js").read_text("utf-8")
