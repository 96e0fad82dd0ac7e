"""A <pre> with a link on each line, as servers list a folder. A fence would lose the links."""

from turbohtml import Element, Text

from adaptive_fetch.extraction.html.blocks import LINE_BREAK, Block, Style

_ENTRY = "pre > a[href]:not([href*='#'])"  # One with a fragment is a line's number, or a symbol.
_MORE_THAN_LINKS = ":not(a, hr, img), a[style], [hidden]"


def as_lines_with_links(listing: Block, pre: Element) -> Block | None:
    """None unless it holds only text and links, and nearly every line starts with one."""
    if pre.select_one(_ENTRY) is None or pre.select_one(_MORE_THAN_LINKS):
        return None
    pieces: list[str] = []
    styles: dict[int, Style] = {}
    entries, starts_line = 0, True
    for node in pre:
        if type(node) is Text:
            pieces.append(node.data.replace("\n", LINE_BREAK))
            _, newline, rest = node.data.rpartition("\n")
            starts_line = (starts_line or bool(newline)) and not rest.strip()
        elif type(node) is Element and node.tag == "hr":
            pieces.append(LINE_BREAK)
            starts_line = True
        elif type(node) is Element and node.tag == "a":
            entries += starts_line and node.matches(_ENTRY)
            styles[len(pieces)] = (0, node, None)
            pieces.append(node.text)
            starts_line = False
    if entries < max(2, 0.9 * (listing.text.count("\n") + 1)):
        return None
    return Block(" ".join(listing.text.split()), "p", None, tuple(pieces), styles, "", 0)
