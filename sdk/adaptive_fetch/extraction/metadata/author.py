"""Who wrote the page."""

import re
from collections.abc import Iterator
from itertools import takewhile

from turbohtml import Element

from adaptive_fetch.extraction.metadata.byline import ELSEWHERE, Byline
from adaptive_fetch.extraction.metadata.statements import Statements, shown_text, tidy

_METAS = ("author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "byl")
# Each search of all classes costs a pass over the page, so the rarer names count on few tags.
_MARKED = (
    "[class*=uthor], :is(address, div, p, span)[class*=yline], a[rel=author], [itemprop=author],"
    " :is(a, span).username"
)
_WHOLE_NAME = (
    "[itemprop=name], a[rel~=author], a:not(:has(img)),"
    " [class*=name]:not([class*=given], [class*=first], [class*=surname], [class*=family])"
)
_SIGNED = "address > a[href*='/author/']"
_NOT_A_NAME = re.compile("avatar|image|img|photo|bio|desc|date|label|role|job|comment|social")
_CREDIT = re.compile(
    r"(?:(?:(?:written|posted|published|words|story|text|article|geschrieben|[eé]crit|escrito) )?"
    r"(?:by|von|par|por|door|av|بقلم)(?![\w-]):?"
    r"|(?:authors?|autor(?:in)?|auteur|автор|작성자|作者) ?[:：]"
    r"|authors?\b|about\b(?: the author:?)?)\s*",
    re.IGNORECASE,
)
# After a date on the same line, or as Chinese and Korean papers put it.
_LATER_CREDIT = re.compile(
    r"(?:(?<! in )\d{4}\W{1,3}(?:[Bb]y|von|par|por) |作者[:：] ?)(.{2,40})"
    r"|(?<!\S)(\S{2,4}) 기자\b"
)
_JOINTS = ("and", "&", ",", ", and", "und", "et", "y")
_AFTER_NAME = re.compile(
    r" [-–—/] |\s*[|•·(]| (?:on|in|am|le|at|[Uu]pdated|[Pp]ublished|[Pp]osted|[Ll]ast)\b"
    r"|,? (?:\d|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d)"
)
_NOBODY = re.compile(
    r"https?:|www\.|[@{<]|^[\d\W]*$|\d:\d\d|责任编辑|^(?:未知|佚名)$"  # An editor; unknown.
    r"|^(?:unknown|undefined|none|null|by|the author|written|posted"
    r"|follow|share|view|read|more|see|all|home|log ?in|sign|published|updated|reviewed|edited)\b",
    re.IGNORECASE,
)


def find_author(page: Statements, site_name: str, byline: Byline) -> str | None:
    """Several authors are joined by commas. The site itself is the last resort."""
    fallback = None
    for source in (_stated(page), _shown(page, byline)):
        for name in source:
            if name.lower() not in (site_name.lower(), "admin"):
                return name
            fallback = fallback or name
    return fallback if page.works else None


def _stated(page: Statements) -> Iterator[str]:
    value = page.field("author")
    people = [page.name(each) for each in (value if isinstance(value, list) else [value])]
    if "citation_author" in page.metas:
        tags = page.document.select("meta[name=citation_author]")
        people = [page.name(tag.attr("content")) for tag in tags]
    if names := [name for each in dict.fromkeys(people) if (name := _name(each))]:
        yield ("; " if any("," in name for name in names) else ", ").join(names)
    for key in _METAS:
        if name := _name(page.meta(key)):
            yield name
    if page.meta("twitter:label1") == "Written by" and (name := _name(page.meta("twitter:data1"))):
        yield name


def _shown(page: Statements, byline: Byline) -> Iterator[str]:
    if page.is_product:  # Its authors are those of the reviews.
        return
    root = page.document.root
    is_english = root is not None and (root.attr("lang") or "").lower().startswith("en")
    for at, line in enumerate(byline.lines):
        if is_english and line.startswith(("Door ", "Par ", "Von ")):  # Here they do not mean "by".
            continue
        name = _credited(line, byline.lines[at + 1 :])
        if name and (" " in name or not _is_a_heading(line, page)):  # Such as "By Train".
            yield name
    for element in page.document.select(_MARKED)[:12] or page.document.select(_SIGNED)[:1]:
        if name := _marked_name(element):
            yield name


def _credited(line: str, following: list[str]) -> str:
    """The name in a line of a byline, or the names in the links that follow a bare "By"."""
    if (credit := _CREDIT.match(line)) and not line.lower().startswith("about"):
        names = [line[credit.end() :]]
        if not names[0]:
            pairs = zip(["and", *following[1::2]], following[::2], strict=False)
            names = [name for _, name in takewhile(lambda pair: pair[0] in _JOINTS, pairs)]
    elif not line.endswith((".", "。")) and (later := _LATER_CREDIT.search(line)):
        names = [later[1] or later[2]]
    else:
        return ""
    found = list(takewhile(_looks_like_a_name, map(_name, names)))
    return ", ".join(found[:1] + [name for name in found[1:] if " " in name])  # Or it is a month.


def _looks_like_a_name(name: str) -> bool:
    is_sentence = name.endswith((".", ":")) and not name.endswith((" Jr.", " Sr."))
    return name[:1].isalpha() and not name[0].islower() and name.count(" ") < 6 and not is_sentence


def _is_a_heading(line: str, page: Statements) -> bool:
    return any(each.text.strip() == line for each in page.document.select("h2, h3")[:8])


def _marked_name(element: Element) -> str:
    classes = (element.attr("class") or "").lower()
    if element.tag in ("body", "article", "html") or _NOT_A_NAME.search(classes):
        return ""
    if (
        element.closest(ELSEWHERE)
        or element.matches("body > header .username")
        or "authori" in classes
    ):
        return ""
    inner = element.select_one(_WHOLE_NAME)
    source = inner or element
    name = _name(tidy(source.attr("content") or "") or shown_text(source))
    return name if name.count(" ") < 6 else ""


def _name(text: str) -> str:
    if not text or len(text) > 200:
        return ""
    if credit := _CREDIT.match(text):
        text = text[credit.end() :]
    text = _AFTER_NAME.split(text, maxsplit=1)[0].strip(" ,;:-–—")
    return "" if _NOBODY.search(text) else text
