"""arXiv: the API describes a paper, and its full text is the HTML version or else the PDF."""

import re

from adaptive_fetch.endpoints.document import Document, Heading
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Asking, Limit, Request, Unavailable
from adaptive_fetch.extraction.documents.text import letters
from adaptive_fetch.extraction.documents.xml import parse_xml
from adaptive_fetch.extraction.page import Page

API = Api(limits=[Limit(1, 3)], at_once=1)
_LONGEST_NOTICE = 600
_ID = r"(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Za-z-]+)?/\d{7})(?:v\d+)?"


class _NoSuchPaper(Unavailable):
    pass


def read(link: Link) -> Reading:
    if not (found := link.match(rf"/(?:abs|pdf|html)/({_ID})(?:\.pdf)?")):
        return None
    paper = re.sub(r"\.[A-Za-z-]+/", "/", found[1])  # An old id's subject class is no part of it.
    try:
        document = yield from _described(paper)
    except _NoSuchPaper:
        raise
    except Unavailable:  # The API is slow to give turns, and the full text does not need it.
        document = Document(site_name="arXiv")
    cause = "there is none yet"
    for form in ("html", "pdf"):
        url = f"https://arxiv.org/{form}/{paper}"
        try:
            page = (yield Request(url, headers={"Accept": "*/*"}, page_url=url)).page
        except Unavailable as error:
            cause = str(error) if form == "pdf" else cause
            continue
        # Where there is no HTML version, or no PDF yet, a short notice stands in its place.
        if page.kind == "pdf" or (not page.partial and len(page.content) > _LONGEST_NOTICE):
            return _with_text(document, page)
    if not document.title:
        raise Unavailable("neither a description nor the full text could be had")
    document.partial = True
    document.warnings.append(f"This is the abstract. The full text could not be read: {cause}.")
    return document


def _with_text(document: Document, page: Page) -> Document:
    has_abstract = letters(document.description)[:60] in letters(page.content[:20_000])
    document.body = [page] if has_abstract else [*document.body, page]
    document.title = document.title or page.title or ""
    document.author = document.author or page.metadata.author or ""
    document.warnings += page.warnings
    document.partial = page.partial
    return document


def _described(paper: str) -> Asking[Document]:
    url = f"https://export.arxiv.org/api/query?id_list={paper}"
    answer = yield Request(url, API, {"Accept": "application/atom+xml"})
    feed, complete = parse_xml(answer.text)
    if feed is None or feed.tag != "feed" or not complete:
        raise Unavailable("the answer is not Atom", answer)
    entry = feed.find("entry")
    if entry is None or entry.findtext("title", "Error") == "Error":
        raise _NoSuchPaper("there is no such paper", answer)
    fields = {child.tag: " ".join((child.text or "").split()) for child in entry}
    return Document(
        title=fields["title"],
        body=[Heading("Abstract"), fields["summary"]] if fields.get("summary") else [],
        author=", ".join(each.findtext("name", "") for each in entry.iterfind("author")),
        published=fields.get("published", ""),
        notes=[f"arXiv:{paper}"],
        facts={
            "Categories": ", ".join(each.get("term", "") for each in entry.iterfind("category")),
            "Journal": fields.get("arxiv:journal_ref", ""),
            "DOI": fields.get("arxiv:doi", ""),
        },
        description=fields.get("summary", ""),
        site_name="arXiv",
    )
