"""Refuse a PDF that inflates beyond reason. PDFium has no such limit, and cannot be stopped.

Each decoder stops soon after `MAX_STREAM` bytes, or at the first fault in its data.
"""

import math
import re
import zlib

import numpy as np

from adaptive_fetch.contract.reasons import FetchError

MAX_STREAM = 64 * 2**20
MAX_TOTAL = 2**30
MAX_SLOW = 16 * 2**20  # Of LZW and run-length data in all, which Python decodes code by code.
_START = re.compile(rb"stream\r?\n")
_NEVER_DECODED = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_FILTER = re.compile(rb"/(Flate|Fl|LZW|RunLength|RL|ASCII85|A85|ASCIIHex|AHx)(?:Decode)?\b")
_INDIRECT = re.compile(rb"/Filter\s*+(?:\[(?=[^\]]{0,200}\d\s++R)[^\]]*+|\d++\s++\d++\s++R)")
_REFERENCE = re.compile(rb"(?<!\d)(\d++)\s++\d++\s++R")
_DEFINITION = re.compile(rb"(?<!\d)(\d++)\s++\d++\s++obj\s*+(/\w{1,20}|\[[^\]]{0,200}+\])")
_SHORT = {b"Flate": b"Fl", b"RunLength": b"RL", b"ASCII85": b"A85", b"ASCIIHex": b"AHx"}
_HIGHEST_RATIO = {b"Fl": 1032, b"LZW": 2731, b"RL": 64, b"A85": 4, b"AHx": 1}
_LATE_CHANGE = re.compile(rb"/EarlyChange\s+0")
_BASE85 = re.compile(rb"[!-uz]*")
_NOT_HEX = bytes(set(range(256)) - set(b"0123456789abcdefABCDEF"))
_LZW_CLEAR, _LZW_END = 256, 257


def has_indirect_filter(body: bytes) -> bool:
    return _INDIRECT.search(body) is not None


def check_inflation(body: bytes) -> None:
    total = slow = position = 0
    objects = dict(_DEFINITION.findall(body)) if has_indirect_filter(body) else {}
    while start := _START.search(body, position):
        entries = body[max(position, start.start() - 1000) : start.start()].rpartition(b" obj")[2]
        if (end := body.find(b"endstream", start.end())) < 0:
            end = len(body)
        position = end + len(b"endstream")
        filters = _filters(entries, objects)
        most = (end - start.end()) * math.prod(_HIGHEST_RATIO[name] for name in filters)
        if most <= MAX_STREAM or _NEVER_DECODED.search(entries):
            continue
        data = body[start.end() : end]
        for name in filters:
            slow += len(data) if name in (b"LZW", b"RL") else 0
            if slow > MAX_SLOW:
                raise FetchError("broken_pdf", "it has over 16 MiB of LZW or run-length data")
            if not (data := _decoded(data, name, entries)):
                break
            total += len(data)
            if len(data) > MAX_STREAM or total > MAX_TOTAL:
                raise FetchError("broken_pdf", "it inflates past 64 MiB a stream, or 1 GiB in all")


def _filters(entries: bytes, objects: dict[bytes, bytes]) -> list[bytes]:
    if objects and (indirect := _INDIRECT.search(entries)):
        named = indirect[0]
        for _ in range(2):  # A reference to an array, and those in the array.
            named = _REFERENCE.sub(lambda to: objects.get(to[1], b""), named[:200])
        entries = entries[: indirect.start()] + named[:200] + b" " + entries[indirect.end() :]
    return [_SHORT.get(name, name) for name in _FILTER.findall(entries)]


def _decoded(data: bytes, name: bytes, entries: bytes) -> bytes:
    if name == b"LZW":
        return _lzw(data, early=not _LATE_CHANGE.search(entries))
    return {b"Fl": _flate, b"RL": _run_length, b"A85": _base85, b"AHx": _hex}[name](data)


def _flate(data: bytes) -> bytes:
    try:
        # Without its header the checksum is not read. PDFium keeps what came before a wrong one.
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(data[2:], MAX_STREAM + 1)
    except zlib.error:
        return b""


def _lzw(data: bytes, early: bool) -> bytes:
    table = [bytes([byte]) for byte in range(256)] + [b"", b""]
    out, last, held, bits, width = bytearray(), b"", 0, 0, 9
    for byte in data:
        held, bits = held << 8 | byte, bits + 8
        if bits < width:
            continue
        bits -= width
        code, held = divmod(held, 1 << bits)
        if code == _LZW_END or len(out) > MAX_STREAM:
            break
        if code == _LZW_CLEAR:
            del table[_LZW_END + 1 :]
        entry = table[code] if code < len(table) else last + last[:1]
        if last and entry and len(table) < 4096:
            table.append(last + entry[:1])
        out += (last := entry)
        width = min(12, (len(table) + early).bit_length())
    return bytes(out)


def _run_length(data: bytes) -> bytes:
    out, at = bytearray(), 0
    while at < len(data) and (count := data[at]) != 128 and len(out) <= MAX_STREAM:
        size, times = (count + 1, 1) if count < 128 else (1, 257 - count)
        out += data[at + 1 : at + 1 + size] * times
        at += 1 + size
    return bytes(out)


def _base85(data: bytes) -> bytes:
    """The standard library's decoder has no limit, and makes an object of every four bytes."""
    groups = MAX_STREAM // 4 + 1
    digits = _BASE85.match(data.translate(None, b" \t\r\n"))
    data = (digits[0] if digits else b"").replace(b"z", b"!!!!!", groups)[: 5 * groups]
    padding = -len(data) % 5
    values = np.zeros((len(data) + padding) // 5, np.uint32)
    for column in np.frombuffer(data + b"u" * padding, np.uint8).reshape(-1, 5).T:
        values = values * 85 + (column - 33)
    return values.astype(">u4").tobytes()[: 4 * len(values) - padding]


def _hex(data: bytes) -> bytes:
    digits = data.partition(b">")[0].translate(None, _NOT_HEX)
    return bytes.fromhex(digits.decode() + "0" * (len(digits) % 2))
