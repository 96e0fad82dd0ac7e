"""Streamed server rendering sends a fallback first, and the content later in a hidden node."""

import re
from itertools import islice

from turbohtml import Comment, Document, Element, Node

# React pairs the boundary B:n, or the placeholder P:n, with the segment S:n.
_REACT_SLOT = re.compile(r"(.*)[BP]:([0-9a-f]+)")
_MARKO_SLOT = re.compile(r"(af[\w-]*)ph(\d+)")  # Its segment has the same id without the ph.
_MARKO_SEGMENT = "div[id^=af][style]"
_MOST_MOVES = 2000  # Moves can nest without end, so later segments are shown where they stand.
_LONGEST_FALLBACK = 300


def restore_streamed(document: Document) -> None:
    """Move each streamed segment to where the page's scripts would put it."""
    if not (document.select_one("template[id]") or document.select_one(_MARKO_SEGMENT)):
        return
    parts = document.select(":is(template[id], [id*='S:'], [id^=af]):not(html, head, body)")
    segments = {each.attr("id"): each for each in parts}
    slots = [(each, key) for each in parts if (key := _segment_for(each))]
    for number, (slot, key) in enumerate(slots):
        segment = segments.pop(key, None)
        if segment is not None and number >= _MOST_MOVES:
            segment.replace_with(*_contents(segment))
            continue
        if segment is None or slot.parent is None or segment in slot.ancestors:
            continue
        for node in _fallback(slot):
            node.extract()
        slot.replace_with(*_contents(segment))


def _segment_for(slot: Element) -> str | None:
    """The id of the segment that takes this element's place, if it is a slot."""
    name = slot.attr("id") or ""
    if marko := _MARKO_SLOT.fullmatch(name):
        return marko[1] + marko[2]
    if slot.tag != "template":
        return None
    if react := _REACT_SLOT.fullmatch(name):
        return f"{react[1]}S:{react[2]}"
    return name[3:] if name.startswith("pl-") else None  # Solid.


def _fallback(slot: Element) -> list[Node]:
    """The nodes up to the comment that closes the slot: React's `/$`, or Solid's `pl-ID`."""
    name = slot.attr("id") or ""
    if slot.tag != "template" or "P:" in name:  # A placeholder has none beside it.
        return []
    nodes: list[Node] = []
    depth = 0
    for node in islice(slot.next_siblings, _LONGEST_FALLBACK):
        if isinstance(node, Comment):
            if node.data == name or (node.data == "/$" and not depth):
                return nodes
            depth += (node.data in ("$", "$?", "$!", "$~")) - (node.data == "/$")
        nodes.append(node)
    return []


def _contents(segment: Element) -> list[Node]:
    children = list(segment.children)
    # A template keeps its nodes in a fragment.
    return list(children[0].children) if segment.tag == "template" and children else children
