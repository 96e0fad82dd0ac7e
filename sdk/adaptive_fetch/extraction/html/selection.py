"""The elements that a CSS selector asks for."""

from turbohtml import Document, Element, Node, Text

from adaptive_fetch.extraction.html.code import source
from adaptive_fetch.extraction.html.visibility import Visibility


def roots_of(matches: list[Element], document: Document) -> list[Node]:
    """What to walk for the matches: each that lies in no other and in nothing hidden."""
    visibility = Visibility(document)
    # Whether what lies inside a node is to be passed over.
    covered: dict[Node | None, bool] = {document: False, None: True, **dict.fromkeys(matches, True)}
    roots: list[Node] = []
    boundary = Element("div")  # It keeps inline matches from running together.
    for match in matches:
        path = []
        parent = match.parent
        while parent not in covered and isinstance(parent, Element):
            path.append(parent)
            parent = parent.parent
        passed_over = covered.get(parent, False)
        for element in reversed(path):
            covered[element] = passed_over = passed_over or (
                visibility.hides(element, (element.attr("class") or "").split())
                and not visibility.can_be_revealed(element)
            )
        if not passed_over:
            roots += (_with_its_form(match, visibility), boundary)
    return roots


def _with_its_form(match: Element, visibility: Visibility) -> Element:
    """Code is laid out by the <pre> around it."""
    parent = match.parent
    is_code_block = match.tag == "code" and isinstance(parent, Element) and parent.tag == "pre"
    return (
        Element("pre", match.attrs, [Text(source(match, visibility))]) if is_code_block else match
    )
