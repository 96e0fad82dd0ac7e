"""What an icon says where it is the whole value, as in a table that compares plans."""

import re

from turbohtml import Element

_ICONS = "svg, i, span:empty, [role=img]"
_LABELS = "svg > title, [class*=sr-only], [class*=visually-hidden]"
_NAMED = re.compile(r"(?<![a-z])(?:(check|checkmark|tick|yes)|times|xmark|cross|close|x)(?![a-z])")
_LONGEST = 24  # Such a label is unseen, so it is given no room for a message.


def icon_value(cell: Element) -> str:
    """The name that a screen reader gives a cell's icon, or else a tick or a cross."""
    if (icon := cell.select_one(_ICONS)) is None or icon.closest("a, button, [hidden]"):
        return ""
    label = cell.select_one(_LABELS)
    name = " ".join((icon.attr("aria-label") or (label.text if label else "")).split())
    if 0 < len(name) <= _LONGEST and name.replace(" ", "").isalnum():
        return name
    # A utility such as `translate-x-1` names no icon.
    names = (it for it in (icon.attr("class") or "").lower().split()[:20] if not it[-1].isdigit())
    named = _NAMED.search(" ".join(names))
    return "" if named is None else "✓" if named[1] else "✗"
