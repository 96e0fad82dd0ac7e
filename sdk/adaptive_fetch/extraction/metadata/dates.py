"""When the page was first published."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from adaptive_fetch.extraction.metadata.byline import ELSEWHERE, Byline
from adaptive_fetch.extraction.metadata.statements import Statements

_METAS = """article:published_time og:published_time og:article:published_time published_time
    citation_publication_date citation_date parsely-pub-date sailthru.date datepublished pubdate
    publishdate publish-date publish_date publication_date published published-date
    article.published dcterms.issued
    dc.date.issued dcterms.created dc.date dcterms.date date""".split()  # noqa: SIM905
# How each month begins in the languages of western Europe, Indonesian, Polish, Russian, Turkish
# and Ukrainian.
_MONTH_STEMS = (
    "jan jän ene gen styc ocak янв січ",
    "feb fév fev lute şub фев лют",
    "mar mär maa mrt мар бере",
    "apr avr abr kwie nisa апр квіт",
    "may mai mag mei maj мая май трав",
    "jun juin giu czer hazi июн черв",
    "jul juil lug lipc temm июл липн",
    "aug aoû ago agu ağu sier авг серп",
    "sep set wrze eylü сен вере",
    "oct okt out ott paźd ekim окт жовт",
    "nov list kası ноя лист",
    "dec dez déc dic dese grud aral дек груд",
)
_MONTHS = {stem: number for number, stems in enumerate(_MONTH_STEMS, 1) for stem in stems.split()}
_FIELDS = re.compile(" [|·•] ")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SPELLINGS = (
    r"(?<!\d)(?P<y>\d{4}) ?[-/.年년] ?(?P<m>\d\d?) ?[-/.月월] ?(?P<d>\d\d?)(?!\d)",
    r"(?<!\d)(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(?P<m>[^\W\d]{3,12})[.,]?[ -]"
    r"(?:de )?(?P<y>\d{4})",
    r"\b(?P<m>[^\W\d]{3,10})\.? (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{4})",
    r"(?<![\d.])(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})",
    r"(?<!\d)(?P<m>\d\d?)[/-](?P<d>\d\d?)[/-](?P<y>\d{4})",
    r"^(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)(?:\d{4,6}|T.*)?$",
)
_DATES_THE_PAGE = re.compile(
    r"(?i)published|publié|publicad|posted|appeared|updated|ffentlicht|\d:\d\d"
)
_OF_A_MEMBER = re.compile(r"Join(?:ed| Date)|Registered|Member [Ss]ince|Registriert|Dabei seit")
_BEFORE_THE_WEB = re.compile(r"19[0-8]\d")
_NEVER = "body > footer, body > aside, #comments, .comments, .responses"  # Not even the only one.
_IN_URL = re.compile(r"/((?:19|20)\d\d[/-]\d\d?[/-]\d\d?)(?!\d)")
# Each search of all classes costs a pass over the page, so the rarer names count on few tags.
_MARKED = (
    "[class*=date i], :is(abbr, p, span):is([class*=publish], [class*=posted]),"
    " div:is([class^=publish], [class^=posted])"
)


def find_published(page: Statements, url: str | None, byline: Byline) -> str | None:
    """An ISO 8601 day, as the page gives it in its own time zone."""
    language = (page.document.root and page.document.root.attr("lang")) or "en"
    day_first = language.lower() not in ("en", "en-us")
    for text in _candidates(page, url, byline):
        if found := parse_date(text, day_first=day_first):
            return found
    return None


def _candidates(page: Statements, url: str | None, byline: Byline) -> Iterator[str]:
    if page.is_product:  # Its dates are those of the reviews.
        return
    if page.works:
        yield page.text("datePublished")
    yield from (page.metas[key] for key in _METAS if key in page.metas)
    yield page.text("datePublished")
    yield page.text("dateCreated")
    for element in page.document.select("[itemprop~=datePublished]")[:3]:
        if not element.closest(ELSEWHERE):
            yield element.attr("datetime") or element.attr("content") or element.text
    labels = (
        line
        for before, whole in pairwise(["", *byline.lines])
        for line in _FIELDS.split(whole)
        if line.count(" ") < 12 and not _is_prose(line) and not _OF_A_MEMBER.search(before + whole)
    )
    yield from sorted(labels, key=lambda line: "updated" in line[:12].lower())
    if in_url := _IN_URL.search(url or ""):
        yield in_url[1]
    times = page.document.select("time")
    for element in times[:4]:
        if not element.closest(_NEVER if len(times) == 1 else ELSEWHERE):
            yield element.attr("datetime") or element.text
    for element in page.document.select(_MARKED)[:8]:
        if element.tag not in ("body", "article") and not element.closest(ELSEWHERE):
            yield element.attr("title") or ""
            yield element.text
    yield from (it for it in byline.further_lines() if len(it) < 45 and not _is_prose(it))
    if page.works or page.meta("og:type") == "article":
        yield page.text("dateModified") or page.meta("article:modified_time")
    yield from (value for key, value in page.metas.items() if key.endswith("date"))


def _is_prose(line: str) -> bool:
    """A sentence's date is that of what it tells, unless it tells of the page."""
    tells = line.endswith(".") or _BEFORE_THE_WEB.search(line)
    return bool(tells) and line.count(" ") > 4 and not _DATES_THE_PAGE.search(line)


def parse_date(text: str, *, day_first: bool = False) -> str | None:
    if len(text) > 400 or not _YEAR.search(text):
        return None
    text = " ".join(text.split())
    for spelling in _SPELLINGS:
        if found := re.search(spelling, text):
            name, day = found["m"].lower(), int(found["d"])
            month = (
                int(name) if name.isdecimal() else _MONTHS.get(name[:4]) or _MONTHS.get(name[:3])
            )
            if month and spelling is _SPELLINGS[4] and (month > 12 or (day_first and day <= 12)):
                month, day = day, month
            try:
                if month and 1900 <= int(found["y"]) < 2100 and found[0] != "1970-01-01":
                    return date(int(found["y"]), month, day).isoformat()
            except ValueError:
                continue
    return None
