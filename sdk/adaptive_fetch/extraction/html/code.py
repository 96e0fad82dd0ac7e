"""The source and language of a code block, without what a highlighter put around them."""

import re
from itertools import islice

from turbohtml import Element, Node, Text

from adaptive_fetch.contract.text import printable
from adaptive_fetch.extraction.html.code_rows import restate_as_diff
from adaptive_fetch.extraction.html.gutters import (
    GUTTER_CLASS,
    is_gutter,
    is_line_number,
    without_numbers,
)
from adaptive_fetch.extraction.html.listings import shown_in
from adaptive_fetch.extraction.html.visibility import Visibility

MASKED = "__cf_email__"  # The class of what reads "[email protected]" until a script has run.
_MASK = re.compile(r"(?:[0-9a-f]{2}){2,320}")
_MAY_HIDE = "[style], [hidden], [popover]"
_LINE_CLASS = re.compile(r"(?:^|[\s_-])line(?:\s|$)")
_NOT_CODE = frozenset(
    {"button", "iframe", "noscript", "script", "select", "style", "svg", "template", "textarea"}
)
_LINE_TAGS = frozenset({"div", "p", "li", "tr", "pre"})
_ROWS = _LINE_TAGS | {"table", "tbody", "td"}
_SOURCE_BREAK = re.compile(r"(?<![ \t])[ \t]*\n[ \t\n]*")
_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(?:language-|(?:mw-highlight-)?lang-|hl-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+|hljs\s+(?!lang))"
    r"(?!sourceCode)([\w+#.-]+)"
)
_LANGUAGE = re.compile(r"[\w+#.-]{1,30}")
# Some pages give the language as a class by itself.
_WELL_KNOWN = frozenset(
    """bash cpp csharp css diff go haskell html java javascript js json kotlin mermaid perl php
    python ruby rust scala sh shell sql swift toml typescript xml yaml""".split()  # noqa: SIM905
)
_NO_LANGUAGE = frozenset({"none", "default", "nohighlight", "undefined", "auto", "wrapper"})


def unmasked(element: Element) -> str:
    """What stands behind Cloudflare's mask. In code it is mostly no address, as in `react@18.2`."""
    if not _MASK.fullmatch(mask := element.attr("data-cfemail") or ""):
        return ""
    key, *coded = bytes.fromhex(mask)
    return printable(bytes(byte ^ key for byte in coded).decode(errors="replace"))


def source(pre: Element, visibility: Visibility) -> str:
    if pre.tag == "input":
        return shown_in(pre).strip()
    restate_as_diff(pre)
    pieces: list[str] = []
    is_styled = pre.tag not in ("pre", "xmp", "listing", "plaintext")
    # Without <pre>, code that needs <br> does not show the newlines of the page's source.
    flows = is_styled and pre.select_one("br") is not None
    # None marks the edge of an element that is shown as a line of its own.
    pending: list[Node | None] = [*_children(pre, is_styled)]
    at_edge = False
    tokens: set[str | None] = set()  # Values of `class` that have proved only to colour the text.
    while pending:
        node = pending.pop()
        if node is None:
            at_edge = True
        elif type(node) is Text:
            text = node.data
            if flows:
                starts_line = at_edge or not pieces or pieces[-1].endswith("\n")
                text = _SOURCE_BREAK.sub(
                    " ", text.lstrip(" \t\n") if starts_line and text[:1] == "\n" else text
                )
            if at_edge and pieces and not pieces[-1].endswith("\n") and not text.startswith("\n"):
                pieces.append("\n")
            at_edge = False
            pieces.append(text)
        elif type(node) is Element:
            tag, classes = node.tag, node.attr("class")
            if tag in ("br", "hr"):
                before = node.previous_sibling
                after_line = isinstance(before, Element) and before.tag == "div"
                pieces.append(_empty_line(pieces) if after_line else "\n")
            elif tag == "span" and classes in tokens and not node.matches(_MAY_HIDE):
                pending += _children(node, is_styled)
            elif tag in _NOT_CODE or _is_no_code(node, classes or "", visibility):
                pass
            elif classes == MASKED and (text := unmasked(node)):
                pending.append(Text(text))
            elif not _is_a_line(node, tag, classes):
                pending += _children(node, is_styled)
                if classes not in tokens and _only_colours(classes or "", visibility):
                    tokens.add(classes)
            elif _is_blank(node) and (is_styled or _is_next_to_a_line(node)):
                pieces.append(_empty_line(pieces))
            else:
                pending += [None, *_children(node, is_styled), None]
    return "".join(without_numbers(pieces)).replace("\xa0", " ").strip("\n").rstrip()


def _is_a_line(element: Element, tag: str, classes: str | None) -> bool:
    if tag in _LINE_TAGS or (classes and _LINE_CLASS.search(classes)):
        return True
    return element.matches("[style*='display:block'], [style*='display: block']")


def _children(element: Element, is_styled: bool) -> list[Node]:
    """The last first. Beside a row, white space is only the layout of the page's source."""
    children = list(element)[::-1]
    return [it for it in children if not _parts_rows(it)] if is_styled else children


def _parts_rows(node: Node) -> bool:
    if type(node) is not Text or node.data.strip(" \t\n"):
        return False
    beside = (node.previous_sibling, node.next_sibling)
    return any(type(each) is Element and each.tag in _ROWS for each in beside)


def _is_blank(line: Element) -> bool:
    if line.tag == "tr" and (last := line.select_one("td + td:last-child")) and is_gutter(line):
        line = last  # Its number is no text.
    return all(not text or (text[0] == "\n" and text.isspace()) for text in line.strings)


def _empty_line(pieces: list[str]) -> str:
    return "\n" if not pieces or pieces[-1].endswith("\n") else "\n\n"


def _only_colours(classes: str, visibility: Visibility) -> bool:
    """Whether the classes of an element that was code make any other one code too."""
    varies = classes == MASKED or GUTTER_CLASS.search(classes.lower())  # With what it holds.
    return not (varies or visibility.sheet_rules)


def _is_no_code(element: Element, classes: str, visibility: Visibility) -> bool:
    """Whether it is hidden, a line's number, or a tooltip of Doxygen's."""
    if classes == "ttc" or visibility.hides(element, classes.split()):
        return True
    return is_line_number(element, classes)


def _is_next_to_a_line(line: Element) -> bool:
    """Whether an empty line shows only by its element, with no line break to stand for it."""
    after = line.next_sibling
    return isinstance(after, Element) and after.tag == line.tag


def language(pre: Element) -> str:
    for element in (pre.select_one("code, [class*=language-]"), pre, *islice(pre.ancestors, 7)):
        if isinstance(element, Element):
            named = _LANGUAGE_CLASS.search(element.attr("class") or "")
            name = element.attr("data-language") or element.attr("data-lang")
            name = name or (element.attr("data-tagsearch-lang") or "").lower()
            name = name or (named[1] if named else pre.attr("lang") if element == pre else None)
            if not name and (element == pre or element.matches("code, .highlight")):
                name = next(
                    filter(_WELL_KNOWN.__contains__, (element.attr("class") or "").split()), None
                )
            if element.tag in ("body", "html", "main", "article"):
                break  # There `lang-en` is the language of the prose.
            if name and _LANGUAGE.fullmatch(name) and name not in _NO_LANGUAGE:
                return name
    return ""
