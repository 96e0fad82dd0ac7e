"""A loader's URLs: lazy where they were given so, and each read once in a load."""

import itertools
from collections.abc import Iterable, Iterator

from langchain_core.documents import Document

from adaptive_fetch import Result
from adaptive_fetch_langchain.documents import document_id


class Remembered:
    """A generator that can be gone through again, so that a second load is not silently empty."""

    def __init__(self, urls: Iterable[str]) -> None:
        self._source = iter(urls)
        self._taken: list[str] = []
        self._error: Exception | None = None

    def __iter__(self) -> Iterator[str]:
        for index in itertools.count():
            if index == len(self._taken):
                if self._error is not None:
                    raise self._error
                try:
                    self._taken.append(next(self._source))
                except StopIteration:
                    return
                except Exception as error:
                    self._error = error
                    raise
            yield self._taken[index]


class Run:
    """One load. Repeats are left out, as a store refuses two Documents with the same id."""

    def __init__(self, urls: Iterable[str], selector: str | None) -> None:
        self.failures: list[Result] = []
        self._selector = selector
        self._places: dict[str | None, int] = {}  # By id.
        self.urls: Iterable[str] = filter(self._is_new, urls)
        self.total = None
        if isinstance(urls, list):
            self.urls = list(self.urls)
            self.total = len(self.urls)

    def sorted(self, documents: list[Document]) -> list[Document]:
        """Put the Documents, and the failures, in input order."""
        self.failures.sort(key=lambda each: self._place(document_id(each.url, self._selector)))
        return sorted(documents, key=lambda each: self._place(each.id))

    def _place(self, page_id: str | None) -> int:
        return self._places.get(page_id, len(self._places))

    def _is_new(self, url: str) -> bool:
        place = len(self._places)
        return self._places.setdefault(document_id(url, self._selector), place) == place
