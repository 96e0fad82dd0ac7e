"""For one page, nearly all of the time goes on imports. These put each where it costs least."""

import gc
import importlib
import os
import sys


def start_lightly() -> None:
    # The extraction model's matrices are tiny: starting a pool of threads costs more than it gives.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # httpcore imports trio wherever it is installed, and the command runs on asyncio.
    sys.modules.setdefault("trio", None)  # type: ignore[arg-type]
    # Imports make many objects and no garbage. The first result switches the collector on again.
    gc.disable()


def load_for_the_request() -> None:
    """httpcore without HTTP/2 and SOCKS, which it imports again for a connection that uses them."""
    sys.modules.update(h2=None, socksio=None)  # type: ignore[call-overload]
    try:
        importlib.import_module("httpcore")
    finally:
        del sys.modules["h2"], sys.modules["socksio"]


def load_for_the_answer() -> None:
    """What extraction needs, while the other thread waits for the server.

    Only libraries: two threads that import one package of ours could meet in a cycle.
    """
    for library in ("turbohtml", "numpy"):
        importlib.import_module(library)
