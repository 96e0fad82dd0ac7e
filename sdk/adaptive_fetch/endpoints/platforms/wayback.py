"""The Wayback Machine: a capture as it was taken, without the toolbar or rewritten links."""

import re

from adaptive_fetch.endpoints.document import Document
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Limit, Request

API = Api(limits=[Limit(600, 60)])


def read(link: Link) -> Reading:
    found = re.fullmatch(r"/web/(\d{1,14})(?:[a-z]{2}_)?/(.*[^*])", link.url[len(link.origin) :])
    if not found:
        return None
    scheme, address = re.findall(r"(?i)^(?:(https?):/+)?(.*)", found[2])[0]
    original = f"{scheme or 'http'}://{address}"
    url = f"https://web.archive.org/web/{found[1]}id_/{found[2]}"
    answer = yield Request(url, API, {"Accept": "*/*"}, page_url=original)
    page, about = answer.page, answer.page.metadata
    # An inexact time is redirected to the nearest capture.
    taken = re.search(r"/web/(\d{4})(\d\d)(\d\d)", answer.url)
    return Document(
        title=page.title or "",
        body=[page],
        author=about.author or "",
        published=about.published or "",
        facts={"Archived from": original, "Captured": "-".join(taken.groups()) if taken else ""},
        description=about.description,
        language=about.language or "",
        site_name=about.site_name or "",
        partial=page.partial,
        warnings=list(page.warnings),
    )
