"""Streamed server rendering sends a fallback first, and the content later in a hidden node."""

import re
from itertools import islice

from turbohtml import Comment, Document, Element, Node

# React pairs the boundary B:n, or the placeholder P:n, with the segment S:n.
_REACT_SLOT = re.compile(r"(.*)([BP]):([0-9a-f]+)")
_MOST_MOVES = 2000  # Moves can nest without end, so later segments are shown where they stand.
_LONGEST_FALLBACK = 300


def restore_streamed(document: Document) -> None:
    """Move each streamed segment to where the page's scripts would put it."""
    slots = document.select("template[id]")
    if not slots:
        return
    segments = {each.attr("id"): each for each in (*slots, *document.select("[id*='S:']"))}
    for number, slot in enumerate(slots):
        name = slot.attr("id") or ""
        react = _REACT_SLOT.fullmatch(name)
        key = f"{react[1]}S:{react[3]}" if react else name[3:] if name[:3] == "pl-" else None
        segment = segments.pop(key, None) if key else None
        if segment is not None and number >= _MOST_MOVES:
            segment.replace_with(*_contents(segment))
            continue
        if segment is None or slot.parent is None or segment in slot.ancestors:
            continue
        if not react or react[2] == "B":
            for node in _fallback(slot, name):
                node.extract()
        slot.replace_with(*_contents(segment))


def _fallback(slot: Element, name: str) -> list[Node]:
    """The nodes up to the comment that closes the slot: React's `/$`, or Solid's `pl-ID`."""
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
