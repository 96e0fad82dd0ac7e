"""The title of the page itself, without the name of its site."""

import re
from functools import lru_cache
from itertools import islice

from turbohtml import Document, Element

from adaptive_fetch.extraction.metadata.statements import Statements, shown_text, tidy

_SEPARATOR = re.compile(
    r"( (?:[-–—|·•»«/~>]|::|--) |\s?[|｜]\s?|：(?=[^：]+$)| ?: (?=[^:]+$)"
    r"|_(?<![\0-~]_)(?=[^\0-~])"  # Chinese sites use an underscore,
    r"|--?(?=[^\0-~]{1,10}[网網报報]$))"  # or a hyphen before a name that ends in "net" or "paper".
)
_WORD = re.compile(r"[^\W_]+")
_WORD_OR_IDEOGRAPH = r"[\u3040-\u9fff]|[^\W_]+"  # Slow to compile.
_HOST = re.compile(r"//(?:www\.)?([^/:?#]+)")
_BANNER = "header:not(main *, article *)"
_LOGO = ".logo, #logo, .site-title, :has(> a[href='/'])"
_OWN_HEADING = ":is(main, article) :is(h1, h2)"
# What an editor or a project's template puts there.
_PLACEHOLDERS = {"untitled", "untitleddocument", "untitledpage", "document", "reactapp", "viteapp"}
_LONGEST = 1000
_PERMALINK_MARKS = " ¶§🔗\u200b\uf0c1"


def find_title(
    page: Statements, site_name: str, url: str | None
) -> tuple[str | None, Element | None]:
    """The title, and the heading that shows it."""
    element = page.document.select_one("title")
    if element and element.closest("svg"):
        element = page.document.select_one("title:not(svg *)")
    tab = tidy(element.text[:_LONGEST]) if element else ""
    shared = page.meta("og:title", "twitter:title", "citation_title", "dc.title")[:_LONGEST]
    host = _HOST.search(url or "")
    site = _site_names(site_name[:200], host[1][:200] if host else "")
    headings = page.document.select("h1")[:6]
    if headings and _is_logo(headings[0], page.document, tab):
        site |= {_letters(shown_text(headings.pop(0)))}
    stated = [
        _without_site(each, site)
        for each in dict.fromkeys((shared, page.text("headline")[:_LONGEST], tab))
        if each
    ]
    stated = [each for each in stated if _letters(each) not in site] or stated[-1:]

    best, best_heading, best_share = "", None, 0.0
    for heading in headings or page.document.select("h2")[:3]:
        text = shown_text(heading).rstrip(_PERMALINK_MARKS)
        text = text.removesuffix(" #")
        if text.startswith("#") and next(heading.stripped_strings) == "#":  # A permalink's mark.
            text = text[1:].lstrip()
        if text not in stated:  # A kicker or a tool may stand in it, beside the title.
            runs = islice(heading.stripped_strings, 9)
            text = next((it for it in runs if it in stated and 3 * len(it) > len(text)), text)
        if not text or len(text) > 300 or _letters(text) in site:
            continue
        share = _agreement(text, stated)
        if share > best_share or (not best and heading.tag == "h1"):
            best, best_heading, best_share = text, heading, share
        if share == 1:
            break
    if best_share >= (0.45 if best_heading and best_heading.tag == "h1" else 0.9):
        if best.isupper() or best.endswith("#"):  # It may have a cleaner twin.
            parts = (part for each in stated for part in (each, _SEPARATOR.split(each)[0]))
            best = next((part for part in parts if _letters(part) == _letters(best)), best)
        return best, best_heading
    own = _letters(stated[0]) if stated else ""
    if best and (own in _PLACEHOLDERS or ((not stated or own in site) and len(best.split()) > 2)):
        return best, best_heading
    title = _without_last_part(stated[0]) if stated else best
    return title or None, best_heading or _lesser_heading(page.document, title)


def _lesser_heading(document: Document, title: str) -> Element | None:
    """Some templates give the headline a low rank."""
    headings = document.select("h2, h3, h4")[:30] if title else ()
    return next((each for each in headings if each.text.strip() == title), None)


def _is_logo(headline: Element, document: Document, tab: str) -> bool:
    """Whether this <h1> names the site, and the title has only that or the content's own too."""
    if headline.matches(_LOGO) and len(document.select("h1")) > 1:
        return True
    if not headline.closest(_BANNER) or not (own := document.select_one(_OWN_HEADING)):
        return False
    name, parts = shown_text(headline), _SEPARATOR.split(tab)
    if name == tab:
        return own.tag == "h1" and name.count(" ") < 3
    rest = "".join(parts[2:])
    return parts[0] == name and shown_text(own) in {parts[-1], rest} - {name}


def _agreement(heading: str, stated: list[str]) -> float:
    """How well a heading agrees with any stated title, from 0 to 1."""
    if heading in stated:
        return 1.0
    own = _words(heading)
    best = 0.0
    for title in stated:
        its = _words(title)
        parts = _SEPARATOR.split(title)
        if len(parts) > 1 and heading == parts[-1] and len(heading) < 2 * len(parts[0]):
            continue  # The site's name, as its logo.
        if title.startswith(heading) and _SEPARATOR.match(title, len(heading)):
            best = max(best, 0.95)
        best = max(best, 2 * len(own & its) / (len(own) + len(its) or 1))
    return best


def _words(text: str) -> set[str]:
    return set(re.findall(_WORD if text.isascii() else _WORD_OR_IDEOGRAPH, text.lower()))


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.lower())).removeprefix("the")


@lru_cache(maxsize=256)
def _site_names(site_name: str, host: str) -> frozenset[str]:
    labels = host.split(".")
    own = labels[-2:-1] if len(labels[-2:][0]) > 3 else labels[-3:-1]  # As in "bbc.co.uk".
    names = (site_name, _SEPARATOR.split(site_name)[0], host, "".join(labels[-2:]), *own)
    return frozenset(map(_letters, names)) - {""}


def _without_site(title: str, site: frozenset[str]) -> str:
    parts = _SEPARATOR.split(title)
    if len(parts) == 1:
        return title
    for index in range(2, len(parts), 2):
        letters = _letters(parts[index])
        if letters in site or (
            ":" not in parts[index - 1]
            and parts[index].count(" ") < 3
            and any(len(name) > 3 and letters.startswith(name) for name in site)
        ):
            return "".join(parts[: index - 1]) or title
    return "".join(parts[2:]) or title if _letters(parts[0]) in site else title


def _without_last_part(title: str) -> str:
    """Drop a short last part, which names a site or a section more often than not."""
    parts = _SEPARATOR.split(title)
    if len(parts) > 1 and parts[0] and parts[-2].strip() not in (":", "：", "/", ">"):
        head, last = "".join(parts[:-2]), parts[-1]
        barred = parts[-2].strip() in "|｜·•_::" or parts[-2] in ("-", "--")
        if last.count(" ") < 4 and (
            len(last) <= 2 * len(head) if barred else len(last) < len(head) and last.istitle()
        ):
            return head
    return title
