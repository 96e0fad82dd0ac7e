"""XML as sites serve it, read without a DTD: no entity is ever declared, fetched or expanded."""

import re
from html import escape, unescape
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

MAX_DEPTH = 200

_COMMENT_OR_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(?=[^\W\d])", re.S)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LOOSE = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos);)(#?\w{1,32};)?|<(?![\w/!?])", re.S
)


class _TooDeep(Exception):
    pass


def parse_xml(text: str) -> tuple[Element | None, bool]:
    """The root, with names as written, and whether all of it was read.

    A fault ends the tree where it stands; what was still open there is marked `cut`.
    """
    builder, parser = TreeBuilder(), expat.ParserCreate()
    roots: list[Element] = []
    unclosed: list[Element] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(unclosed) >= MAX_DEPTH:
            raise _TooDeep
        unclosed.append(builder.start(name, attributes))
        if not roots:
            roots.append(unclosed[0])

    def end(name: str) -> None:
        builder.end(name)
        unclosed.pop()

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    # The parser starts at the root element, so it never sees a DOCTYPE.
    subset = re.search(r"<!DOCTYPE[^<>\[]{0,1000}\[", text[:4096])
    closed = subset and re.search(r"\]\s*>", text)
    tags = _COMMENT_OR_TAG.finditer(text, closed.end() if closed else 0)
    root = next((found.start() for found in tags if found[0] == "<"), len(text))
    try:
        parser.Parse(_LOOSE.sub(_repaired, _NOT_XML.sub("", text[root:])), True)
    except (expat.ExpatError, _TooDeep):
        for element in unclosed:
            element.set("cut", "")
    return (roots[0] if roots else None), not unclosed


def local_name(element: Element) -> str:
    return element.tag.rpartition(":")[2]


def _repaired(found: re.Match[str]) -> str:
    """Templates write HTML's entities, and a bare `&` or `<`, into XML."""
    text, name = found[0], found[1] or ""
    if text[0] == "<":
        return "&lt;" if text == "<" else text
    if name in html5 or re.fullmatch(r"#(\d+|[xX][\da-fA-F]+);", name):
        return escape(_NOT_XML.sub("", unescape(text)))
    return f"&amp;{name}"
