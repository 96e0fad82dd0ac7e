"""The marker of an ordered list's item. Markdown counts only in digits."""

from string import ascii_lowercase

_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def marker_for(number: int, kind: str | None) -> str:
    """A letter or a numeral follows a bullet, since the text may cite an item by it."""
    if kind in ("a", "A") and 0 < number <= len(ascii_lowercase):
        label = ascii_lowercase[number - 1]
    elif kind in ("i", "I") and 0 < number < 40:
        label = "x" * (number // 10) + _ROMAN_ONES[number % 10]
    else:
        return f"{number}. "
    return f"- {label.upper() if kind.isupper() else label}. "
