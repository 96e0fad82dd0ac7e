"""A row of tabs: each label moves to its own panel, so that the text says which panel is which."""

from collections.abc import Iterable, Sequence
from itertools import islice

from turbohtml import Element, Node, Text

from adaptive_fetch.extraction.html import listings
from adaptive_fetch.extraction.html.blocks import Block

TAB_ROWS = frozenset({"nav-tabs", "tabbed-labels", "tabs", "tab-list", "tablist"})
_MARK = "xtab"
_LABELS = ("a", "button", "label", "li")
_MOST_NODES, _LONGEST_LABEL = 100, 60
_HOLDS_PANELS = "[class*=content], [class*=blocks], [class*=panels], :has(> [role=tabpanel])"


def moved_to_panels(row: Element) -> bool:
    """Whether this is a row of labels, each of which now heads its panel."""
    tabs = _elements(row)
    if len(tabs) < 2 or not all(it.tag in _LABELS or it.attr("role") == "tab" for it in tabs):
        return False
    labels = [" ".join(each.text[:500].split()) for each in tabs]
    if not all(0 < len(label) <= _LONGEST_LABEL for label in labels):
        return False
    panels = _panels(row)
    if len(panels) != len(labels) or any(map(_is_code, panels)):
        return False
    for label, panel in zip(labels, panels, strict=True):
        # Some panels are filled only once they are opened, and some repeat their label.
        if next(panel.stripped_strings, label) != label:
            panel.insert(0, line := Element("p", {"class": _MARK}))
            line.append(bold := Element("b"))
            bold.append(Text(label))
    return True


def _elements(nodes: Iterable[Node]) -> list[Element]:
    found = (each for each in islice(nodes, _MOST_NODES) if isinstance(each, Element))
    return [each for each in found if not each.matches("input, link, script, style, template")]


def _panels(row: Element) -> list[Element]:
    """They follow the row or its wrapper, by themselves or in a box of their own."""
    for before in (row, *islice(row.ancestors, 2)):
        if after := _elements(before.next_siblings):
            marked = [each for each in after if each.attr("role") == "tabpanel"]
            return marked or (_elements(after[0]) if after[0].matches(_HOLDS_PANELS) else [])
    return []


def _is_code(panel: Element) -> bool:
    """A label inside it would read as a line of the code."""
    names = (panel.attr("class") or "").split()
    return panel.tag in ("pre", "code") or not listings.BOXES.isdisjoint(names)


def follow_panels(blocks: Sequence[Block], keep: list[bool]) -> None:
    """A label is kept just if the start of its panel is."""
    mark = f" p {_MARK} "
    labels = [at for at, block in enumerate(blocks) if mark in block.markup]
    for label, end in zip(labels, [*labels[1:], len(blocks)], strict=False):
        keep[label] = True in keep[label + 1 : min(end, label + 4)]
