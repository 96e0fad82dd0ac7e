"""Captions as paragraphs of plain text, each with the time at which it starts."""

import math
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from adaptive_fetch.contract.text import unescape
from adaptive_fetch.endpoints.exchange import Answer, Unavailable

FORMATS = ("json3", "vtt", "srt")  # The best first.
_PARAGRAPH_SECONDS = 45
_TIME = r"(?:(\d{1,4}):)?(\d\d):(\d\d[.,]\d+)"
_CUE = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*((?:\n(?!.*-->).+)*)", re.M)
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]*>")


class Segment(Struct):
    utf8: str = ""


class Event(Struct):
    start: float = field(default=0, name="tStartMs")
    segs: list[Segment] = []


class Events(Struct):
    events: list[Event]


def transcript(text: str, format: str) -> str:
    lines = _json3_lines(text) if format == "json3" else _cue_lines(text)
    if not (joined := "\n\n".join(_paragraphs(lines))):
        raise Unavailable("they are empty, or in another format")
    return joined


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(int(seconds) if math.isfinite(seconds) else 0, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def _json3_lines(text: str) -> Iterator[tuple[float, str]]:
    for event in Answer(url="", body=text.encode(errors="ignore")).json(Events).events:
        yield event.start / 1000, "".join(segment.utf8 for segment in event.segs)


def _cue_lines(text: str) -> Iterator[tuple[float, str]]:
    """WebVTT and SubRip. Rolling captions show each line twice, and it is given once."""
    previous = ""
    for *times, shown in _CUE.findall("\n".join(text.splitlines())):
        start, end = _seconds(*times[:3]), _seconds(*times[3:])
        lines = [unescape(_TAG.sub("", line)).strip() for line in shown.split("\n")[1:]]
        # Alone in a cue that lasts, a line that repeats was said again.
        rolled = lines[:1] == [previous] and (len(lines) > 1 or end - start < 0.1)
        for line in filter(None, lines[rolled:]):
            yield start, line
            previous = line


def _seconds(hours: str, minutes: str, seconds: str) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))


def _paragraphs(lines: Iterable[tuple[float, str]]) -> Iterator[str]:
    words: list[str] = []
    began = 0.0
    for start, line in lines:
        if not line.strip():
            continue
        # Wait for a sentence to end, but not for ever: automatic captions have no full stops.
        at_an_end = words and words[-1].endswith((".", "?", "!", "。"))
        if words and start - began >= _PARAGRAPH_SECONDS * (1 if at_an_end else 2):
            yield " ".join(words)
            words = []
        if not words:
            words, began = [f"({clock_time(start)})"], start
        words += line.split()
    if words:
        yield " ".join(words)
