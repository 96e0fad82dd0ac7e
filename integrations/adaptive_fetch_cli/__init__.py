"""The `adaptive-fetch` command. See docs/cli.md."""

import sys
from collections.abc import Sequence

from adaptive_fetch_cli.startup import start_lightly

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    in_own_process = arguments is None
    if arguments is None:
        arguments = sys.argv[1:]
        start_lightly()
    from adaptive_fetch_cli.command import run

    try:
        return run(arguments, in_own_process=in_own_process)
    except KeyboardInterrupt:
        return 130
