"""Which recorded response answers a request. node/fetch.mjs follows the same rules."""

from collections import Counter
from urllib.parse import parse_qsl, unquote, urlsplit

from adaptive_fetch_conformance.case import Har, Header, Response

NOT_RECORDED = Response(404, [Header("Content-Type", "text/plain")])


class Recordings:
    """A request may add to the recorded query, since mirrors page and filter APIs as they like."""

    def __init__(self, har: Har) -> None:
        self._answers: dict[str, list[Response]] = {}
        self._asked: Counter[str] = Counter()
        for entry in har.log.entries:
            self._answers.setdefault(entry.request.url, []).append(entry.response)

    def answer(self, url: str) -> Response:
        """The closest fit. Repeats come in recorded order, and the last one stays."""
        fitting = [
            recorded
            for recorded in self._answers
            if _place(recorded) == _place(url) and _query(recorded) <= _query(url)
        ]
        if not fitting:
            return NOT_RECORDED
        best = max(fitting, key=lambda recorded: len(_query(recorded)))
        self._asked[best] += 1
        return self._answers[best][: self._asked[best]][-1]


def origin(url: str) -> str:
    return "/".join(url.split("/")[:3])


def _place(url: str) -> tuple[str, str]:
    return origin(url), unquote(urlsplit(url).path)


def _query(url: str) -> set[tuple[str, str]]:
    return set(parse_qsl(urlsplit(url).query, keep_blank_values=True))
