"""What an icon says where it is the whole value, as in a table that compares plans."""

import re

from turbohtml import Element

_ICONS = "svg, i, span:empty, [role=img]"
# One that can be ticked selects its row, and says nothing of it.
_TICK_BOX = "input[type=checkbox]:is([disabled], [readonly]):not([hidden])"
_SIGNS = ("data-marker", "data-type-marker", "data-code-marker")
_SIGNED = ",".join(f"[{name}]" for name in _SIGNS)
_LABELS = "svg > title, [class*=sr-only], [class*=visually-hidden]"
_NAMED = re.compile(
    r"(?<![a-z])(?:(check|checkmark|tick|yes|included|available|supported)"
    r"|times|xmark|cross|close|x|not?|unavailable|unsupported)(?![a-z])"
)


def drawn_sign(cell: Element) -> str:
    """The plus, minus or space before a line of a diff, which a style sheet draws."""
    marked = cell if cell.matches(_SIGNED) else cell.select_one(_SIGNED)
    if marked is None:
        return ""
    sign = next(filter(None, map(marked.attr, _SIGNS)), "").replace("−", "-")
    return sign if sign in ("+", "-") else " "


def icon_value(cell: Element) -> str:
    """A tick or a cross, by the icon's label or class. The label is unseen, so it is not copied."""
    if sign := drawn_sign(cell).strip():
        return sign
    if (box := cell.select_one(_TICK_BOX)) is not None:
        return "✗" if box.attr("checked") is None else "✓"
    if (icon := cell.select_one(_ICONS)) is None or icon.closest("a, button, [hidden]"):
        return ""
    label = cell.select_one(_LABELS)
    said = icon.attr("aria-label") or (label.text if label else "")
    # A utility such as `translate-x-1` or `no-wrap` names no icon.
    classes = (icon.attr("class") or "").split()[:20]
    names = (it for it in classes if not it[-1].isdigit() and not it.startswith("no"))
    named = _NAMED.search(" ".join((said[:100], *names)).lower())
    return "" if named is None else "✓" if named[1] else "✗"
