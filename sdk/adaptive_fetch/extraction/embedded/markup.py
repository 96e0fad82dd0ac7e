"""A body from application data as HTML. It may be HTML, text, Markdown or a rich-text tree."""

import html
import re
from typing import Any

from adaptive_fetch.contract.text import unescape

_TAG = re.compile(r"</(?:p|div|h[1-6]|li|section|table|pre|a|b|em|strong)>|<br ?/?>")
_FENCE = re.compile(r"^```(\w*)\n(.*?)(?:^```$|\Z)", re.MULTILINE | re.DOTALL)
_LINE_MARK = re.compile(r"(#{1,6}|[-*]|\d{1,3}\.|&gt;) +")
_INLINE = re.compile(
    r"`(?P<code>[^`]+)`|\*\*(?P<strong>[^*]+)\*\*|(?P<image>!?)\[(?P<a>[^][]*)\]\((?P<to>[^ ()]+)\)"
)
_CHILDREN = ("children", "content", "blocks", "nodes", "paragraphs", "items", "json", "data")
_TEXTS = ("rendered", "html", "text", "value", "code")
# What the usual editors (Contentful, Sanity, ProseMirror, Slate, Editor.js) call their nodes.
_ELEMENTS = {
    **dict.fromkeys(("paragraph", "p", "normal", "block", "unstyled"), "p"),
    **dict.fromkeys(("heading", "header", "subheading"), "h2"),
    **{f"{name}{level}": f"h{level}" for name in ("h", "heading") for level in range(1, 7)},
    **dict.fromkeys(("list", "unorderedlist", "bulletlist", "bulletedlist", "ul"), "ul"),
    **dict.fromkeys(("orderedlist", "numberedlist", "ol"), "ol"),
    **dict.fromkeys(("listitem", "li"), "li"),
    **dict.fromkeys(("blockquote", "quote"), "blockquote"),
    **dict.fromkeys(("codeblock", "pre"), "pre"),
    **{"table": "table", "tablerow": "tr", "tablecell": "td", "tableheadercell": "th"},
}
_DEEPEST = 120  # Of lists and nodes in turn.


def as_html(value: Any, budget: list[int] | None = None) -> str:
    """`budget` counts down the work left, since values may be shared many times over.

    Once it is below zero, the HTML is not whole.
    """
    budget = budget or [1]
    if not isinstance(value, str):
        return _tree(value, _DEEPEST, budget, inline=False)
    budget[0] -= len(value) // 100
    # Ids, code and encoded data have few spaces, and are not written in a script without any.
    if value.startswith(("{", "data:", "$")) or (
        value.isascii() and value.count(" ") * 40 < len(value)
    ):
        return ""
    if _TAG.search(value) and "```" not in value:
        return value
    if "&lt;/p&gt;" in value:
        return unescape(value)
    return _from_text(value)


def _from_text(text: str) -> str:
    parts = _FENCE.split(html.escape(unescape(text)).replace("\r\n", "\n"))
    blocks = []
    for index in range(0, len(parts), 3):
        blocks += [_line(line) for line in map(str.strip, parts[index].split("\n")) if line]
        if index + 2 < len(parts):
            language, code = parts[index + 1 : index + 3]
            blocks.append(f'<pre><code class="language-{language}">{code}</code></pre>')
    return "".join(blocks).replace("</ul><ul>", "").replace("</ol><ol>", "")


def _line(line: str) -> str:
    mark = _LINE_MARK.match(line)
    text = _INLINE.sub(_inline, line[mark.end() :] if mark else line)
    if mark is None:
        return f"<p>{text}</p>"
    if mark[1][0] in "#&":
        tag = f"h{len(mark[1])}" if mark[1][0] == "#" else "blockquote"
        return f"<{tag}>{text}</{tag}>"
    tag = "ol" if mark[1][0].isdigit() else "ul"
    return f"<{tag}><li>{text}</li></{tag}>"


def _inline(found: re.Match[str]) -> str:
    if found["image"]:
        return f'<img src="{found["to"]}" alt="{found["a"]}">'
    if found["to"]:
        return f'<a href="{found["to"]}">{found["a"]}</a>'
    return f"<code>{found['code']}</code>" if found["code"] else f"<b>{found['strong']}</b>"


def _tree(node: Any, depth: int, budget: list[int], *, inline: bool) -> str:
    budget[0] -= 1 + (len(node) // 100 if isinstance(node, str) else 0)
    if budget[0] < 0 or not depth:
        budget[0] = -1
        return ""
    if isinstance(node, str):
        return node if _TAG.search(node) else html.escape(node) if inline else _from_text(node)
    if isinstance(node, list):
        return "".join(_tree(each, depth - 1, budget, inline=inline) for each in node)
    if not isinstance(node, dict):
        return ""
    kinds = (node.get(key) for key in ("style", "nodeType", "type", "_type"))
    kind = next((each for each in kinds if isinstance(each, str)), "")
    tag = _ELEMENTS.get(re.sub(r"[-_]", "", kind[:30].lower()))
    inner = next((node[key] for key in (*_TEXTS, *_CHILDREN) if node.get(key)), None)
    text = _tree(inner, depth - 1, budget, inline=inline or tag not in (None, "ul", "ol"))
    return f"<{tag}>{text}</{tag}>" if tag and text else text
