"""Undoes content encodings piece by piece, so that a tiny body cannot inflate without bound."""

import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

from adaptive_fetch.transport import FetchError

ACCEPT_ENCODING = "gzip, deflate, br, zstd"
_PIECE = 256 * 1024
_MOST_LAYERS = 2
_START = 2048  # Enough to tell a body's type by.


class _Decoder(Protocol):
    @property
    def finished(self) -> bool: ...

    def feed(self, data: bytes) -> Iterator[bytes]: ...


class _Zlib:
    """gzip and deflate, which servers confuse, and send with or without a header."""

    def __init__(self) -> None:
        self._stream: Any = None
        self._start = b""

    @property
    def finished(self) -> bool:
        return self._stream is not None and self._stream.eof

    def feed(self, data: bytes) -> Iterator[bytes]:
        while True:
            if self._stream is None or self._stream.eof:
                data, self._start = self._start + data, b""
                if len(data) < 2:
                    self._start = data
                    return
                gzip = data.startswith(b"\x1f\x8b")
                if self._stream is not None and not gzip:
                    return  # Bytes after the end that start no further member, as browsers allow.
                wrapped = gzip or (data[0] & 15 == 8 and int.from_bytes(data[:2]) % 31 == 0)
                self._stream = zlib.decompressobj(47 if wrapped else -15)
            yield (piece := self._stream.decompress(data, _PIECE))
            data = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            if not data and len(piece) < _PIECE:
                return


class _Brotli:
    def __init__(self) -> None:
        import brotli

        self._stream = brotli.Decompressor()

    @property
    def finished(self) -> bool:
        return bool(self._stream.is_finished())

    def feed(self, data: bytes) -> Iterator[bytes]:
        while not self.finished:
            yield (piece := self._stream.process(data, output_buffer_limit=_PIECE))
            data = b""
            if not piece and self._stream.can_accept_more_data():
                return


class _Zstd:
    def __init__(self) -> None:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        self._new = zstd.ZstdDecompressor
        self._stream = self._new()

    @property
    def finished(self) -> bool:
        return self._stream.eof

    def feed(self, data: bytes) -> Iterator[bytes]:
        while data or not (self._stream.eof or self._stream.needs_input):
            if self._stream.eof:  # Another frame follows.
                self._stream = self._new()
            yield self._stream.decompress(data, _PIECE)
            data = self._stream.unused_data if self._stream.eof else b""


_DECODERS: dict[str, Callable[[], _Decoder]] = {
    "gzip": _Zlib,
    "x-gzip": _Zlib,
    "deflate": _Zlib,
    "br": _Brotli,
    "zstd": _Zstd,
}


class Body:
    """Collects a decoded body, and raises FetchError as soon as it passes its limit."""

    def __init__(self, content_encoding: str, limit: Callable[[bytes], int]) -> None:
        # Like browsers, ignore a label that names no compression, such as "utf-8" or "none".
        labels = [label.strip() for label in content_encoding.lower().split(",")]
        self._layers = [_DECODERS[label]() for label in reversed(labels) if label in _DECODERS]
        if len(self._layers) > _MOST_LAYERS:
            raise FetchError("bad_response", "it is compressed too many times over")
        self._limit = limit
        self._pieces: list[bytes] = []
        self.start = b""
        self._sizes = [0] * (len(self._layers) + 1)  # The bytes seen before and after each layer.

    @property
    def finished(self) -> bool:
        """Whether each encoding reached its own end mark."""
        return not self._sizes[0] or all(layer.finished for layer in self._layers)

    @property
    def end(self) -> bytes:
        return b"".join(piece[-64:] for piece in self._pieces[-3:])

    def feed(self, data: bytes) -> None:
        try:
            self._take([data], 0)
        except FetchError:
            raise
        except Exception as error:  # Each decompressor has an error class of its own.
            raise FetchError("bad_response", "its content encoding is broken") from error

    def check(self, size: int) -> None:
        if size > (limit := self._limit(self.start)):
            raise FetchError("too_large", f"it is over {limit:,} bytes")

    def content(self) -> bytes:
        return b"".join(self._pieces)

    def _take(self, pieces: Iterable[bytes], depth: int) -> None:
        for piece in pieces:
            self._sizes[depth] += len(piece)
            if depth < len(self._layers):
                self._take(self._layers[depth].feed(piece), depth + 1)
            else:
                self._pieces.append(piece)
                self.start += piece[: _START - len(self.start)]
            # Compressed bytes that decode to nothing are bounded too, with room for framing.
            self.check(self._sizes[depth] - (0 if depth == len(self._layers) else _PIECE))
