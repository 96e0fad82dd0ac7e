"""Whether a page has tabs, answers or rows that a script makes only on a click."""

from itertools import islice

from turbohtml import Document, Element, Text

from adaptive_fetch.extraction.html.blocks import collapse
from adaptive_fetch.extraction.html.tabs import LONE_LABEL
from adaptive_fetch.extraction.mounts import MAIN

_CLOSED = (
    "[aria-expanded=false]"
    ":not([aria-haspopup]:not([aria-haspopup=false]), :is(nav, header, footer, aside, form) *)"
)
_NEXT_PAGE = (
    "button[aria-label$='next page' i]"
    ":not([disabled], [aria-disabled=true], a *, [class*=carousel], [class*=slide])"
)
_MOST_CONTROLS = 40
_LONGEST_LABEL = 200
_LONGEST_PAGER = 60  # Characters, as in "Rows per page: 10, 1-10 of 37".
_REACH = 300  # The nodes between two controls with no text between them.


def has_unmade_panels(document: Document, content: str) -> bool:
    # A selector that starts with one tag is answered from an index, and spares a walk of the tree.
    labels = document.select(f"p.{LONE_LABEL}")[:_MOST_CONTROLS]
    controls = document.select(f"button{_CLOSED}")[:_MOST_CONTROLS]
    controls += document.select(f"div[role=button]{_CLOSED}")[:_MOST_CONTROLS]
    folds = [each for each in controls if _is_a_fold(each, content)]
    return (
        any(_heads_content(each, content) for each in labels)
        or any(map(_has_nothing_before, folds, folds[1:]))
        or any(_turns_rows(each, content) for each in document.select(_NEXT_PAGE)[:_MOST_CONTROLS])
    )


def _heads_content(label: Element, content: str) -> bool:
    """Tabs also sort the comments, or the teasers in a sidebar."""
    name = collapse(label.text)
    return f"**{name}**\n" in content or f"\n{name}\n" in content


def _turns_rows(control: Element, content: str) -> bool:
    """Whether it stands just below a table that is a part of the content."""
    before = (node for node in islice(control.preceding, _REACH) if type(node) is Text)
    room = _LONGEST_PAGER
    for text in before:
        words = collapse(text.data)
        if words and isinstance(text.parent, Element) and text.parent.closest("td"):
            return words in content
        if (room := room - len(words)) < 0:
            break
    return False


def _is_a_fold(control: Element, content: str) -> bool:
    """The model may have dropped a question that has no answer."""
    name = collapse(control.text)
    if not 0 < len(name) <= _LONGEST_LABEL:
        return False
    if name.endswith(("?", "？")):
        return name in content or control.closest(f"{MAIN}, article") is not None
    return control.closest("h2, h3, h4, dt") is not None and name in content


def _has_nothing_before(control: Element, following: Element) -> bool:
    """Whether no answer stands between a control and the next."""
    for node in islice(control.following, _REACH):
        if node == following:
            return True
        if node.data.strip() if type(node) is Text else node.matches("img"):
            return False
    return False
