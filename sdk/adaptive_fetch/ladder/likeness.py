"""Whether what a page names as another form of itself is truly that page."""

import re

from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.copies import page_key
from adaptive_fetch.safety.urls import Url

_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2})?", re.I)
_LONGEST_SITE_NAME = 20  # In bytes, since a CJK character says as much as a few letters.


def has_route(link: str) -> bool:
    """Whether the fragment names a page of an application, and not a place in one page."""
    return "#/" in link or "#!" in link


def is_above(url: Url, page: Url) -> bool:
    """Whether `url` is the home page or a section, which shells often name as canonical."""
    outer, inner = _segments(url), _segments(page)
    if outer == inner:  # Without its query or its route, "/item?id=5" is no longer that item.
        kept, had = _parameters(url), _parameters(page)
        dropped = had - kept if kept < had else set()
        # Below the root, a word such as "?view=app" mostly chooses a form of the page.
        is_item = any(not outer or re.search(r"\d", value) for _, value in dropped)
        return is_item or (has_route(page.href) and "#" not in url.href)
    is_home = len(outer) == 1 and _LANGUAGE.fullmatch(outer[0])
    return bool(is_home or outer == inner[: len(outer)]) and not url.query


def _segments(url: Url) -> list[str]:
    marks = r"amp|m|mobile|print|home|(?:index|default)\.\w+|"
    return [part for part in url.path.split("/") if not re.fullmatch(marks, part, re.I)]


def _parameters(url: Url) -> set[tuple[str, str]]:
    key = page_key(url.href)
    return {pair for pair in key[2] if "amp" not in pair} if key else set()


def is_same_page(
    own: Candidate, here: Url, there: Url, text: str, *, canonical: bool, named: Url | None = None
) -> bool:
    """`text` was found at `there`, to which the address that the page `named` may have led."""
    if is_above(there, here):
        return False
    theirs = _words(text)

    def is_there(part: str) -> bool:
        return bool(ours := _words(part)) and len(ours & theirs) >= 0.7 * len(ours)

    title = own.page.title or ""
    is_wall = not own.ok and own.reason not in ("script_shell", "empty")  # It has its own title.
    names_the_page = not is_wall and len(title.encode()) > _LONGEST_SITE_NAME
    if (names_the_page and is_there(title)) or (own.ok and is_there(own.page.content)):
        return True
    # The text proves nothing, so the address must. A variant that is gone redirects to any page,
    # and a template may give one canonical to all, which a title of the page's own gives away.
    doubted = canonical and (own.ok or names_the_page)
    if (doubted or _name(there) != _name(named or there)) and not _name(here) <= _name(there):
        return False
    return not own.ok or is_there(title)  # A wall or a shell has no text to compare.


def _name(url: Url) -> set[str]:
    """The words of the path's last segment, less a file's extension."""
    return _words(re.sub(r"\.[a-z]{3,5}$", "", "".join(_segments(url)[-1:])))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
