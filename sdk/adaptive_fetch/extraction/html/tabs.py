"""A row of tabs: each label moves to its own panel, so that the text says which panel is which."""

import re
from collections.abc import Iterable
from itertools import islice, pairwise

from turbohtml import Element, Node

from adaptive_fetch.extraction.html import listings
from adaptive_fetch.extraction.html.blocks import Outline

TAB_ROWS = frozenset(
    {"nav-tabs", "tabbed-labels", "tabs", "tab-list", "tablist"}
    | {"sd-tab-set", "tab-set", "tabbed-set"}  # These hold the panels too.
)
# As in `c-tabs__labels`.
_NAMED_AS_A_ROW = re.compile(r"tabs[_-]{1,2}(?:labels?|nav|list|header|bar|buttons)(?!\S)")
_MARK = "xtab"
LONE_LABEL = "xlone"  # The class of a label whose fellows have no panel in the page.
_LABELS = ("a", "button", "label", "li")
_LEAVES = "a[href]:not([href=''], [href*='#'], [href^='javascript:'], [role=tab])"
_CHOSEN = "[aria-selected=true], :has([aria-selected=true])"
_WRAPPED = ":scope:not([role]) > :only-child:has(> [role=tabpanel])"
# Tabs that work without a script have each label right before its panel.
_BEFORE_ITS_PANEL = ":scope > input[type=radio] + label:has(+ :is(div, section))"
_MOST_NODES, _LONGEST_LABEL = 100, 60
_SMALL_PANEL = 6  # Blocks.
_HOLDS_PANELS = "[class*=content], [class*=blocks], [class*=panels], :has(> [role=tabpanel])"


def is_named_as_a_row(classes: str) -> bool:
    return "tabs" in classes and _NAMED_AS_A_ROW.search(classes) is not None


def moved_to_panels(row: Element) -> bool:
    """Whether this is a row of labels, each of which now heads its panel. Any others stay."""
    if len(labels := row.select(_BEFORE_ITS_PANEL)[:_MOST_NODES]) > 1:
        for label in filter(_is_a_label, labels):
            for panel in _elements(label.next_siblings)[:1]:
                if _can_be_headed(panel) and _is_filled(panel):
                    _head(panel, label, _MARK)
        return False
    tabs = row.select("[role=tab]")[:_MOST_NODES] or _elements(row)
    if len(tabs) < 2 or not all(map(_is_a_label, tabs)) or row.select_one("[role=tabpanel]"):
        return False
    panels = [panel for panel in _panels(row) if _is_filled(panel)]
    if len(panels) == 1:  # A script makes the others when they are opened.
        tabs = [tab for tab in tabs if tab.matches(_CHOSEN)]
    if len(panels) != len(tabs) or not panels or not all(map(_can_be_headed, panels)):
        return False
    by_id = {panel.attr("id"): panel for panel in panels}
    named = [by_id[name] for name in map(_target, tabs) if name and name in by_id]
    for tab, panel in zip(tabs, named if len(set(named)) == len(tabs) else panels, strict=True):
        _head(panel, tab, f"{_MARK} {LONE_LABEL}" if len(panels) == 1 else _MARK)
    return not next(row.stripped_strings, "")


def _head(panel: Element, tab: Element, classes: str) -> None:
    # Some repeat their label. In `npm install` it is only the first word.
    if next(panel.stripped_strings, "") == tab.text.strip() and not panel.select_one("pre"):
        tab.extract()
        return
    for part in tab.select("a, button, div, label, p"):
        part.tag = "span"
    tab.tag = "b"
    panel.insert(0, line := Element("p", {"class": classes}))
    line.append(tab)


def _is_a_label(tab: Element) -> bool:
    if tab.tag not in _LABELS and not tab.matches("[role=tab], div[class*=tab]:not(:has(p))"):
        return False
    leaves = tab.matches(_LEAVES) or tab.select_one(_LEAVES)
    return not leaves and 0 < len(" ".join(tab.text[:500].split())) <= _LONGEST_LABEL


def _target(tab: Element) -> str:
    control = tab.select_one("a, button") or tab
    return control.attr("aria-controls") or (control.attr("href") or "").partition("#")[2]


def _elements(nodes: Iterable[Node]) -> list[Element]:
    found = (each for each in islice(nodes, _MOST_NODES) if isinstance(each, Element))
    return [each for each in found if not each.matches("input, link, script, style, template")]


def _panels(row: Element) -> list[Element]:
    """They follow the row or its wrapper, by themselves or in a box of their own."""
    for before in (row, *islice(row.ancestors, 4)):
        if after := [each for each in _elements(before.next_siblings) if len(each)]:
            if inner := after[0].select_one(_WRAPPED):
                return _elements(inner)
            marked = [each for each in after if each.attr("role") == "tabpanel"]
            return marked or (_elements(after[0]) if after[0].matches(_HOLDS_PANELS) else [])
    return []


def _can_be_headed(panel: Element) -> bool:
    """In a box of code, a label would read as a line."""
    names = (panel.attr("class") or "").split()
    is_a_box = panel.tag in ("div", "section", "li") or "-" in panel.tag
    return is_a_box and listings.BOXES.isdisjoint(names)


def _is_filled(panel: Element) -> bool:
    return bool(next(panel.stripped_strings, "") or panel.select_one("img"))


def follow_panels(outline: Outline, keep: list[bool]) -> None:
    """A small panel of text goes with the one before it, and a label with its panel's start."""
    blocks, mark = outline.blocks, f" p {_MARK} "
    labels = [at for at, block in enumerate(blocks) if mark in block.markup]
    ends = {start: end for start, end, _ in reversed(outline.groups)} if labels else {}
    for before, label in pairwise(labels):
        end = ends.get(label, label)
        follows = ends.get(before) == label and keep[label - 1] and end - label <= _SMALL_PANEL
        if follows and all(2 * it.linked <= len(it.text) for it in blocks[label + 1 : end]):
            keep[label:end] = [True] * (end - label)
    for label, end in zip(labels, [*labels[1:], len(blocks)], strict=False):
        keep[label] = True in keep[label + 1 : min(end, label + 4)]
