"""A formula as TeX, once, however many copies of it a typesetter left in the page."""

import re

from turbohtml import Element

from adaptive_fetch.extraction.html.drawn_formulas import DRAWING, as_mathml

_DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$", re.DOTALL)
_FORMS = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munder": "{}_{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
}
_MARKS = {
    ("mover", sign): command
    for signs, command in {
        "^ˆ": "hat", "~˜": "tilde", "˙": "dot", "¨": "ddot", "→\u20d7": "vec",
        "¯‾―–": "overline", "⏞": "overbrace",
    }.items()
    for sign in signs
} | {("munder", "⏟"): "underbrace"}  # fmt: skip
_FONTS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}
_NO_LINE = re.compile(r"0[.0]*[a-z]*")
_RESERVED = re.compile(r"[{}%#&$_]")
_APPLIED_TO = "\u2061"  # MathML's unseen operator between "sin" and "x".
_MAX_NESTING = 40


def formula(element: Element) -> str | None:
    """`$tex$`, or `$$tex$$` for a displayed formula; None where the element holds none."""
    displayed = "display" in (element.attr("class") or "") + (element.attr("type") or "")
    if element.tag == "script":
        tex = element.text
    elif element.tag == "img":
        tex = element.attr("alt") or ""
        tex = raw[raw.lastindex or 0] if (raw := _DELIMITED.fullmatch(tex.strip())) else tex
    elif math := element if element.tag == "math" else element.select_one("math"):
        annotation = math.select_one('annotation[encoding*="tex" i]')
        tex = annotation.text if annotation else math.attr("alttext") or _tex(math, 0)
        displayed = displayed or math.attr("display") == "block"
    elif drawn := element.select_one("[data-latex]"):  # MathJax 4, without its MathML.
        tex, displayed = drawn.attr("data-latex") or "", element.attr("display") == "true"
    elif drawing := element.select_one(DRAWING):
        tex = _tex(as_mathml(drawing, _MAX_NESTING), 0)
        displayed = displayed or element.attr("display") == "true"
    elif element.tag == "svg":  # MathJax 2 gives a drawing its source as a title or a label.
        tex = title.text if (title := element.select_one("title")) else ""
    elif element.has_class("mjx-math") and (label := element.attr("aria-label")):
        tex, displayed = label, element.closest(".MJXc-display") is not None
    elif len(element) == 1 and (raw := _DELIMITED.fullmatch(element.text.strip())):
        tex = raw[raw.lastindex or 0]
        displayed = raw.lastindex in (2, 3)
    else:
        return None
    tex = " ".join(tex.replace(_APPLIED_TO, " ").split())
    fence = "$$" if displayed else "$"
    return f"{fence}{tex}{fence}" if tex else ""


def _tex(element: Element, nesting: int) -> str:
    tag = element.tag
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    children = [child for child in element if isinstance(child, Element)]
    if not children or nesting > _MAX_NESTING:
        text = _RESERVED.sub(r"\\\g<0>", element.text.strip())
        font = "text" if tag == "mtext" else _FONTS.get(element.attr("mathvariant") or "")
        return rf"\{font}{{{text}}}" if font and text else text
    parts = [_tex(child, nesting + 1) for child in children]
    if tag in _FORMS and len(parts) == (3 if tag in ("msubsup", "munderover") else 2):
        if mark := _MARKS.get((tag, parts[1])):
            return rf"\{mark}{{{parts[0]}}}"
        if _NO_LINE.fullmatch(element.attr("linethickness") or ""):  # As in a binomial.
            return rf"{{{parts[0]} \atop {parts[1]}}}"
        if _FORMS[tag].startswith("{}") and _is_compound(children[0], parts[0]):
            parts[0] = f"{{{parts[0]}}}"  # Or the script would be its last part's alone.
        return _FORMS[tag].format(*parts)
    if tag == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    if tag == "mfenced":
        return f"{element.attr('open', '(')}{','.join(parts)}{element.attr('close', ')')}"
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    return (" & " if tag in ("mtr", "mlabeledtr") else "").join(parts)


def _is_compound(base: Element, tex: str) -> bool:
    return len(base.select("mi, mn, mo")) > 1 and not tex.endswith((")", "]", "|", r"\}"))
