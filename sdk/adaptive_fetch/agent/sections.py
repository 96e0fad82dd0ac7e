"""Markdown as sections, and as parts that join to the whole."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

Span = tuple[int, int]

# It starts with a line break and not with ^, which would be tried at every character.
_LANDMARK = re.compile(
    r"\n(?:[ \t]*+(?:[-*+] +|\d+[.)] +)?(?P<fence>`{3,}+(?!.*`)|~{3,})(?P<info>.*)"
    r"| {0,3}(?P<hashes>#{1,6})[ \t](?P<title>.*)"
    r"|(?<=\n\n)(?P<underlined>\w.*+)\n(?P<rule>=+|-{2,})[ \t]*$)",
    re.M,
)
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^\s()]*(?:\([^\s()]*\)[^\s()]*)?\)")
_LONGEST_TITLE = 100


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str


def without_links(text: str) -> str:
    return _LINK.sub(r"\1", text)


class Layout:
    """Where a text's headings and code blocks are."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.headings: list[Heading] = []
        self._code: list[int] = []  # Each block's start and end, in turn.
        fence = ""
        for found in _LANDMARK.finditer("\n\n" + text):
            start, end = found.start() - 1, found.end() - 2
            if fence:
                if (found["fence"] or "").startswith(fence) and not found["info"].strip():
                    fence = ""
                    self._code.append(end)
            elif fence := found["fence"] or "":
                self._code.append(start)
            else:
                level = len(found["hashes"] or "") or (1 if found["rule"][0] == "=" else 2)
                title = without_links((found["title"] or found["underlined"] or "")[:1000])
                title = title.strip().rstrip("¶").removesuffix(" #").strip()[:_LONGEST_TITLE]
                self.headings.append(Heading(start, end, level, title))

    def sections(self) -> list[Span]:
        """A heading with no text of its own stays with the heading that follows it."""
        starts, previous_end = [0], 0
        for heading in self.headings:
            if self.text[previous_end : heading.start].strip():
                starts.append(heading.start)
            previous_end = heading.end
        return list(pairwise([*starts, len(self.text)]))

    def parts(self, limit: int) -> list[Span]:
        """As many whole sections as fit in each part; only one that fits in none is cut inside."""
        cuts = [0]
        for start, end in self.sections():
            if end - cuts[-1] <= limit:
                continue
            # A few lines before a section that must be cut anyway are not worth a part.
            if end - start <= limit or start - cuts[-1] > limit // 4:
                cuts.append(start)
            cuts += self._cuts(cuts[-1], end, limit)
        return list(pairwise([*cuts, len(self.text)]))

    def passages(self, limit: int) -> Iterator[Span]:
        """Each section, in pieces where it is longer than `limit`."""
        for start, end in self.sections():
            yield from pairwise([start, *self._cuts(start, end, limit), end])

    def _cuts(self, start: int, end: int, limit: int) -> Iterator[int]:
        while end - start > limit:
            start = self._last_break(start + limit // 2, start + limit)
            yield start

    def _last_break(self, earliest: int, latest: int) -> int:
        before = latest
        while (found := self.text.rfind("\n\n", earliest, before)) >= 0:
            index = bisect_right(self._code, found)
            if index % 2 == 0:
                return found + 2
            before = self._code[index - 1]
        for gap in ("\n", ". ", "。", " "):
            if (found := self.text.rfind(gap, earliest, latest)) >= 0:
                return found + len(gap)
        return latest


def part_at(parts: Sequence[Span], position: int) -> int:
    """The number, from 1, of the part that holds a position."""
    return bisect_right(parts, position, key=lambda span: span[0])


def outline(headings: Sequence[Heading], parts: Sequence[Span], limit: int) -> str:
    """A line of headings for each part. Where they do not fit, the minor ones go first."""
    by_part: dict[int, list[Heading]] = {}
    for heading in headings:
        by_part.setdefault(part_at(parts, heading.start), []).append(heading)

    def lines(deepest: int) -> list[str]:
        return [
            f"part {number}: "
            + " | ".join(each.title for each in found if each.level <= deepest or each is found[0])
            for number, found in by_part.items()
        ]

    for deepest in range(6, -1, -1):
        if len(text := "\n".join(lines(deepest))) <= limit:
            return text
    return "\n".join(lines(0)[:: len(text) // limit + 1])[:limit]
