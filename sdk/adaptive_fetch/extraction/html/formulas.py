"""A formula as TeX, once, however many copies of it a typesetter left in the page."""

import re

from turbohtml import Element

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
_APPLIED_TO = "\u2061"  # MathML's unseen operator between "sin" and "x".
_MAX_NESTING = 40


def formula(element: Element) -> str | None:
    """`$tex$`, or `$$tex$$` for a displayed formula; None where the element holds none."""
    displayed = "display" in (element.attr("class") or "") + (element.attr("type") or "")
    if element.tag == "script":
        tex = element.text
    elif math := element if element.tag == "math" else element.select_one("math"):
        annotation = math.select_one('annotation[encoding*="tex" i]')
        tex = annotation.text if annotation else math.attr("alttext") or _tex(math, 0)
        displayed = displayed or math.attr("display") == "block"
    elif drawn := element.select_one("[data-latex]"):  # MathJax 4, without its MathML.
        tex, displayed = drawn.attr("data-latex") or "", element.attr("display") == "true"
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
        text = element.text.strip()
        return rf"\text{{{text}}}" if tag == "mtext" and text else text
    parts = [_tex(child, nesting + 1) for child in children]
    if tag in _FORMS and len(parts) == (3 if tag in ("msubsup", "munderover") else 2):
        return _FORMS[tag].format(*parts)
    if tag == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    if tag == "mfenced":
        return f"{element.attr('open', '(')}{','.join(parts)}{element.attr('close', ')')}"
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    return (" & " if tag == "mtr" else "").join(parts)
