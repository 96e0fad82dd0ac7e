import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptive_fetch import Fetcher
from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.extraction.documents import pdf as pdf_reader
from adaptive_fetch.extraction.documents.pdf import pdfium
from adaptive_fetch.extraction.documents.pdf.inflation import MAX_STREAM
from documents.pdfs import LOCK, SCAN, lines, pdf, text, wrapped
from documents.reading import fetch, read
from support.pages import PARAGRAPHS, article
from support.server import LOCAL

pytestmark = pytest.mark.anyio

PAGE = lines(wrapped(PARAGRAPHS, 90))
PAPER = pdf(PAGE, info="/Title (Tide mills) /Author (A. Miller) /CreationDate (D:20240305101500Z)")


@pytest.mark.parametrize(
    ("content_type", "before"),
    [
        ("application/octet-stream", b""),
        ("text/html", b""),
        (None, b"\n"),
        ("application/pdf", b"<b>Notice</b>\n"),
    ],
)
async def test_a_pdf_is_known_by_its_bytes(site, content_type, before):
    headers = {"Content-Disposition": "attachment; filename=download.bin"}
    result = await fetch(
        site.add("/get", before + PAPER, content_type=content_type, headers=headers)
    )
    assert (result.verdict, result.title) == ("strong_ok", "Tide mills")
    assert result.content == "\n\n".join(PARAGRAPHS)
    assert (result.metadata.author, result.metadata.published) == ("A. Miller", "2024-03-05")


async def test_html_at_a_pdfs_address_is_html(site):
    result = await fetch(site.add("/a.pdf", article(), content_type="application/pdf"))
    assert result.ok and PARAGRAPHS[2] in result.content and "<p>" not in result.content


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (pdf([SCAN], [SCAN]), "scanned_pdf"),
        (
            pdf(*([SCAN, text(f"Scanned with a phone, page {n}", y=20)] for n in range(4))),
            "scanned_pdf",
        ),
        (pdf([]), "scanned_pdf"),
        (pdf(PAGE, trailer=LOCK), "encrypted_pdf"),
        (PAPER[:200], "broken_pdf"),
        (pdf(None), "broken_pdf"),
        (bytes(range(256)), "broken_pdf"),
    ],
    ids=["scan", "stamped scan", "blank", "encrypted", "cut", "no pages", "not a PDF"],
)
async def test_an_unreadable_pdf_says_why(site, body, reason):
    result = await fetch(site.add("/a", body, content_type="application/pdf"))
    assert (result.verdict, result.reason, result.content) == ("unsupported", reason, "")


@pytest.mark.parametrize("layers", [1, 2])
def test_a_stream_that_inflates_past_the_limit_is_refused(layers):
    def with_stream(size, entries=b""):
        data = bytes(size)
        for _ in range(layers):
            data = zlib.compress(data, 1)
        filters = b"/FlateDecode " * layers
        return PAPER + b"99 0 obj<<%b/Filter[%b]>>stream\n%b\nendstream" % (entries, filters, data)

    assert read(with_stream(MAX_STREAM)).content
    assert read(with_stream(MAX_STREAM + 1, b"/Subtype /Image")).content
    with pytest.raises(FetchError) as refusal:
        read(with_stream(MAX_STREAM + 1))
    assert "64 MiB" in refusal.value.detail


async def test_a_missing_extra_names_the_install_step(site, monkeypatch):
    monkeypatch.delitem(sys.modules, pdfium.__name__)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    monkeypatch.setitem(sys.modules, "pypdfium2.raw", None)
    result = await fetch(site.add("/a", PAPER, content_type="application/pdf"))
    assert (result.verdict, result.reason) == ("unsupported", "missing_extra")
    assert "pip install" in result.summary and "[pdf]" in result.summary


def test_a_scan_with_a_text_layer_is_read():
    assert read(pdf([SCAN, "3 Tr", *PAGE])).content == "\n\n".join(PARAGRAPHS)


def test_a_slide_over_a_picture_is_read():
    page = read(
        pdf([SCAN, *lines(["Tide mills of Europe", "A talk in three parts"], size=24, step=60)])
    )
    assert "A talk in three parts" in page.content


@pytest.mark.parametrize(("missing", "words"), [([SCAN], "Images"), (None, "damaged")])
async def test_unreadable_pages_make_the_result_partial(site, missing, words):
    result = await fetch(site.add("/a", pdf(PAGE, missing), content_type="application/pdf"))
    assert (result.verdict, result.reason) == ("weak_ok", "partial")
    assert words in result.warnings[0] and "1 of 2 pages" in result.warnings[0]


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_PAGES", 1), ("MAX_LINES", 5), ("MAX_SECONDS", -1)]
)
def test_a_pdf_past_a_limit_is_cut_with_a_warning(monkeypatch, limit, value):
    monkeypatch.setattr(pdf_reader, limit, value)
    page = read(pdf(PAGE, [text("The second page.")]))
    assert page.partial and page.content == "\n\n".join(PARAGRAPHS)
    [warning] = page.warnings
    assert warning.startswith("Only the first 1 of the PDF's 2 pages were read; the limit is ")
    assert f" {value} " in warning.partition("the limit")[2]


@pytest.fixture
def long_pdf(monkeypatch):
    """Holds a document of 50 pages after its first page, until `go` is set."""

    class Held:
        body = pdf(*[PAGE] * 50)
        started, go, closed = threading.Event(), threading.Event(), threading.Event()
        pages = 0

    sheet, close = pdfium.Document.sheet, pdfium.raw.FPDF_CloseDocument

    def held(document, index):
        found = sheet(document, index)
        if document.page_count == 50:
            Held.pages += 1
            Held.started.set()
            Held.go.wait(30)
        return found

    monkeypatch.setattr(pdfium.Document, "sheet", held)
    monkeypatch.setattr(pdfium.raw, "FPDF_CloseDocument", lambda d: (close(d), Held.closed.set()))
    yield Held
    Held.go.set()


async def test_a_long_pdf_holds_up_neither_a_short_one_nor_a_page(site, long_pdf):
    async with Fetcher(**LOCAL) as fetcher, anyio.create_task_group() as tasks:
        tasks.start_soon(fetcher.fetch, site.add("/long", long_pdf.body))
        await anyio.to_thread.run_sync(long_pdf.started.wait, 30)
        others = await fetcher.fetch_all([site.add("/short", PAPER), site.add("/page", article())])
        assert [result.ok for result in others] == [True, True] and long_pdf.pages == 1
        long_pdf.go.set()


async def test_a_cancelled_fetch_stops_reading_its_pdf(site, long_pdf):
    async with Fetcher(**LOCAL) as fetcher, anyio.create_task_group() as tasks:
        tasks.start_soon(fetcher.fetch, site.add("/long", long_pdf.body))
        await anyio.to_thread.run_sync(long_pdf.started.wait, 30)
        tasks.cancel_scope.cancel()
    long_pdf.go.set()
    assert await anyio.to_thread.run_sync(long_pdf.closed.wait, 30)
    assert long_pdf.pages == 1


def test_many_threads_read_their_own_documents():
    bodies = [pdf(*[[*PAGE, text(f"Copy {n}.", y=300)]] * 5) for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, bodies)) == list(map(read, bodies))


@given(st.integers(9, len(PAPER) - 1), st.binary(max_size=20), st.integers(0, 200))
def test_damage_anywhere_gives_text_or_a_reason(at, junk, lost):
    try:
        page = read(PAPER[:at] + junk + PAPER[at + lost :])
    except FetchError as error:
        assert error.reason in ("broken_pdf", "scanned_pdf")
    else:
        assert page.kind == "pdf" and page.content.encode()
