"""Where a page shows who wrote it and when: just around its heading."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from turbohtml import Element, Node, Text

from adaptive_fetch.contract.text import one_line

# What credits or dates something other than the page.
ELSEWHERE = (
    "nav, aside, body > footer, blockquote, figure, #comments, #sidebar, .comments, .sidebar,"
    " .comment-list, .responses, [class*=related]"
)
_NO_BYLINE = ("script", "style", "title", "figcaption")
_VERSION = re.compile(r"(?i)(?:v|version )?\[?\d{1,3}\.\d{1,3}\.\d{1,3}\b")


class Byline:
    def __init__(self, heading: Element | None) -> None:
        self.heading = heading

    @cached_property
    def lines(self) -> list[str]:
        """The short runs of text that follow the heading, up to the second paragraph."""
        lines: list[str] = []
        paragraphs = 0
        for text in islice(_texts(self.heading.following), 16) if self.heading else ():
            if len(text) <= 120:
                lines.append(one_line(text))
            elif (paragraphs := paragraphs + 1) > 1:
                break
        return lines

    def further_lines(self) -> Iterator[str]:
        """Runs of text just above the heading, and a little further below it."""
        if self.heading:
            yield from islice(_texts(self.heading.preceding), 6)
            yield from islice(_texts(self.heading.following), 16, 40)


def _texts(nodes: Iterator[Node]) -> Iterator[str]:
    for node in islice(nodes, 250):
        if type(node) is Text and (text := node.data.strip()):
            parent = node.parent
            if isinstance(parent, Element) and parent.tag not in _NO_BYLINE:
                if _VERSION.match(text) and _heads_a_release(parent):
                    return  # In a changelog, the dates and names from here on are a release's.
                yield text


def _heads_a_release(element: Element) -> bool:
    if (heading := element.closest("h2, h3")) is None or not (body := heading.closest("body")):
        return False
    return sum(bool(_VERSION.match(it.text.strip())) for it in body.select(heading.tag)[:5]) > 1
