"""Opens a document in PDFium, which is not thread-safe.

The lock is held for one page at a time, so documents in different threads take turns.
"""

import atexit
import ctypes
import io
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2.raw as raw

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.extraction.documents.pdf.characters import Characters
from adaptive_fetch.extraction.documents.pdf.fields import add_fields
from adaptive_fetch.extraction.documents.pdf.lines import Sheet
from adaptive_fetch.extraction.documents.pdf.text_layer import TextLayer

_LOCK = threading.Lock()
# A thread abandoned at its deadline must be out of PDFium before pypdfium2 unloads it.
atexit.register(_LOCK.acquire, timeout=5)

_FEW_CHARACTERS = 200


class Document:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        # With no callbacks and no JavaScript platform, none of a form's actions can run.
        self._form_info = raw.FPDF_FORMFILLINFO(version=2)
        with _LOCK:
            self.page_count: int = raw.FPDF_GetPageCount(handle)
            self.encrypted: bool = raw.FPDF_GetSecurityHandlerRevision(handle) >= 0
            self._form = None
            if raw.FPDF_GetFormType(handle) != raw.FORMTYPE_NONE:
                self._form = raw.FPDFDOC_InitFormFillEnvironment(handle, self._form_info)

    def close(self) -> None:
        with _LOCK:
            if self._form:
                raw.FPDFDOC_ExitFormFillEnvironment(self._form)
            raw.FPDF_CloseDocument(self._handle)

    def info(self, key: str) -> str:
        """An entry of the document's information dictionary."""
        buffer = ctypes.create_string_buffer(4096)
        with _LOCK:
            length = raw.FPDF_GetMetaText(self._handle, key.encode(), buffer, len(buffer))
        return buffer.raw[:length].decode("utf-16-le", "ignore").rstrip("\0")

    def plain_copy(self, limit: int) -> bytes:
        """The file decrypted and without object streams. Its other streams stay compressed."""
        copy = io.BytesIO()

        def write(_: Any, data: int, size: int) -> bool:
            return copy.tell() <= limit and copy.write(ctypes.string_at(data, size)) == size

        writer = raw.FPDF_FILEWRITE(version=1)
        writer.WriteBlock = type(writer.WriteBlock)(write)
        with _LOCK:
            raw.FPDF_SaveAsCopy(self._handle, writer, raw.FPDF_REMOVE_SECURITY)
        if copy.tell() > limit:  # Streams can overlap, so a copy can be far larger than its file.
            raise FetchError("broken_pdf", "the size of its streams cannot be checked")
        return copy.getvalue()

    def sheet(self, index: int) -> Sheet | None:
        """A page's text, or None if the page is damaged."""
        with _LOCK:
            if not (page := raw.FPDF_LoadPage(self._handle, index)):
                return None
            text = raw.FPDFText_LoadPage(page)
            try:
                if not text:
                    return None
                box = raw.FS_RECTF()
                raw.FPDF_GetPageBoundingBox(page, box)
                chars = Characters(text)
                sheet = TextLayer(chars).sheet((box.left, box.top, box.right, box.bottom))
                if chars.count < _FEW_CHARACTERS:
                    sheet.pictured = _pictured(page)
                if self._form and sheet.upright:
                    add_fields(sheet.lines, self._form, page)
                return sheet
            finally:
                raw.FPDFText_ClosePage(text)
                raw.FPDF_ClosePage(page)


@contextmanager
def opened(body: bytes) -> Iterator[Document]:
    with _LOCK:
        handle = raw.FPDF_LoadMemDocument64(body, len(body), None)
        error = raw.FPDF_GetLastError()
    if not handle:
        locked = error in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise FetchError("encrypted_pdf" if locked else "broken_pdf")
    with closing(Document(handle)) as document:
        yield document


def _pictured(page: Any) -> bool:
    """Scanners store a page as one image or as strips, and some wrap it in a form."""
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    covered = 0.0
    for index in range(min(raw.FPDFPage_CountObjects(page), 500)):
        item = raw.FPDFPage_GetObject(page, index)
        if _is_image(item) and raw.FPDFPageObj_GetBounds(item, *edges):
            covered += (right.value - left.value) * (top.value - bottom.value)
    return bool(covered > raw.FPDF_GetPageWidthF(page) * raw.FPDF_GetPageHeightF(page) / 2)


def _is_image(item: Any) -> bool:
    if raw.FPDFPageObj_GetType(item) == raw.FPDF_PAGEOBJ_FORM:
        return _is_image(raw.FPDFFormObj_GetObject(item, 0))
    return bool(raw.FPDFPageObj_GetType(item) == raw.FPDF_PAGEOBJ_IMAGE)
