"""Markdown as HTML, read as GitHub and its like read it."""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph, reference
from markdown_it.rules_inline import StateInline

# The tags that platforms let through. Any other, such as the one in `Vec<String>`, is text.
_TAGS = (
    "a|abbr|b|big|blockquote|br|caption|center|cite|code|dd|del|details|div|dl|dt|em|figcaption|"
    "figure|font|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|picture|pre|q|s|samp|small|source|span|"
    "strike|strong|sub|summary|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var|video"
)
_STRAY_BRACKET = re.compile(rf"<(?!/?(?:{_TAGS})(?:\s[^<>]*+|/)?>)", re.I)
_FORMULA = re.compile(r"\$\$([^$]{1,4000})\$\$|\$(?!\s)([^$\n`]{1,400})(?<!\s)\$(?!\w)")
_DEEPEST = 90  # A quote is one level, and a list's item two.


def to_html(text: str, *, breaks: bool = False) -> str:
    return str(_PARSER.render(text, {"line_end": "<br>" if breaks else "\n"}))


def _raw_html(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    """Drop comments. One that is never closed is text, so that it takes nothing with it."""
    html, kept, start = tokens[index].content, [], 0
    while (opens := html.find("<!--", start)) >= 0 and (closes := html.find("-->", opens)) >= 0:
        kept.append(html[start:opens])
        start = closes + 3
    return _STRAY_BRACKET.sub("&lt;", "".join([*kept, html[start:]]))


def _formula(state: StateInline, silent: bool) -> bool:
    """TeX between dollars, whose backslashes and underscores are not Markdown's."""
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if not found or not re.search(r"[\\_^]", tex := found[1] or found[2]):
        return False
    if not silent:
        display = "block" if found[1] else "inline"
        state.push("formula", "", 0).content = (
            f'<math display="{display}"><semantics><annotation encoding="application/x-tex">'
            f"{escape(tex)}</annotation></semantics></math>"
        )
    state.pos = found.end()
    return True


def _link_definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`[^1]: ...` is a footnote, whose text would be lost as a link's address."""
    is_footnote = state.src.startswith("[^", state.bMarks[line] + state.tShift[line])
    return not is_footnote and reference(state, line, end, silent)


def _too_deep(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """At `maxNesting` the parser drops the rest of the text, so just before it all is prose."""
    return state.level >= _DEEPEST and paragraph(state, line, end, silent)


_PARSER = MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 10}).enable(["table", "strikethrough"])
_PARSER.block.ruler.before("table", "too_deep", _too_deep)
_PARSER.block.ruler.at("reference", _link_definition)
_PARSER.inline.ruler.before("escape", "formula", _formula)
_PARSER.add_render_rule("formula", lambda _, tokens, index, *__: tokens[index].content)
_PARSER.add_render_rule("softbreak", lambda *arguments: arguments[-1]["line_end"])
_PARSER.add_render_rule("html_block", _raw_html)
_PARSER.add_render_rule("html_inline", _raw_html)
