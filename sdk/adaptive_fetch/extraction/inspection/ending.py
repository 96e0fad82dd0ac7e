"""The text on both sides of a long content's end, which is where a paywall would stand."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Document, Element, Node, Text

from adaptive_fetch.extraction.facts import MOST_READ
from adaptive_fetch.extraction.inspection.texts import UNDISPLAYED, from_heading, shown
from adaptive_fetch.extraction.notices import find_notices, fold
from adaptive_fetch.extraction.notices.measure import lines_of, plain
from adaptive_fetch.extraction.notices.vocabulary import possible_gates

_UNSEEN = f"nav, footer, noscript, template, {UNDISPLAYED}"
_RUN = re.compile(r"[^\n*_`<>|&\]]{24}")
_BEFORE, _AFTER, _BRIEF, _NOTICE = 500, 700, 4000, 120  # Characters.
_MOST_NODES = 500


def around_end(document: Document, body: Element, content: str, headings: tuple[str, ...]) -> str:
    ending = plain(content[-900:])
    found = (_RUN.search(line[-80:]) for line in reversed(lines_of(ending)[-6:]))
    runs = [run[0] for run in found if run]
    # Of a short content, the end may be a note on the writer or other boxes that follow the gate.
    reach = MOST_READ - _AFTER if len(content) < _BRIEF else _BEFORE
    text = _near(document, ending, runs, reach)
    if text.rstrip()[-20:] in content:  # Nothing was found, or nothing that is not content.
        text = shown(body.remove(_UNSEEN))
        if len(content) > len(text) and text.rstrip()[-20:] in content:
            # The content is all of the page: a teaser is on top, or the gate is at the very end.
            return f"{from_heading(text, headings)[: MOST_READ - 400]}\n{text[-300:]}"
    for run in runs:
        if (position := text.rfind(run)) >= 0:
            start = max(0, position - _BEFORE)
            earlier = text[max(0, position - reach) : start]
            return _notices_of_gates(earlier) + text[start : position + _AFTER]
    return ending


def _notices_of_gates(text: str) -> str:
    """So far from the end, only a gate's plain words count, and no mere hints of one."""
    lines = possible_gates([it for it in lines_of(text) if len(it) < _NOTICE]) if text else ()
    return "".join(f"{line}\n" for line in lines if find_notices(fold(line), "paywall"))


def _near(document: Document, ending: str, runs: list[str], reach: int) -> str:
    """The text around the content's last paragraph, which spares reading all of the page."""
    paragraphs = document.select("p")[::-1]
    holders = ((it, run) for run in runs for it in paragraphs if run in it.text)
    last, run = next(holders, (None, ""))
    if last is None or last.closest(_UNSEEN):
        return ""
    before = _read(_beside(last, backwards=True), reach - last.text.rfind(run))
    after = _read(_beside(last, backwards=False), _AFTER + len(ending.rpartition(run)[2]))
    return "\n".join((*reversed(before), shown(last), *after))


def _beside(element: Element, *, backwards: bool) -> Iterator[Node]:
    for each in (element, *islice(element.ancestors, 50)):
        if not isinstance(each, Element) or each.tag == "body":
            return
        yield from each.previous_siblings if backwards else each.next_siblings


def _read(nodes: Iterator[Node], wanted: int) -> list[str]:
    texts = []
    for node in islice(nodes, _MOST_NODES):
        if wanted <= 0:
            break
        if isinstance(node, Element) and not node.matches(f"script, style, {_UNSEEN}"):
            texts.append(shown(node.remove(_UNSEEN)))
        elif isinstance(node, Text) and not node.text.isspace():
            texts.append(" ".join(node.text.split()))
        else:
            continue
        wanted -= len(texts[-1])
    return texts
