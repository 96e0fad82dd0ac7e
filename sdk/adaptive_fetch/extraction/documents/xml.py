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
_XHTML = re.compile(
    rb"""<(?!br\b)(?P<empty>[a-z][\w:.-]*+)(?:\s+[\w:.-]++\s*=\s*(?:"[^"<]*+"|'[^'<]*+'))*+\s*/>
    | <!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)
    | <!--.*?(?:-->|\Z) | <(?P<raw>script|style)[\s>].*?(?:</(?P=raw)|\Z)  # These stay.
    """,
    re.S | re.X,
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
    try:
        # The parser starts at the root element, so it never sees a DOCTYPE.
        parser.Parse(_LOOSE.sub(_repaired, _NOT_XML.sub("", _from_root(text))), True)
    except (expat.ExpatError, _TooDeep):
        for element in unclosed:
            element.set("cut", "")
    return (roots[0] if roots else None), not unclosed


def is_cut_off(text: str) -> bool:
    """Whether the root element is never closed, whatever other faults there are."""
    text = _from_root(text)
    if not (root := re.match(r"<([^\s/<>]{1,200})", text)):
        return True
    name = re.escape(root[1])
    no_level = rf"!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)|{name}(?:\s[^<]*?)?/>"
    tags = re.finditer(rf"<(?:{no_level}|({name})(?![^\s>])|(/){name}\s*>)", text, re.S)
    return sum(bool(tag[1]) - bool(tag[2]) for tag in tags) > 0


def xhtml_as_html(body: bytes) -> bytes:
    """Respell what HTML reads in another way: `<script/>` stays open there, and CDATA is lost.

    An XML parser would refuse the whole page for one `&nbsp;` or one loose tag.
    """
    return _XHTML.sub(_respelled, body)


def _respelled(found: re.Match[bytes]) -> bytes:
    if found["empty"]:
        return b"%s></%s>" % (found[0][:-2], found["empty"])
    if found["data"] is not None:
        return found["data"].replace(b"&", b"&amp;").replace(b"<", b"&lt;")
    return found[0]


def _from_root(text: str) -> str:
    subset = re.search(r"<!DOCTYPE[^<>\[]{0,1000}\[", text[:4096])
    closed = subset and re.search(r"\]\s*>", text)
    tags = _COMMENT_OR_TAG.finditer(text, closed.end() if closed else 0)
    return next((text[found.start() :] for found in tags if found[0] == "<"), "")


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
