"""A body from application data as HTML. It may be HTML, text, Markdown or a rich-text tree."""

import html
import re
from typing import Any

from adaptive_fetch.contract.text import unescape

_TAG = re.compile(r"</(?:p|div|h[1-6]|li|section|table|pre|a|b|i|em|strong|code)>|<br ?/?>")
_ENTITY = re.compile(r"&(?:nbsp|amp|lt|gt|quot|#\d+);")
_MARKDOWN = re.compile(
    r"^(?:(?:#{1,6}|[-*>]|\d{1,3}\.) |```|\|? ?:?---)|\]\([^ ()]|\*\*\w|`\w[^`\n]*`", re.MULTILINE
)
_CHILDREN = ("children", "content", "blocks", "nodes", "paragraphs", "items", "json", "data")
_TEXTS = ("rendered", "html", "text", "value", "code")
_INSIDE = (*_TEXTS, *_CHILDREN, "root", "body")
_KINDS = ("listItem", "style", "nodeType", "tag", "type", "_type")
# What editors (Contentful, Sanity, ProseMirror, Slate, Lexical, Editor.js) call their nodes.
_ELEMENTS = {
    **dict.fromkeys(("paragraph", "p", "normal", "block", "unstyled"), "p"),
    **dict.fromkeys(("heading", "header", "subheading"), "h2"),
    **{f"{name}{level}": f"h{level}" for name in ("h", "heading") for level in range(1, 7)},
    **dict.fromkeys(("list", "unorderedlist", "bulletlist", "bulletedlist", "ul"), "ul"),
    **dict.fromkeys(("orderedlist", "numberedlist", "ol"), "ol"),
    **dict.fromkeys(("listitem", "li", "bullet", "number"), "li"),
    **dict.fromkeys(("blockquote", "quote"), "blockquote"),
    **dict.fromkeys(("codeblock", "code", "pre"), "pre"),
    **dict.fromkeys(("hardbreak", "linebreak", "break", "br"), "br"),
    **{"table": "table", "tablerow": "tr", "tablecell": "td", "tableheadercell": "th"},
    **{tag: tag for tag in ("tr", "td", "th")},
}
_LINKS = {"a", "link", "hyperlink", "autolink"}
_LINK_FIELDS, _ADDRESSES = ("attrs", "data", "fields", "props"), ("href", "url", "uri")
_DEEPEST = 120  # Of lists and nodes in turn.


def is_prose(value: str) -> bool:
    """Ids, code and encoded data have few spaces, and are not written in a script without any."""
    return not value.startswith(("{", "data:", "$")) and not (
        value.isascii() and value.count(" ") * 40 < len(value)
    )


def as_html(text: str) -> str:
    if "&lt;/p&gt;" in text and not _TAG.search(text) and "```" not in text:
        return unescape(text)
    is_html = _TAG.search(text)
    # Markdown may hold tags, and a line of an HTML page's code may look like Markdown.
    if _MARKDOWN.search(text) and not (is_html and text.lstrip().startswith("<")):
        from adaptive_fetch.extraction.documents.commonmark import to_html  # Slow to import.

        if not re.search(r"\n\r?\n|```|---", text):  # A paragraph a line, as JSON-LD often has.
            text = text.replace("\n", "\n\n")
        return to_html(text)
    if is_html:
        return text
    lines = map(str.strip, html.escape(unescape(text)).split("\n"))
    return "".join(f"<p>{line}</p>" for line in lines if line)


def tree_as_html(tree: Any, budget: list[int]) -> str:
    """`budget` counts down the work left, since values may be shared many times over.

    Once it is below zero, the HTML is not whole.
    """
    return _tree(tree, _DEEPEST, budget, None).replace("</ul><ul>", "")


def _tree(node: Any, depth: int, budget: list[int], within: str | None) -> str:
    """`within` is the nearest element around the node."""
    budget[0] -= 1 + (len(node) // (100 if within else 5) if isinstance(node, str) else 0)
    if budget[0] < 0 or not depth:
        budget[0] = -1
        return ""
    if isinstance(node, str):
        return _leaf(node, within)
    if isinstance(node, list):
        return "".join(_tree(each, depth - 1, budget, within) for each in node)
    return _element(node, depth, budget, within) if isinstance(node, dict) else ""


def _leaf(text: str, within: str | None) -> str:
    if within is None:
        return as_html(text)
    is_html = within not in ("pre", "code", "text") and (_TAG.search(text) or _ENTITY.search(text))
    text = text if is_html else html.escape(text)
    return f"<li>{text}</li>" if within in ("ul", "ol") else text


def _element(node: dict[str, Any], depth: int, budget: list[int], within: str | None) -> str:
    kinds = [each[:30].lower() for key in _KINDS if isinstance(each := node.get(key), str)]
    tag = next(filter(None, (_ELEMENTS.get(re.sub(r"[-_]", "", each)) for each in kinds)), None)
    if tag == "br":
        return "\n" if within == "pre" else "<br>"
    if isinstance(rows := node.get("rows"), list):
        return f"<table>{''.join(_row(row, depth - 1, budget) for row in rows)}</table>"
    if tag == "pre" and "code" in kinds and within is not None:
        tag = "code"
    # An editor's text node holds what was typed, which is never markup.
    is_typed = within not in (None, "pre") and ("text" in kinds or "span" in kinds)
    inner = next((node[key] for key in _INSIDE if node.get(key)), None)
    text = _tree(inner, depth - 1, budget, tag or ("text" if is_typed else within))
    if text and within not in (None, "pre") and (address := _address(node, kinds)):
        text = f'<a href="{html.escape(address)}">{text}</a>'
    if tag and text:
        text = f"<{tag}>{text}</{tag}>"
    if within is None and isinstance(heading := node.get("heading"), str):
        return f"<h2>{html.escape(heading)}</h2>{text}"
    return f"<ul>{text}</ul>" if tag == "li" and within is None else text


def _address(node: dict[str, Any], kinds: list[str]) -> str | None:
    """Where a link leads. It is a node around its text, or one of that text's marks."""
    marks = node.get("marks")
    links = [node] * (not _LINKS.isdisjoint(kinds))
    if isinstance(marks, list):
        links += [it for it in marks[:8] if isinstance(it, dict) and it.get("type") == "link"]
    holders = (it for link in links for it in (link, *map(link.get, _LINK_FIELDS)))
    stated = (it.get(key) for it in holders if isinstance(it, dict) for key in _ADDRESSES)
    return next((each for each in stated if isinstance(each, str)), None)


def _row(row: Any, depth: int, budget: list[int]) -> str:
    budget[0] -= 1
    cells = row.get("cells") if isinstance(row, dict) else row
    if not isinstance(cells, list) or depth < 1 or budget[0] < 0:
        return ""
    texts = (str(each) if isinstance(each, int | float) else each for each in cells)
    return "<tr>" + "".join(f"<td>{_tree(each, depth, budget, 'td')}</td>" for each in texts)
