"""Reads a sloppy HTTP/1.1 head as browsers do, where h11 refuses the whole answer.

Real servers send lines without a colon, names with spaces, and Transfer-Encoding twice.
"""

import re

import httpcore

from adaptive_fetch_transports.http.stream import Stream

_LONGEST_HEAD = 256 * 1024  # Chrome's limit.
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"([!#$%&'*+.^_`|~\w-]+)[ \t]*:(.*)")
_CONTROLS = bytes([*range(9), *range(10, 32), 127])


def mended(head: bytes) -> bytes:
    status, *lines = _FOLD.sub(b" ", head.strip()).split(b"\n")
    kept, chunked = [status.strip()], False
    for field in filter(None, map(_FIELD.match, lines)):
        name, value = field[1].lower(), field[2].translate(None, _CONTROLS).strip()
        if name == b"transfer-encoding":
            chunked = chunked or b"chunked" in value.lower()
        elif name != b"content-length" or value[:1].isdigit():
            kept.append(b"%b: %b" % (name, value))
    return b"\r\n".join([*kept, *[b"transfer-encoding: chunked"] * chunked, b"\r\n"])


class MendingStream(Stream):
    def __init__(self, stream: httpcore.AsyncNetworkStream) -> None:
        super().__init__(stream)
        self._head_is_next = False
        self._unread = b""

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if b" HTTP/1.1\r\n" in buffer:  # A SOCKS handshake passes through here too.
            self._head_is_next = True
        await self._stream.write(buffer, timeout)

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if not self._head_is_next:
            return await self._stream.read(max_bytes, timeout)
        data = self._unread
        while not (end := _END_OF_HEAD.search(data)):
            if len(data) > _LONGEST_HEAD:
                raise httpcore.RemoteProtocolError("the head is too long")
            if not (more := await self._stream.read(max_bytes, timeout)):
                return b""
            data = (data + more).lstrip()
        head, rest = mended(data[: end.start()]), data[end.end() :]
        self._head_is_next = head[8:10] == b" 1"  # The real answer follows a 1xx.
        self._unread = rest if self._head_is_next else b""
        return head if self._head_is_next else head + rest
