"""Serves saved pages on loopback from another process, cheaply enough not to be measured."""

import asyncio
import multiprocessing
import socket
import ssl
from contextlib import contextmanager

import h2.config
import h2.connection
import h2.events


@contextmanager
def serve(pages, *, origins=1, delay=0.0, certificate=None, protocol="http/1.1"):
    """Yields the origins' URLs. A query is ignored, so that one page can have many URLs."""
    listeners = [socket.create_server(("127.0.0.1", 0), backlog=1024) for _ in range(origins)]
    context = None
    if certificate is not None:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.set_alpn_protocols([protocol])
        certificate.configure_cert(context)
    speaker = _Http2 if protocol == "h2" else _Http1
    by_path = {page.path: page for page in pages}

    async def run():
        loop = asyncio.get_running_loop()
        for each in listeners:
            await loop.create_server(
                lambda: speaker(by_path, delay), sock=each, ssl=context, backlog=1024
            )
        await asyncio.Future()

    server = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(run()))
    server.start()
    scheme = "https" if context else "http"
    try:
        yield [f"{scheme}://127.0.0.1:{each.getsockname()[1]}" for each in listeners]
    finally:
        server.kill()
        server.join()
        for each in listeners:
            each.close()


class _Speaker(asyncio.Protocol):
    def __init__(self, pages, delay):
        self.pages, self.delay = pages, delay

    def connection_made(self, transport):
        self.transport = transport
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def answer(self, target, *context):
        page = self.pages.get(target.partition("?")[0])
        reply = (page.status, page.headers, page.body) if page else (404, (), b"")
        if self.delay:
            asyncio.get_running_loop().call_later(self.delay, self.send, *reply, *context)
        else:
            self.send(*reply, *context)


class _Http1(_Speaker):
    buffer = b""

    def data_received(self, data):
        *requests, self.buffer = (self.buffer + data).split(b"\r\n\r\n")
        for request in requests:
            self.answer(request.split(b" ", 2)[1].decode())

    def send(self, status, headers, body):
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers)
        head = f"HTTP/1.1 {status} Status\r\n{lines}Content-Length: {len(body)}\r\n\r\n"
        self.transport.write(head.encode() + body)


class _Http2(_Speaker):
    def connection_made(self, transport):
        super().connection_made(transport)
        config = h2.config.H2Configuration(client_side=False, header_encoding="latin-1")
        self.h2 = h2.connection.H2Connection(config)
        self.h2.initiate_connection()
        self.unsent = {}

    def data_received(self, data):
        for event in self.h2.receive_data(data):
            if isinstance(event, h2.events.RequestReceived):
                self.answer(dict(event.headers)[":path"], event.stream_id)
        self.flush()

    def send(self, status, headers, body, stream):
        self.h2.send_headers(stream, [(":status", str(status)), *headers])
        self.unsent[stream] = memoryview(body)
        self.flush()

    def flush(self):
        for stream, body in list(self.unsent.items()):
            while size := min(len(body), 16384, self.h2.local_flow_control_window(stream)):
                self.h2.send_data(stream, bytes(body[:size]))
                body = self.unsent[stream] = body[size:]
            if not body:
                self.h2.end_stream(stream)
                del self.unsent[stream]
        self.transport.write(self.h2.data_to_send())
