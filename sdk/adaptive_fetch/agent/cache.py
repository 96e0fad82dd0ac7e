"""The few pages that a model is reading now."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from time import monotonic

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.result import Result
from adaptive_fetch.ladder.report import as_requested
from adaptive_fetch.safety.urls import typed_url

MOST_PAGES = 16
MOST_CHARACTERS = 4_000_000


def page_key(url: str) -> str:
    """The same for each spelling of one URL, and for its `Result.url`. It may hold a secret."""
    requested = as_requested(str(url))
    try:
        return typed_url(requested).href
    except FetchError:
        return requested


class PageCache:
    """Drops the least recently used page, but never the only one. Any thread may use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pages: OrderedDict[Hashable, tuple[float, Result]] = OrderedDict()

    def get(self, key: Hashable, max_age: float) -> Result | None:
        with self._lock:
            if key not in self._pages:
                return None
            self._pages.move_to_end(key)
            stored_at, result = self._pages[key]
        return result if monotonic() - stored_at <= max_age else None

    def put(self, key: Hashable, result: Result) -> None:
        with self._lock:
            self._pages[key] = monotonic(), result
            self._pages.move_to_end(key)
            while len(self._pages) > 1 and self._is_over():
                self._pages.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._pages.clear()

    def _is_over(self) -> bool:
        characters = sum(len(result.content) for _, result in self._pages.values())
        return len(self._pages) > MOST_PAGES or characters > MOST_CHARACTERS
