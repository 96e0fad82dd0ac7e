"""Refuse a PDF that inflates beyond reason. PDFium has no such limit, and cannot be stopped."""

import re
import zlib

from adaptive_fetch.contract.reasons import FetchError

MAX_STREAM = 64 * 2**20
MAX_TOTAL = 2**30
_SAFE = MAX_STREAM // 1032  # Deflate's highest ratio, so no shorter stream can reach the limit.
_START = re.compile(rb"stream\r?\n")
_NEVER_DECODED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")


def check_inflation(body: bytes) -> None:
    total = position = 0
    while start := _START.search(body, position):
        entries = body[max(position, start.start() - 1000) : start.start()].rpartition(b" obj")[2]
        if (end := body.find(b"endstream", start.end())) < 0:
            end = len(body)
        position = end + len(b"endstream")
        layers = entries.count(b"/Fl")
        if (layers < 2 and end - start.end() < _SAFE) or _NEVER_DECODED.search(entries):
            continue
        data = body[start.end() : end]
        for _ in range(layers):
            try:
                data = zlib.decompressobj().decompress(data, MAX_STREAM + 1)
            except zlib.error:
                break
            total += len(data)
            if len(data) > MAX_STREAM or total > MAX_TOTAL:
                raise FetchError("broken_pdf", "it inflates past 64 MiB a stream, or 1 GiB in all")
