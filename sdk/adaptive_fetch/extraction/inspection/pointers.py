"""Other addresses that a page sends its reader to."""

import re
from urllib.parse import parse_qsl, urlsplit

from turbohtml import Document, Element

from adaptive_fetch.extraction.inspection.scripts import Scripts
from adaptive_fetch.extraction.metadata.statements import absolute

_AT_ONCE = 1  # Seconds. A longer delay is a redirect only on a page with little to read.
_SOON = 30
_LITTLE = 500
_GO = (
    r"""(?:(?:window|document|top|self|parent)\.){0,2}location(?:(?:\.href)? ?= ?"""
    r"""|\.(?:replace|assign)\( ?)(?P<quote>["'`])(?P<link>[^"'`]+)(?P=quote)"""
    r"""(?: ?\+ ?(?:window\.)?location\.(?:hash|search)){0,2} ?\)? ?;? ?"""
)
_FUNCTION = r"(?:function ?\w* ?\(\w*\)|\(\w*\) ?=>) ?\{? ?"
_LATER = r"""(?:window\.)?(?:setTimeout ?\(|onload ?=|addEventListener\(["']load["'],) ?"""
_REDIRECT = rf"(?:{_LATER}{_FUNCTION}){{0,2}}{_GO}(?:[ }});]|, ?\d{{1,4}}\b)*"
_ESCAPE = r"\\(?:(?:u00|x)([0-9a-fA-F]{2})|(.))"
_PAGE_NUMBER = r"(?i)[?&/_-](?:(?:paged?|pg|seite|pagina)[=/_-]?|start=|offset=)\d{1,5}\b"
# A bare number may as well be the next issue's, unless it is the 2 that follows no number.
_SECOND = r"(?:[/_-]|[?&]p=)2(?=/?$|\.\w{3,4}$)"
_PDF = (
    ":is(embed, object, iframe, frame):is([type='application/pdf' i], [src$='.pdf' i],"
    " [src*='.pdf#' i], [src*='.pdf?' i], [data$='.pdf' i]):not([src*='=http'], [src*='file=']),"
    " iframe[src*='viewer.html?file=']"
)
# A pager may name its link only by a class, or set it after the number of this page.
_NEXT = ("link[rel~=next i]", "a:is([rel~=next i], .next, span.current + *)")
_MOST_PAGERS = 5
_LONGEST_URL = 500
_COMMENTS = r"(?m)^[ \t]*(?://|<!--|-->).*$"


def refresh(document: Document, url: str | None, base: str | None, size: int) -> str | None:
    stated = document.select_one("meta[http-equiv*=refresh i]")
    found = document.meta_refresh("") if stated else None
    if found is None or found[0] > (_SOON if size < _LITTLE else _AT_ONCE):
        return None
    target = absolute(found[1], base) if found[1] != document.base_url("") else None
    here = absolute(url, None) or ""
    return target if target and target.partition("#")[0] != here.partition("#")[0] else None


def by_script(scripts: Scripts, body: Element, base: str | None) -> str | None:
    """Where the page leads if its only script does nothing else, and on no condition."""
    sources = [*scripts.inline, *filter(None, [body.attr("onload")])]
    if len(sources) != 1 or scripts.external or len(sources[0]) > 4000:
        return None
    source = " ".join(re.sub(_COMMENTS, "", sources[0]).split())
    found = re.fullmatch(_REDIRECT, source)
    if found is None or "${" in found["link"] or found["link"].startswith("#"):
        return None
    link = re.sub(_ESCAPE, lambda code: code[2] or chr(int(code[1], 16)), found["link"])
    return absolute(link, base)


def viewed_pdf(body: Element, base: str | None) -> str | None:
    """The one PDF that the page embeds. An <object> may hold an <embed> of the same file."""
    found = {absolute(it.attr("data") or it.attr("src"), base) for it in body.select(_PDF)[:5]}
    return found.pop() if len(found) == 1 else None


def file_of_viewer(body: Element, url: str | None) -> str | None:
    """PDF.js draws the file that its address names, and lays transparent text over the drawing."""
    if not url or "file=" not in url or body.select_one("#viewer.pdfViewer:empty") is None:
        return None
    return absolute(dict(parse_qsl(urlsplit(url).query)).get("file"), url)


def next_part(document: Document, url: str | None, base: str | None) -> str | None:
    """The next page of the same article, thread or list; not the next chapter or post."""
    here = (absolute(url, None) or "").partition("#")[0]
    for link in (it for each in _NEXT if here for it in document.select(each)[:_MOST_PAGERS]):
        target = (absolute(link.attr("href"), base) or "").partition("#")[0]
        if 0 < len(target) <= _LONGEST_URL and _is_another_part(target, here):
            return target
    return None


def _is_another_part(target: str, here: str) -> bool:
    unnumbered = _bare(re.sub(_PAGE_NUMBER, "", here[:_LONGEST_URL]))
    is_part = any(_bare(re.sub(it, "", target)) == unnumbered for it in (_PAGE_NUMBER, _SECOND))
    return is_part and _bare(target) not in (_bare(here), unnumbered)


def _bare(url: str) -> list[str]:
    return re.findall("[^/?&]+", url)


def amp(document: Document, base: str | None) -> str | None:
    link = document.select_one("link[rel~=amphtml i]")
    return absolute(link.attr("href"), base) if link else None


def mobile(document: Document, base: str | None) -> str | None:
    for link in document.select("link[rel~=alternate i][media]"):
        media = (link.attr("media") or "").lower()
        if "max-width" in media or "max-device-width" in media or "handheld" in media:
            return absolute(link.attr("href"), base)
    return None
