"""Prints in input order what finishes in any order."""

from collections.abc import Callable, Sequence
from tempfile import SpooledTemporaryFile

from adaptive_fetch import redact


class InputOrder:
    """What waits behind a slow URL goes to a temporary file, so that fetching never has to wait."""

    def __init__(self, urls: Sequence[str], write: Callable[[str], None]) -> None:
        self._write = write
        self._places: dict[str, list[int]] = {}
        for place in reversed(range(len(urls))):
            self._places.setdefault(_key(urls[place]), []).append(place)
        self._next = 0
        self._waiting: dict[int, tuple[int, int]] = {}  # By place: its offset and size.
        self._spool = SpooledTemporaryFile(max_size=16 * 2**20)  # noqa: SIM115

    def add(self, url: str, text: str) -> None:
        place = self._places[_key(url)].pop()
        if place != self._next:
            self._waiting[place] = self._spool.seek(0, 2), self._spool.write(text.encode())
            return
        self._write(text)
        self._next += 1
        while self._next in self._waiting:
            self._release(self._next)
            self._next += 1
        if not self._waiting:
            self._spool.truncate(0)

    def close(self) -> None:
        """Print what has finished, even though an earlier URL has not."""
        with self._spool:
            for place in sorted(self._waiting):
                self._release(place)

    def _release(self, place: int) -> None:
        offset, size = self._waiting.pop(place)
        self._spool.seek(offset)
        self._write(self._spool.read(size).decode())


def _key(url: str) -> str:
    """The same for a URL as typed and as its result has it: without password or controls."""
    url = url if url.isprintable() else "".join(filter(str.isprintable, url))
    return redact(url).rpartition("@")[2] if "@" in url else url
