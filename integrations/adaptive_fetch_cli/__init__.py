"""The `adaptive-fetch` command. See docs/cli.md."""

import gc
import os
import sys
from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # The process is ours.
        arguments = sys.argv[1:]
        _start_lightly()
    from adaptive_fetch_cli.command import run

    try:
        return run(arguments)
    except KeyboardInterrupt:
        return 130


def _start_lightly() -> None:
    """For one page, nearly all of the time goes on imports."""
    # The extraction model's matrices are tiny: starting a pool of threads costs more than it gives.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # httpcore imports trio wherever it is installed, and the command runs on asyncio.
    sys.modules.setdefault("trio", None)  # type: ignore[arg-type]
    # Imports make many objects and no garbage. The first result switches the collector on again.
    gc.disable()
