"""Which recorded answer belongs to a URL, where the recording holds URLs only redacted.

URLs that differ only in a secret would read the same, so the recorder writes a mark into each, as
in `?code=[redacted-5d41402abc4b]`. A recorded redirect names its target with the mark.
"""

import hashlib
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

import anyio.to_thread

from adaptive_fetch import redact
from adaptive_fetch.transport import FetchError

_REDACTED = "[redacted]"
_MARKED = re.compile(r"\[redacted-[\da-f]{1,12}\]")
# However slow the digest, guessing would find a password or a PIN, so these are only numbered.
_GUESSABLE = re.compile(r"(?i)(pass|pwd?|otp|pin)[^=&?/]{0,100}=\[redacted\]")
_log = logging.getLogger("adaptive_fetch_transports")

Normalise = Callable[[str], str]  # Gives one spelling for all the URLs that count as the same.
Answer = TypeVar("Answer")


def stored_urls(requests: Iterable[tuple[str, str]], normalise: Normalise) -> dict[str, str]:
    """What to record for each URL, from each request's exact URL and its redacted one."""
    stored: dict[str, str] = {}
    alike: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for url, redacted in requests:
        stored[url] = redacted
        if _REDACTED in redacted:
            alike[normalise(redacted)].append((url, normalise(url)))
    for group in alike.values():
        if len(group) == 1:
            continue
        keys = dict.fromkeys(key for _, key in group)
        # Repeats of one URL need no digest, only a number that shows them to be of one.
        digested = len(keys) > 1 and not _GUESSABLE.search(stored[group[0][0]])
        marks = {
            key: _digest(key) if digested else f"[redacted-{number}]"
            for number, key in enumerate(keys, 1)
        }
        stored |= {url: stored[url].replace(_REDACTED, marks[key], 1) for url, key in group}
    return stored


def is_marked(url: str) -> bool:
    return _MARKED.search(url) is not None


def _digest(url: str) -> str:
    """Slow, to make guessing dear. The rest of the URL is the secret's salt."""
    data = url.encode(errors="replace")
    digest = hashlib.scrypt(data, salt=b"adaptive-fetch", n=2**14, r=8, p=1, dklen=6)
    return f"[redacted-{digest.hex()}]"


class Answers(Generic[Answer]):
    """Recorded answers by URL. Repeats come in recorded order, and the last one stays."""

    def __init__(self, normalise: Normalise) -> None:
        self._normalise = normalise
        self._answers: dict[str, list[Answer]] = {}
        self._asked: Counter[str] = Counter()
        self._by_mark: dict[str, str] = {}
        # By their redacted form: the recorded URLs, and the pages that they gave.
        self._alike: dict[str, dict[str, None]] = defaultdict(dict)
        self._pages: dict[str, set[Hashable]] = defaultdict(set)
        self._unmarked: set[str] = set()

    def add(self, url: str, answer: Answer, page: Hashable) -> None:
        """`page` is what the answer shows, or None for a redirect or a failure."""
        key, redacted = self._normalise(url), self._redacted(url)
        self._answers.setdefault(key, []).append(answer)
        self._alike[redacted][key] = None
        self._pages[redacted].add(page)
        if mark := _MARKED.search(url):
            self._by_mark[mark[0]] = key
        elif _REDACTED in url:
            self._unmarked.add(key)

    async def take(self, url: str, request: str) -> Answer:
        """Raises FetchError, which names the `request`, unless one recorded URL is meant."""
        key = self._normalise(url)
        if key not in self._answers:
            key = await self._stand_in(url, request)
        answers, asked = self._answers[key], self._asked[key]
        self._asked[key] += 1
        if not asked and key in self._unmarked and len(self._pages[key] - {None}) > 1:
            _log.warning(
                "%s has several pages, which may be of different URLs: record it again", request
            )
        return answers[min(asked, len(answers) - 1)]

    def rewind(self) -> None:
        self._asked.clear()

    async def _stand_in(self, url: str, request: str) -> str:
        redacted = self._redacted(url)
        alike, pages = self._alike.get(redacted), self._pages.get(redacted, ())
        if not alike:
            raise FetchError("not_recorded", request)
        if len(alike) == 1 or (len(pages) == 1 and None not in pages):
            return next(iter(alike))
        mark = await anyio.to_thread.run_sync(_digest, self._normalise(url))
        if mark not in self._by_mark:
            raise FetchError(
                "not_recorded", f"{request} could be any of {len(alike)} that differ in a secret"
            )
        return self._by_mark[mark]

    def _redacted(self, url: str) -> str:
        return self._normalise(redact(_MARKED.sub(_REDACTED, url)))
