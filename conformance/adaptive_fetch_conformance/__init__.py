"""Recorded cases for a mirror of this reader, and a kit for transports. See docs/conformance.md."""

import sys
from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    from adaptive_fetch_conformance.cli import run

    try:
        return run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return 130
