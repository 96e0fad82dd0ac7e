"""Which elements no reader can see or reveal, as far as that shows without a browser."""

import re
from collections.abc import Set
from functools import cached_property, lru_cache
from typing import Literal

from turbohtml import Element, Node, Text

_HIDING_STYLE = re.compile(
    r"""[;\s](?:
        display\s*:\s*none | visibility\s*:\s*(?:hidden|collapse)
        | (?:left|top|right|text-indent|margin-left)\s*:\s*-\d{4,}(?:px|r?em)
        | clip\s*:\s*rect\(\s*[01](?:px)?[\s,]+[01](?:px)?[\s,]+[01](?:px)?[\s,]
        | clip-path\s*:\s*inset\((?:50|100)%\)
    )""",
    re.VERBOSE,
)
_NO_INK = re.compile(r"[;\s]color\s*:\s*transparent\s*;?\s*$")
# How a paywall shows text that it withholds. A picture is blurred while it loads.
_BLUR = re.compile(r"[;\s](?:-webkit-)?filter\s*:\s*blur\(\s*(?:[3-9]|\d\d)[\d.]*px")
# These also begin an animation or close the gaps in a layout, so they hide only mere text.
_FADING_STYLE = re.compile(
    r"[;\s](?:opacity|font-size|(?:max-)?height(?=.*hidden)|width(?=.*hidden))"
    r"\s*:\s*0(?:\.0+)?(?:px|pt|r?em|%)?\s*(?:[;!]|$)"
)
_COLOUR = r"\s*:\s*(#\w+|white|black|rgb\([\d, ]+\))\s*(?:[;!]|$)"
_INK = re.compile(r"[;\s]color" + _COLOUR)
_PAPER = re.compile(r"background(?:-color)?" + _COLOUR)
_ANIMATION = re.compile("transform|transition|animation|will-change|filter")
HIDING_CLASSES = frozenset(
    """hidden hide d-none is-hidden u-hidden invisible sr-only visually-hidden visuallyhidden
    screen-reader-text screen-reader-only element-invisible show-for-sr u-visually-hidden
    a-offscreen offscreen assistive-text blurred-text blurred-content tw-hidden""".split()  # noqa: SIM905
)
# `hidden md:block` hides only on a phone.
_SHOWN_WHEN_WIDE = re.compile(
    r"(?:\b(?:sm|md|lg|xl|2xl|desktop|tablet|min-\S{1,20}):!?|\bd-(?:sm|md|lg|xl|xxl)-)"
    r"(?:tw-)?(?:block|flex|grid|inline|table|contents|visible|not-sr-only)"
)
_SWITCHED_ON = frozenset({"active", "current", "is-active", "is-open", "open", "show", "visible"})
_PANEL = re.compile(
    r"accordion|collaps|toggle|spoiler|faq|answer|expand|(?:read|show|see)[-_]?more|disclosure"
    r"|(?<![a-z])tabs?(?:pane|content|[^a-z]|$)|slide|carousel|footnote"
)
_REVEALS = re.compile(r"[?？]|\b(?:more|show|reveal|details|solution|hint|mehr|plus|más)\b")
_ASKING = ("how ", "what ", "why ", "where ", "can ")  # As in "How do I log in?"
_SURVEY = re.compile("helpful|useful|feedback")
_HANDLE = "button, [onclick], [type=button], a[href^='javascript:']"
_ALL_A_HANDLE = f":scope > :is({_HANDLE}):only-child"
_GATED = re.compile(r"paywall|premium|subscri|locked|gated|member|\b(?:unlock|sign.?[iu]|log.?in)")
_CONTROL_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "popovertarget")
_CONTROLS = (
    ",".join(f"[{name}]" for name in _CONTROL_ATTRIBUTES) + ",[data-toggle],[data-bs-toggle]"
)
_CSS_RULE = re.compile(r"([^{}]*)\{([^{}]*)\}|([^{}]*\{)|\}")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"(?:p|div|span)?([.#][a-zA-Z_][\w-]*)", re.ASCII)
# A large style sheet is a theme's, where scripts and other rules undo most of what is hidden.
_SMALL_SHEETS = 4096


class Visibility:
    def __init__(self, root: Node) -> None:
        self._root = root
        self.sheet_rules = _hidden_by_sheets(root)

    def hides(self, element: Element, classes: list[str]) -> bool:
        named = not HIDING_CLASSES.isdisjoint(classes)
        if named and not _SHOWN_WHEN_WIDE.search(" ".join(classes)):
            return True
        if not (rules := self.sheet_rules):
            return _attributes_hide(element)
        names = [f"#{element.attr('id')}", *(f".{name}" for name in classes)]
        if effects := [rules[name] for name in names if name in rules]:
            if "hides" not in effects:
                return bool(element.text.strip())
            return _SWITCHED_ON.isdisjoint(classes) and "display" not in (
                element.attr("style") or ""
            )
        return _attributes_hide(element)

    def can_be_revealed(self, element: Element) -> bool:
        """Whether a control on the page shows this hidden element: a tab, or "read more"."""
        if element.tag in ("html", "body"):
            return True
        names = f"{element.attr('class', '')} {element.attr('id', '')}".lower()
        if element.tag == "span" and "more" not in names and not element.attr("id"):
            return False  # Most are labels for screen readers.
        role = element.attr("role")
        if role in ("dialog", "alertdialog", "menu"):
            return False
        if role in ("tabpanel", "region") or _is_panel(names[:500]):
            controlled = element.tag != "span" or "more" in names
        elif (name := element.attr("id")) and name in self._controlled:
            controlled = True
        elif element.tag == "span":
            controlled = names.strip() == "more"
        else:
            controlled = element.tag != "a" and (
                _follows_a_control(element) or self._is_the_page(element)
            )
        if not controlled:
            return False
        around = parent.attr("class", "") if isinstance(parent := element.parent, Element) else ""
        return not _GATED.search(f"{names} {around}".lower())

    def _is_the_page(self, element: Element) -> bool:
        """Some pages hide themselves, headline and all, until their scripts have run."""
        return element in self._around_headline and len(element.select("p, li")) >= 3

    @cached_property
    def _around_headline(self) -> Set[Node]:
        headlines = self._root.select("h1")
        return {*headlines[0].ancestors} & {*headlines[-1].ancestors} if headlines else set()

    @cached_property
    def _controlled(self) -> set[str]:
        return {
            target.removeprefix("#")
            for control in self._root.select(_CONTROLS)
            for name in (*_CONTROL_ATTRIBUTES, "href")
            for target in (control.attr(name) or "").split()
        }


def _attributes_hide(element: Element) -> bool:
    if element.matches("[hidden]:not([hidden=until-found]), dialog:not([open]), [popover]"):
        return True
    style = element.attr("style")
    if not (effect := style and _effect(style[:2000])):
        return False
    if element.tag == "img":  # Until it has loaded, it may be faded, and its alt text unseen.
        return effect == "hides"
    if effect == "blurs":
        return bool(element.text.strip())
    if effect == "fades":
        # Webflow marks what it will animate with data-w-id.
        is_text = element.tag in ("p", "span") or element.select_one("*") is None
        return is_text and element.attr("data-w-id") is None
    return effect in ("hides", "unwrites") or (
        effect == "blends" and element.select_one("*") is None
    )


@lru_cache(256)  # A page repeats a few styles many times.
def _effect(style: str) -> Literal["hides", "unwrites", "blurs", "fades", "blends", ""]:
    style = ";" + style.lower()
    if _HIDING_STYLE.search(style):
        return "hides"
    if "transparent" in style and _NO_INK.search(style):
        return "unwrites"
    if "blur" in style and _BLUR.search(style) and "opacity" not in style:  # Or it will fade in.
        return "blurs"
    if "0" in style and _FADING_STYLE.search(style) and not _ANIMATION.search(style):
        return "fades"
    if "background" in style and (ink := _INK.search(style)) and (paper := _PAPER.search(style)):
        return "blends" if ink[1] == paper[1] else ""
    return ""


@lru_cache(64)  # A page has many hidden elements of one kind.
def _is_panel(names: str) -> bool:
    return bool(_PANEL.search(names))


def _follows_a_control(element: Element) -> bool:
    before = element.previous_sibling
    if type(before) is Text and before.data.isspace():
        before = before.previous_sibling
    if not isinstance(before, Element):
        return False
    if before.attr("aria-expanded") is not None:
        return True
    if handle := before if before.matches(_HANDLE) else before.select_one(_ALL_A_HANDLE):
        # "Subscribe" before the rest of an article is no way to reveal it.
        words = handle.text[:200].strip() or handle.attr("value", "")
        label = f"{words} {handle.attr('class', '')}".lower()
        reveals = _REVEALS.search(label) or _PANEL.search(label)
        is_an_offer = _GATED.search(label) and not label.startswith(_ASKING)
        if reveals and not is_an_offer and not _SURVEY.search(label):
            return True
    return len(before) <= 5 and any(
        isinstance(child, Element) and child.attr("aria-expanded") is not None for child in before
    )


def _hidden_by_sheets(root: Node) -> dict[str, str]:
    """The `.class` and `#id` names that the page's own few rules hide and never mention again."""
    css = ""
    for sheet in root.select("style"):
        if sheet.attr("media", "all") in ("all", "screen") and not sheet.closest("noscript"):
            css += sheet.text
        if len(css) > _SMALL_SHEETS:
            return {}
    if not css or root.select_one("link[rel~=stylesheet]"):
        return {}  # A sheet that we cannot read may show them again.
    css = _CSS_COMMENT.sub("", css)
    hidden, nesting = {}, 0
    for rule in _CSS_RULE.finditer(css[: css.rfind("}") + 1]):
        selectors, declarations, opening = rule.groups()
        if selectors is None:
            nesting += 1 if opening else -1
        elif not nesting and (effect := _effect(declarations)) in ("hides", "unwrites", "blurs"):
            for selector in selectors.split(","):
                simple = _SIMPLE_SELECTOR.fullmatch(selector.strip())
                if simple and len(re.findall(re.escape(simple[1]) + r"(?![\w-])", css)) == 1:
                    hidden[simple[1]] = str(effect)
    return hidden
