"""Reads the URLs and writes each result.

The fetches run in SyncFetcher's thread, so a pager that blocks the output times none of them out.
"""

import argparse
import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from adaptive_fetch import Result, SyncFetcher
from adaptive_fetch_cli import formats
from adaptive_fetch_cli.flags import in_flags
from adaptive_fetch_cli.progress import Progress
from adaptive_fetch_cli.startup import load_for_the_answer

# A worker takes about as long to start as this many pages take to extract.
_PAGES_FOR_A_WORKER = 100
_MOST_WORKERS = 4  # Beyond that, the one process that downloads is the limit.


def read_all(
    urls: list[str], options: dict[str, Any], flags: argparse.Namespace, *, is_batch: bool
) -> int:
    progress = Progress(len(urls), shown=is_batch and not flags.quiet)
    output = _Output(urls, flags, progress, is_batch=is_batch)
    options.setdefault("processes", worker_count(len(urls), _cores()))
    if options.get("browser_session") == "interactive" and sys.stderr.isatty():
        options["on_human"] = progress.ask
    with _Interruption() as interruption:
        try:
            with SyncFetcher(**options) as fetcher, fetcher.stream(urls) as results:
                load_for_the_answer()
                for result in results:
                    with interruption.put_off():
                        output.add(result)
                    if not gc.isenabled():
                        gc.freeze()  # Neither the batch nor the exit need scan the modules.
                        gc.enable()
        except KeyboardInterrupt:
            pass
        output.close()
    progress.close(interrupted=interruption.signal is not None)
    if interruption.signal is not None:
        return 128 + interruption.signal
    return 0 if progress.all_ok or flags.json else 1


def worker_count(pages: int, cores: int) -> int:
    workers = min(cores - 1, _MOST_WORKERS, pages // _PAGES_FOR_A_WORKER)
    return workers if workers >= 2 else 0


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class _Output:
    def __init__(
        self, urls: list[str], flags: argparse.Namespace, progress: Progress, *, is_batch: bool
    ) -> None:
        self._flags = flags
        self._progress = progress
        self._is_batch = is_batch
        self._order = None
        if len(urls) > 1 and not flags.unordered:
            from adaptive_fetch_cli.order import InputOrder

            self._order = InputOrder(urls, self._print)

    def add(self, result: Result) -> None:
        flags = self._flags
        saved = self._save(result) if flags.output_dir is not None and result.ok else ""
        if flags.json:
            text = result.to_json(trace=flags.trace) + "\n"
        elif flags.output_dir is not None:
            text = saved
        elif flags.quiet:
            text = formats.content(result)
        else:
            text = formats.plain(result, trace=flags.trace, with_url=self._is_batch)
        if text and self._is_batch and not flags.json and flags.output_dir is None:
            text += "\n"
        if not flags.json:
            self._remark_on(result)
        if self._order is not None:
            self._order.add(result.url, text)
        else:
            self._print(text)
        self._progress.count(result)

    def close(self) -> None:
        if self._order is not None:
            self._order.close()

    def _save(self, result: Result) -> str:
        from adaptive_fetch_cli.folder import save

        is_text = getattr(self._flags, "format", None) == "text"
        head = "" if self._flags.quiet or is_text else formats.front_matter(result)
        text = head + formats.content(result)
        return f"{save(self._flags.output_dir, result, text, '.txt' if is_text else '.md')}\n"

    def _remark_on(self, result: Result) -> None:
        """Put on standard error what the chosen output has no room for."""
        url = formats.shown_url(result.url)
        if self._flags.quiet or self._flags.output_dir is not None:
            if not result.ok:
                self._progress.say(f"{url}: {result.verdict}: {in_flags(result.summary)}")
            if self._flags.trace:
                self._progress.say(formats.attempts(result).rstrip())
        for warning in result.warnings:
            self._progress.say(f"{url}: warning: {in_flags(warning)}")

    def _print(self, text: str) -> None:
        with ExitStack() as stack:
            if sys.stdout.isatty():
                stack.enter_context(self._progress.hidden())
            sys.stdout.write(text)
            sys.stdout.flush()


class _Interruption(ExitStack):
    """Ctrl-C, SIGTERM or SIGHUP as a KeyboardInterrupt that never cuts a result in half."""

    signal: int | None = None
    _is_writing = False

    def __enter__(self) -> "_Interruption":
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                self.callback(signal.signal, number, signal.signal(number, self._handle))
            # `nohup` starts us with it ignored.
            if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
                before = signal.signal(signal.SIGHUP, self._hang_up)
                self.callback(signal.signal, signal.SIGHUP, before)
        return self

    def _hang_up(self, number: int, frame: object) -> None:
        """The shell and the kernel each send one, so a second is no sign of impatience."""
        if self.signal is None:
            self._handle(number, frame)

    def _handle(self, number: int, _frame: object) -> None:
        is_repeat, self.signal = self.signal is not None, number
        if is_repeat or not self._is_writing:
            raise KeyboardInterrupt

    @contextmanager
    def put_off(self) -> Iterator[None]:
        self._is_writing = True
        try:
            yield
        finally:
            self._is_writing = False
        if self.signal is not None:
            raise KeyboardInterrupt
