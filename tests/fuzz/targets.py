"""Each parser of ours as a function of bytes, with what must hold of its answer."""

import json
from contextlib import suppress

from adaptive_fetch import Result, Secrets, extract, redact
from adaptive_fetch.agent.ranking import best_passages
from adaptive_fetch.agent.sections import Layout, outline
from adaptive_fetch.contract.text import printable
from adaptive_fetch.endpoints import Document, Link, Markdown, Post, Unavailable
from adaptive_fetch.endpoints.captions import FORMATS, transcript
from adaptive_fetch.endpoints.document import Rst
from adaptive_fetch.endpoints.exchange import Answer, Withheld
from adaptive_fetch.endpoints.rendering import render
from adaptive_fetch.endpoints.table import endpoints_for
from adaptive_fetch.extraction.documents import read_body
from adaptive_fetch.extraction.documents.oembed import read_oembed
from adaptive_fetch.extraction.documents.pdf import read_pdf
from adaptive_fetch.judge import judge
from adaptive_fetch.ladder.apis.quota import pause_asked
from adaptive_fetch.ladder.http.cookies import Cookies
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.safety.proxies import normalise_proxy
from adaptive_fetch.safety.robots import Robots
from adaptive_fetch.safety.urls import parse_url, typed_url
from adaptive_fetch.transport import FetchError, HttpResponse
from adaptive_fetch_cli.url_list import read_list
from adaptive_fetch_transports import ReplayTransport
from adaptive_fetch_transports.har.record import _response
from adaptive_fetch_transports.http.decoding import Body
from documents import pdfs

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
    answer = Answer(url=URL, status=429, headers={"x-ratelimit-reset": text}, body=b"")
    assert 0 < pause_asked(answer, None) <= 86_400
    served = [(name, text) for name in ("Set-Cookie", "Location", "X-Api-Key")]
    json.dumps(_response(HttpResponse(status=200, headers=served, body=data), Secrets()))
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
    with suppress(ValueError, RecursionError):  # As `from_har` does.
        ReplayTransport(json.loads(data))


def endpoint(data):
    """A page's URL and then its API's answers in turn, with a NUL between them."""
    address, *bodies = data.split(b"\0")
    with suppress(FetchError):
        link = parse_url(address.decode(errors="replace"))
        for each in endpoints_for(link, ()):
            if document := _answered(each.read(Link.of(link)), bodies):
                _render(document, "text" if len(data) % 2 else "markdown")


def _answered(reading, bodies):
    try:
        request = next(reading)
        for body in [*bodies, *[b""] * 64]:
            answer = Answer(url=request.url, status=200 if body else 404, body=body)
            if pause := getattr(getattr(request, "api", None), "pause", None):
                assert 0 <= (pause(answer) or 0) <= 86_400
            request = reading.send(answer) if body else reading.throw(Unavailable("no", answer))
    except StopIteration as stop:
        return stop.value
    except (Unavailable, Withheld):
        return None
    raise AssertionError("the endpoint does not stop asking")


def _render(document, format):
    page = render(document, URL, format)
    for text in (page.content, page.title or "", page.metadata.description, *page.warnings):
        assert text == printable(text)
    return page


def markdown(data):
    """No post, however it is written, swallows the one after it."""
    posts = [Post(body=[Markdown(data.decode(errors="replace"))]), Post(author="bo", body=["End"])]
    content = _render(Document(replies=posts), "markdown").content
    assert Layout(content).headings[-1].title == "2. bo"


def rst(data):
    _render(Document(body=[Rst(data.decode(errors="replace"))]), "markdown")


def captions(data):
    for format in FORMATS:
        with suppress(Unavailable):
            assert transcript(data.decode(errors="replace"), format).strip()


def oembed(data):
    if page := read_oembed(data, url=URL, charset=None, format="markdown"):
        assert page.content == printable(page.content)


def pdf(data):
    """What three pages draw. The file around it is PDFium's to parse, not ours."""
    drawn = [data.decode("latin-1")]
    with suppress(FetchError):
        page = read_pdf(pdfs.pdf(drawn, drawn, [drawn[0][: len(data) // 2]]), "markdown")
        assert page.content == printable(page.content)


def robots(data):
    async def get(_):
        return 200, data

    with suppress(FetchError, StopIteration):
        Robots().check(parse_url(URL + "a" * 100), get).send(None)


def url_list(data):
    with suppress(ValueError):
        assert all(isinstance(each, str) for each in read_list(data, lambda _: None))


def sections(data):
    layout = Layout(text := data.decode(errors="replace"))
    parts = layout.parts(200)
    assert "".join(text[start:end] for start, end in parts) == text
    assert all(end - start <= 200 for start, end in parts)
    assert len(outline(layout.headings, parts, 100)) <= 100
    assert sum(end - start for start, end in best_passages(layout, text[:20], 200)) <= 200


TARGETS = {
    target.__name__: target
    for target in (
        *(body, html, url, headers, encoding, saved, endpoint),
        *(markdown, rst, captions, oembed, pdf, robots, url_list, sections),
    )
}
