"""A progress bar where a person is looking."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LONG_LIST = 10


@contextmanager
def progress(total: int | None, wanted: bool | None) -> Iterator[Callable[[], object]]:
    """Gives the function to call for each finished URL."""
    if wanted is None:
        wanted = (total is None or total >= LONG_LIST) and _is_watched()
    if not wanted:
        yield lambda: None
        return
    # The plain bar also works in a notebook, where the widget needs a further package.
    from tqdm import tqdm

    with tqdm(total=total, desc="Reading pages", unit="page") as bar:
        yield bar.update


def _is_watched() -> bool:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return hasattr(shell, "kernel") or (sys.stderr is not None and sys.stderr.isatty())
