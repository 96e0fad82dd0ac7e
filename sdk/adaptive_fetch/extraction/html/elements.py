"""What each element means to the walk, by its tag and by its class."""

from turbohtml import Element, Text

from adaptive_fetch.extraction.html import listings
from adaptive_fetch.extraction.html.blocks import BOLD, CODE, ITALIC, RAISED, STRUCK
from adaptive_fetch.extraction.html.clutter import CLUTTER_CLASSES, clutter_mark, floating_mark
from adaptive_fetch.extraction.html.code import MASKED, unmasked
from adaptive_fetch.extraction.html.code_rows import CODE_TABLE, restate_as_code
from adaptive_fetch.extraction.html.figures import (
    FIGURE_CLASSES,
    is_a_drawn_sign,
    restate_figure,
    restate_rating,
)
from adaptive_fetch.extraction.html.formulas import formula
from adaptive_fetch.extraction.html.gutters import is_gutter
from adaptive_fetch.extraction.html.margins import MARGIN_CLASSES, MARGIN_ROLES
from adaptive_fetch.extraction.html.ornaments import ORNAMENT_CLASSES, is_ornament
from adaptive_fetch.extraction.html.restating import (
    GRIDS,
    MARKED_ROWS,
    STYLING_CLASSES,
    restate_box,
    restate_grid,
    restate_inline,
    restate_lines,
    restate_marked_rows,
    restate_role,
)
from adaptive_fetch.extraction.html.split_tables import HEAD_ALONE, moved_to_body
from adaptive_fetch.extraction.html.tabs import TAB_ROWS, is_named_as_a_row, moved_to_panels
from adaptive_fetch.extraction.html.visibility import HIDING_CLASSES, Visibility

# Kinds of element. Those up to FRAME end a block; the walk enters those up to STYLED.
BLOCK, FRAME, INLINE, LINK, STYLED = range(5)
CUSTOM, LANDMARK, SOURCE, BREAK, PICTURE, RULE, PRE, MATH, INERT, SKIP = range(5, 15)

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LISTS = frozenset({"ul", "ol", "menu", "dir"})
WHOLES = LISTS | {"table", "figure"}
STYLES = {
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em"), ITALIC),
    **dict.fromkeys(("s", "del", "strike"), STRUCK),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), CODE),
    "sup": RAISED,
}
_TAGS = {
    BLOCK: """address article body center dd details dialog div dl dt fieldset figcaption
        form hgroup html legend main p search section summary tbody tfoot thead
        caption""",
    FRAME: "blockquote dir figure h1 h2 h3 h4 h5 h6 li menu ol table td th tr ul",
    INLINE: """abbr acronym bdi bdo big cite data dfn font ins label mark nobr picture q rb ruby
        slot small span sub time u var wbr""",
    LINK: "a",
    STYLED: " ".join(STYLES),
    SOURCE: "code",  # A style, or a block of code.
    BREAK: "br",
    PICTURE: "img amp-img",
    RULE: "hr",
    PRE: "pre xmp listing plaintext",
    MATH: "math mjx-container",
    LANDMARK: "aside footer header nav",
    INERT: "canvas input meter object progress script svg template textarea",
    SKIP: """area audio base col colgroup datalist embed frame frameset head iframe
        link map meta noembed noframes noscript optgroup option param rp rt
        select source style title track video""",
}
KINDS = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
# Inside these, a button or a custom element is part of the sentence.
PROSE = HEADINGS | {"p", "dt", "summary", "figcaption", "caption"}
# These have no text, but tell the model of a form or a player. The x sets them apart from classes.
WIDGETS = {tag: f" x{tag}" for tag in ("input", "select", "textarea", "iframe", "video", "svg")}

_TYPESET = frozenset(
    """katex katex-display mwe-math-element math math-container arithmatex
    mjx-math latex ql-img-inline-formula ql-img-displayed-equation""".split()  # noqa: SIM905
)
_GUTTERS = frozenset(
    """linenos lineno linenodiv gutter rouge-gutter blob-num hljs-ln-numbers lntd line-number
    line-numbers line-numbers-rows line-numbers-wrapper linenumber line_numbers crayon-nums
    cm-gutters CodeMirror-gutters CodeMirror-linenumber""".split()  # noqa: SIM905
)
_NOT_PROSE = _TYPESET | ORNAMENT_CLASSES | _GUTTERS | {"lang"}
_DESCRIBED = "[role], [itemprop], [aria-hidden]"
_TICK_BOX = ":is(li, li > p, li > label) > [type=checkbox]:is([disabled], .task-list *)"
# Most elements have none of these classes and attributes, and need no closer look.
NOTABLE_CLASSES = _NOT_PROSE.union(
    CLUTTER_CLASSES,
    FIGURE_CLASSES,
    HIDING_CLASSES,
    MARGIN_CLASSES,
    STYLING_CLASSES,
    TAB_ROWS,
    listings.BOXES,
    {MASKED, "br"},
)
NOTABLE_ATTRIBUTES = (
    "[style], [hidden], dialog, q, sub, sup:has(> :is(i, em, var)), [itemprop], [popover],"
    " [role]:not(a, img, svg, button), div[aria-hidden=true], :is(main, article) nav,"
    f" {CODE_TABLE}, {HEAD_ALONE}"
)


def look_closely(
    element: Element, kind: int, classes: str, visibility: Visibility, is_whole: bool
) -> tuple[int, str]:
    """The kind of a notable element, and its classes with the words that attributes add."""
    names = classes.split()
    if visibility.hides(element, names) and not is_a_drawn_sign(element):
        if not visibility.can_be_revealed(element):
            return SKIP, ""
        classes += " hidden"
    is_named = not NOTABLE_CLASSES.isdisjoint(names)  # Most have only a style or a role.
    if is_named and (special := _kind_by_class(element, kind, names)) is not None:
        return special, classes
    if kind == FRAME and element.matches(CODE_TABLE) and restate_as_code(element):
        return PRE, classes
    if kind == FRAME and is_whole and element.matches(HEAD_ALONE) and moved_to_body(element):
        return SKIP, ""
    if is_named and not FIGURE_CLASSES.isdisjoint(names):
        restate_figure(element, names)
    style = element.attr("style") or ""
    if kind != PRE and ("pre" in style or (is_named and "whitespace-pre" in classes)):
        if _is_box(element, kind) and "white-space" in style and listings.is_pasted(element, style):
            return PRE, classes
        restate_lines(element)
    if "font-family" in style and kind in (BLOCK, INLINE) and listings.is_typed(element, style):
        return PRE, classes
    if "inline" in style and element.tag == "div" and restate_box(element, style):
        kind = INLINE
    elif kind in (INLINE, STYLED) and restate_inline(element, style, names):
        kind = KINDS[element.tag]
    if is_named and MASKED in names and element.closest("code") and (text := unmasked(element)):
        element.tag, element.text, kind = "span", text, INLINE
    if is_named or kind == LANDMARK:
        classes += clutter_mark(element, names)
    if "fixed" in style and "position:fixed" in style.replace(" ", ""):
        classes += floating_mark(element)
    role = None
    if element.matches(_DESCRIBED):
        if role := element.attr("role") or element.attr("itemprop"):
            classes += " " + role
            if kind in (BLOCK, INLINE, CUSTOM) and restate_role(element, role):
                return FRAME, classes
            if role == "img":
                restate_rating(element)
        elif element.attr("aria-hidden") == "true":
            classes += " unspoken"
    is_row = role == "tablist" or (is_named and not TAB_ROWS.isdisjoint(names))
    is_row = is_row or is_named_as_a_row(classes)
    if is_row and is_whole and moved_to_panels(element):  # A selection may lack the panels.
        return SKIP, ""
    is_margin = role in MARGIN_ROLES or (is_named and not MARGIN_CLASSES.isdisjoint(names))
    return (LANDMARK if is_margin and kind <= FRAME else kind), classes


def _kind_by_class(element: Element, kind: int, names: list[str]) -> int | None:
    """A break, a table, a formula, an ornament or code. None where classes do not settle it."""
    if "br" in names and kind == INLINE and not len(element):
        return BREAK
    if kind == BLOCK and not GRIDS.isdisjoint(names) and restate_grid(element):
        return FRAME
    if kind == BLOCK and not MARKED_ROWS.isdisjoint(names):
        restate_marked_rows(element)
    if kind != MATH and not _NOT_PROSE.isdisjoint(names):
        if "lang" in names and element.matches("span:has(+ pre)"):
            return SKIP  # The fence says it.
        if not _TYPESET.isdisjoint(names):
            return kind if formula(element) is None else MATH
        if not _GUTTERS.isdisjoint(names) and is_gutter(element):
            return SKIP
        if is_ornament(element, names):
            return SKIP
    is_listing = not listings.BOXES.isdisjoint(names) and _is_box(element, kind)
    return PRE if is_listing and listings.is_box(element, names) else None


def _is_box(element: Element, kind: int) -> bool:
    return kind == BLOCK or (kind == FRAME and element.tag == "table")


def starts_a_sentence(element: Element) -> bool:
    """Whether a button or a custom element holds mere words, which the text after it continues."""
    after = element.next_sibling
    return type(after) is Text and not after.data.isspace() and element.select_one("*") is None


def tick_box(field: Element) -> str:
    """The mark of an item in a list of tasks. Most boxes that can be ticked are a form's."""
    if not field.matches(_TICK_BOX):
        return ""
    return "☐ " if field.attr("checked") is None else "☑ "


def link_words(href: str | None) -> str:
    """What kind of place a link leads to, for the model: its path's first folder, and its form."""
    if not href or href[0] == "#":
        return " xanchor" if href else " xnone"
    steps, first = href.split("/", 4), 3 if "//" in href else 1
    words = f" h{steps[first]}" if len(steps) > first + 1 and steps[first].isalpha() else ""
    if "?" in href:
        words += " xquery"
    return words + " xhash" if "#" in href else words
