"""PDF to Markdown or text: lines, less the running ones, in reading order, as paragraphs."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from anyio import from_thread

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.result import Metadata
from adaptive_fetch.contract.text import one_line
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents.pdf.columns import in_reading_order
from adaptive_fetch.extraction.documents.pdf.inflation import (
    MAX_STREAM,
    check_inflation,
    has_indirect_filter,
)
from adaptive_fetch.extraction.documents.pdf.lines import Sheet
from adaptive_fetch.extraction.documents.pdf.margins import drop_running_text
from adaptive_fetch.extraction.documents.pdf.paragraphs import paragraphs
from adaptive_fetch.extraction.documents.pdf.rendering import render
from adaptive_fetch.extraction.page import Page

MAX_PAGES = 5_000
MAX_LINES = 500_000
MAX_SECONDS = 30.0  # Half the default deadline, so that what was read is still returned.

_NO_TITLE = re.compile(
    r"^\(?(anonymous|untitled|unknown|unspecified|no title|microsoft \w+ - |powerpoint pres)"
    r"|\.[a-z]{2,4}$|^\W*$",
    re.I,
)
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1a\ue000-\uf8ff\ufffd]")


def read_pdf(body: bytes, format: Format) -> Page:
    try:
        from adaptive_fetch.extraction.documents.pdf.pdfium import opened
    except ImportError:
        raise FetchError("missing_extra") from None
    check_inflation(body)
    with opened(body) as document:
        # Only PDFium can decrypt a stream, or find a filter's name inside an object stream.
        if document.encrypted or has_indirect_filter(body):
            check_inflation(document.plain_copy(limit=len(body) + MAX_STREAM))
        count = document.page_count
        title, author, subject, created = (
            one_line(document.info(key)) for key in ("Title", "Author", "Subject", "CreationDate")
        )
        read = _within_limits(map(document.sheet, range(min(count, MAX_PAGES))))
    sheets = [sheet for sheet in read if sheet is not None]
    _check_readable(sheets)
    body_size, typewritten = _body_type(sheets)
    drop_running_text(sheets, body_size)
    runs = []
    for sheet in sheets:
        runs += in_reading_order(sheet.lines)
        runs += [sheet.sideways] if sheet.sideways else []
    content, heading = render(paragraphs(runs, body_size, typewritten), body_size, format)

    damaged, pictured = len(read) - len(sheets), sum(sheet.pictured for sheet in sheets)
    warnings = []
    if len(read) < count:
        warnings.append(
            f"Only the first {len(read):,} of the PDF's {count:,} pages were read; the limit is "
            f"{MAX_PAGES:,} pages, {MAX_LINES:,} lines or {MAX_SECONDS:g} s."
        )
    if damaged:
        warnings.append(f"The PDF is damaged: {damaged:,} of {count:,} pages could not be read.")
    if pictured:
        warnings.append(f"Images with little or no text fill {pictured:,} of {count:,} pages.")
    if jumbled := sum(sheet.jumbled for sheet in sheets):
        warnings.append(
            f"Right-to-left text may be out of order on {jumbled:,} of {count:,} pages."
        )
    date = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", created)
    return Page(
        content=content,
        title=heading if _NO_TITLE.search(title) else title,
        metadata=Metadata(
            author=None if author.lower().strip("()") in ("", "anonymous", "unknown") else author,
            description="" if _NO_TITLE.search(subject) else subject,
            published="-".join(date.groups()) if date else None,
        ),
        kind="pdf",
        partial=len(read) < count or damaged > 0 or max(pictured, jumbled) > count / 4,
        warnings=tuple(warnings),
    )


def _within_limits(sheets: Iterable[Sheet | None]) -> list[Sheet | None]:
    read, lines, until = [], 0, time.monotonic() + MAX_SECONDS
    for sheet in sheets:
        read.append(sheet)
        lines += len(sheet.lines) if sheet else 0
        if lines > MAX_LINES or time.monotonic() > until:
            break
        with suppress(RuntimeError):  # Raised outside a worker thread.
            from_thread.check_cancelled()
    return read


def _check_readable(sheets: Sequence[Sheet]) -> None:
    if not sheets:
        raise FetchError("broken_pdf", "none of its pages can be read")
    written = [sheet for sheet in sheets if _has_text(sheet)]
    if not written:
        raise FetchError("scanned_pdf")
    sample = "".join(
        line.text for sheet in written[:: 1 + len(written) // 10] for line in sheet.lines
    )
    if len(_UNREADABLE.findall(sample)) > len(sample) / 4:
        raise FetchError("scanned_pdf", "its fonts do not say which letters they draw")


def _has_text(sheet: Sheet) -> bool:
    """A scanner's stamp or a page number at the edge of a picture is no text layer."""
    margin = (sheet.bottom - sheet.top) / 10
    inside = (sheet.top + margin < line.y < sheet.bottom - margin for line in sheet.lines)
    return any(inside) if sheet.pictured else bool(sheet.lines)


def _body_type(sheets: Sequence[Sheet]) -> tuple[float, bool]:
    """The size of most of the text, and whether nearly all of it is monospaced."""
    sizes: Counter[float] = Counter()
    mono = 0
    for sheet in sheets[:: 1 + len(sheets) // 40]:
        for line in sheet.lines:
            sizes[line.size] += len(line.text)
            mono += len(line.text) if line.face == "mono" else 0
    return max(sizes, key=sizes.__getitem__, default=10.0), mono > 0.9 * sizes.total()
