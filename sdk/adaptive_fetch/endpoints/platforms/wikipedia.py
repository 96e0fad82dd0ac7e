"""Wikipedia: the whole article, from the REST API or else the action API."""

import re
from urllib.parse import quote, unquote

from msgspec import Struct

from adaptive_fetch.contract.text import unescape
from adaptive_fetch.endpoints.document import Document, Html
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Asking, Limit, Request, Unavailable, get_json

API = Api(limits=[Limit(10, 60)], limits_with_contact=[Limit(200, 60)], at_once=3, pool="Wikimedia")
# What the site puts around an article's text: navigation, edit links and maintenance notes.
_NOT_THE_ARTICLE = (
    "[role=navigation], .navbox, .navbox-container, .vertical-navbox, .sidebar, .side-box, "
    ".navbar, .toc, .metadata, .noprint, .mw-editsection, .mw-empty-elt, .shortdescription, "
    ".mw-cite-backlink, [rel~='mw:referencedBy']"
)
# A category's members and a file's picture are on the page, but not in its wikitext.
_MORE_THAN_TEXT = r'mw:pageNamespace"\s+content="(6|14)"'


class Parsed(Struct):
    text: str
    title: str = ""


class Action(Struct):
    parse: Parsed


def read(link: Link) -> Reading:
    site = re.fullmatch(r"(?!www\.)([a-z-]+)(?:\.m)?\.wikipedia\.org", link.host)
    found = link.match(r"/wiki/(?!Special:|Category:|File:)(.+)")
    other_view = link.query.keys() & {"action", "oldid", "diff", "curid", "redirect", "variant"}
    if not site or not found or other_view:
        return None
    origin, name = f"https://{site[1]}.wikipedia.org", unquote(found[1]).replace(" ", "_")
    title, text = yield from _article(origin, name)
    return Document(
        title=(title or name).replace("_", " "),
        body=[Html(text, f"{origin}/wiki/", _NOT_THE_ARTICLE)],
        language="en" if site[1] == "simple" else site[1],
        site_name="Wikipedia",
    )


def _article(origin: str, name: str) -> Asking[tuple[str, str]]:
    encoded = quote(name, safe="()',:!*")
    for path in (f"/w/rest.php/v1/page/{encoded}/html", f"/api/rest_v1/page/html/{encoded}"):
        try:
            text = (yield Request(origin + path, API, {"Accept": "text/html"})).text
        except Unavailable as error:
            if error.status in (404, 429):
                raise
            continue
        if re.search(_MORE_THAN_TEXT, text[:5000]):
            raise Unavailable("the page has more than its text")
        if re.search(r"<section|mw:|mw-parser-output|<base ", text):  # Not some error page.
            title = re.search(r"<title>([^<]*)", text)
            body = re.split(r"(?=<body[\s>])", text, maxsplit=1)[-1]
            return unescape(title[1]) if title else "", body
    query = f"action=parse&page={encoded}&prop=text&redirects&format=json&formatversion=2"
    parsed = (yield from get_json(f"{origin}/w/api.php?{query}", Action, API)).parse
    return parsed.title, parsed.text
