"""Captions as paragraphs of plain text, each with the time at which it starts."""

import html
import math
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from adaptive_fetch.endpoints.exchange import Answer, Unavailable

FORMATS = ("json3", "vtt", "srt")  # The best first.
_PARAGRAPH_SECONDS = 45
_TIMING = re.compile(r"\s*(?:(\d{1,4}):)?(\d\d):(\d\d)[.,]\d+\s*-->")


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
    start, previous = None, ""
    for line in text.splitlines():
        if timing := _TIMING.match(line):
            start = int(timing[1] or 0) * 3600 + int(timing[2]) * 60 + int(timing[3])
        elif not line:
            start = None
        elif start is not None:
            line = html.unescape(re.sub(r"<[^<>]*>", "", line)).strip()
            if line and line != previous:
                yield start, line
                previous = line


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
