"""What goes to standard error: a bar on a terminal, failures, and the closing count."""

import errno
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from adaptive_fetch import HumanRequest, Result

_SECONDS_BETWEEN_LINES = 10  # Where standard error is a log, which a bar would flood.


class Progress:
    def __init__(self, total: int, *, shown: bool) -> None:
        self.verdicts: Counter[str] = Counter()
        self.all_ok = True
        self._total = total
        self._shown = shown
        self._last_line = time.monotonic()
        self._bar = None
        if shown and sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(total=total, unit="page", leave=False, dynamic_ncols=True)

    def count(self, result: Result) -> None:
        self.verdicts[result.verdict] += 1
        self.all_ok &= result.ok
        if self._bar is not None:
            self._bar.update()
        elif self._shown and time.monotonic() > self._last_line + _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.say(f"{self.verdicts.total()} of {self._total} URLs so far")

    def say(self, text: str) -> None:
        with self.hidden():
            try:
                print(text, file=sys.stderr, flush=True)
            except OSError as error:
                if error.errno != errno.EIO:
                    raise
                # The terminal has closed, but the results may be going to a file.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())

    async def ask(self, request: HumanRequest) -> None:
        self.say(f"\a{request.message}")

    @contextmanager
    def hidden(self) -> Iterator[None]:
        if self._bar is None:
            yield
        else:
            with self._bar.external_write_mode():
                yield

    def close(self, *, interrupted: bool) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
        done = self.verdicts.total()
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.verdicts.most_common())
        if interrupted:
            self.say(f"Interrupted after {done} of {self._total} URLs{counts and ': '}{counts}")
        elif self._shown:
            self.say(f"{done} URL{'s' * (done != 1)}: {counts}")
