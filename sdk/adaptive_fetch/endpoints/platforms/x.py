"""X: one post, from oEmbed."""

import re
from urllib.parse import urlencode

from msgspec import Struct

from adaptive_fetch.contract.text import unescape
from adaptive_fetch.endpoints.document import Document, Html
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Unavailable, get_json
from adaptive_fetch.extraction.metadata.dates import parse_date


class Embed(Struct):
    html: str
    author_name: str = ""
    author_url: str = ""


def read(link: Link) -> Reading:
    if not (found := link.match(r"/(\w+)(?:/web)?/status(?:es)?/(\d+)(?:/(?:photo|video)/\d)?")):
        return None
    host = "x.com" if link.host.endswith("x.com") else "twitter.com"
    query = urlencode(
        {"url": f"https://{host}/{found[1]}/status/{found[2]}", "omit_script": "true"}
    )
    embed = yield from get_json(f"https://publish.x.com/oembed?{query}", Embed)
    text, closed, credit = embed.html.rpartition("</p>")
    if not closed or not (opening := re.search(r"<p\b([^<>]*)>", text)):
        raise Unavailable("the answer holds no post")
    text = text[opening.end() :]
    language = re.search(r'lang="([a-z]{2})"', opening[1])
    handle = embed.author_url.rstrip("/").rpartition("/")[2]
    # A long post ends in an ellipsis, which only links follow. An article is only a link.
    words = unescape(re.sub(r"<a\b[^<>]*>[^<>]*</a>|<br ?/?>", "", text)).strip()
    is_cut = not words or words.endswith("…")
    return Document(
        body=[Html(text)],
        author=f"{embed.author_name} (@{handle})" if handle else embed.author_name,
        published=parse_date(credit.rpartition("</a>")[0].rpartition(">")[2]) or "",
        language=language[1] if language else "",
        site_name="X",
        partial=is_cut,
        warnings=["X gives no replies.", *["The post may be cut short."] * is_cut],
    )
