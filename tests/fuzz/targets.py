"""Each parser of ours as a function of bytes, with what must hold of its answer."""

import json
from contextlib import suppress

from adaptive_fetch import Result, extract, redact
from adaptive_fetch.contract.text import printable
from adaptive_fetch.extraction.documents import read_body
from adaptive_fetch.judge import judge
from adaptive_fetch.ladder.http.cookies import Cookies
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.safety.proxies import normalise_proxy
from adaptive_fetch.safety.urls import parse_url, typed_url
from adaptive_fetch.transport import FetchError
from adaptive_fetch_transports import ReplayTransport
from adaptive_fetch_transports.http.decoding import Body

URL = "https://example.com/a/b?c=d"
TYPES = [
    *("text/html", "text/plain", "text/markdown", "text/csv", "application/json"),
    *("application/xml", "application/octet-stream", "text/html; charset=euc-kr"),
]


def body(data):
    """The first byte chooses the content type and the format."""
    choice = data[0] if data else 0
    with suppress(FetchError):
        page = read_body(
            data[1:],
            url=URL,
            content_type=TYPES[choice % len(TYPES)],
            format="text" if choice & 8 else "markdown",
            whole_page=choice & 48 == 48,
            selector=None,
        )
        for text in (page.content, page.title or "", page.metadata.description):
            assert text == printable(text)
        judgement = judge(page, url=URL, requested_url=URL, status=200, headers={})
        assert 0 <= judgement.score <= 1


def html(data):
    extract(data, URL).content.encode()


def url(data):
    text = data.decode(errors="surrogateescape")
    redact(text)
    with suppress(ValueError):
        normalise_proxy(text)
    with suppress(FetchError):
        parsed = typed_url(text)
        assert parsed.href.isascii()
        assert parse_url(parsed.href) == parsed


def headers(data):
    text, page = data.decode("latin-1"), parse_url(URL)
    reply = Reply(asked=page, url=page, status=429, headers={"retry-after": text}, body=b"")
    assert (reply.retry_after or 0) >= 0
    cookies = Cookies()
    cookies.keep(URL, [("Set-Cookie", text)])
    assert not set(cookies.header_for(URL) or "") & set("\r\n\0")


def encoding(data):
    for label in ("gzip", "br", "zstd", "deflate, gzip"):
        with suppress(FetchError):
            decoded = Body(label, lambda _: 100_000)
            decoded.feed(data[:9])
            decoded.feed(data[9:])
            assert len(decoded.content()) <= 100_000


def saved(data):
    with suppress(ValueError):
        Result.from_json(data).to_json(trace=True)
    with suppress(ValueError):
        ReplayTransport(json.loads(data))


TARGETS = {target.__name__: target for target in (body, html, url, headers, encoding, saved)}
