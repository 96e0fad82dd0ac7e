"""Which elements are blocks of code, although they are no <pre>."""

import re
from itertools import islice

from turbohtml import Element, Text

# What editors and highlighters call a box of code that has no <pre> around it, and what they and
# others call one that may as well be a coupon or a slide.
_SURE_BOXES = frozenset(
    """cm-content CodeMirror-code ql-code-block-container crayon-pre urvanov-syntax-highlighter-pre
    syntaxhighlighter js-file-line-container se-code-source view-lines""".split()  # noqa: SIM905
)
BOXES = _SURE_BOXES | {
    "code",
    "code-block",
    "codeblock",
    "diff",
    "fragment",
    "highlight",
    "hljs",
    "mermaid",
    "patch",
    "prettyprint",
}
_MONOSPACED = re.compile(r"(?i)font-family\s*:[^;]{0,200}(?:mono|consolas|courier|menlo|monaco)")
_NUMBERED_ROW = "td:is(.gutter, .line-number, .linenumber, .lineno):first-child + td"
_LISTING_FIELD = ":is([readonly], [class*=code], [id*=code], [data-language]):not(form *)"
_FIXED_FIELD = "[readonly]:is(:not([type]), [type=text], [type=url])"
_INDENTS = ("\xa0\xa0", "\xa0 ")
_LONGEST_LINE = 80  # Characters, on average.
_PROSE = "p, pre, img, table, ul, ol, h1, h2, h3, h4, h5, h6"


def is_box(element: Element, classes: list[str]) -> bool:
    """Whether an element with one of the classes in BOXES holds only lines of code."""
    if not _SURE_BOXES.isdisjoint(classes):
        return element.select_one("h1, h2, h3, p") is None
    if element.select_one(_PROSE):
        return False
    if element.select_one(_NUMBERED_ROW):
        return True
    if BOXES.intersection(classes) <= {"diff", "patch"}:
        return element.select_one("div:is(.hunk, .chunk_header) ~ div") is not None
    if BOXES.intersection(classes) == {"highlight"}:  # Or it is prose that stands out.
        return False
    return element.select_one(":scope > div.line") is not None or (
        element.select_one("div") is None and "fragment" not in classes and _has_lines(element)
    )


def is_pasted(element: Element, style: str) -> bool:
    """Whether this is code as an editor puts it on the clipboard, with its style inline."""
    if not _MONOSPACED.search(style) or element.select_one(_PROSE):
        return False
    return element.select_one("div, br") is not None or "\n" in element.text.strip()


def is_typed(element: Element, style: str) -> bool:
    """Whether this is code from a blog's editor: monospaced lines, indented by hard spaces."""
    if not _MONOSPACED.search(style) or element.select_one(f"{_PROSE}, a[href]"):
        return False
    breaks = element.select(":scope > br")
    lines = [after.data for it in breaks if type(after := it.next_sibling) is Text]
    is_indented = any(line.lstrip("\n").startswith(_INDENTS) for line in lines)
    return is_indented and sum(map(len, lines)) < _LONGEST_LINE * len(lines)


def shown_in(field: Element) -> str:
    """The text of a <textarea>, or of a one-line field that is only there to be copied."""
    if field.tag == "textarea":
        return field.text
    return (field.attr("value") or "") if field.matches(_FIXED_FIELD) else ""


def is_in_a_field(area: Element) -> bool:
    """Whether a field shows code that a sentence announces, and is no part of a form."""
    if not area.matches(_LISTING_FIELD) or not shown_in(area).strip():
        return False
    for each in (area, *islice(area.ancestors, 2)):
        shown = (it for it in each.previous_siblings if type(it) is not Text or it.data.strip())
        if (before := next(shown, None)) is not None:
            is_prose = isinstance(before, Element) and before.tag == "p"
            return is_prose and before.text.rstrip().endswith((":", "："))
    return False


def stands_alone(code: Element) -> bool:
    """Whether a <code> that begins a block is all of it, and has several lines."""
    after = code.next_sibling
    if type(after) is Text and after.data.isspace():
        after = after.next_sibling
    if after is not None and not (isinstance(after, Element) and after.matches("div, p, ul, ol")):
        return False
    if not _has_lines(code) or code.select_one(_PROSE) or code.closest("th, td, a"):
        return False
    # In a paragraph a newline is only how the page's source was wrapped.
    return code.select_one("br") is not None or not code.matches(":is(p, li, dt, dd, span) > *")


def _has_lines(element: Element) -> bool:
    if element.select_one("br") is None:
        return "\n" in element.text.strip()
    return len(list(islice(element.stripped_strings, 2))) > 1
