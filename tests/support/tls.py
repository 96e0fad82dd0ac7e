"""The test server over TLS, speaking HTTP/2 or HTTP/1.1, with a throwaway CA."""

import ssl
from email.message import Message
from functools import cache

import h2.config
import h2.connection
import h2.events
import trustme
from hyperframe.frame import GoAwayFrame

from support.server import Request, Site


@cache
def authority():
    return trustme.CA()


def trusting_context():
    context = ssl.create_default_context()
    authority().configure_trust(context)
    return context


class TlsSite(Site):
    scheme = "https"

    def __init__(self, names=("127.0.0.1", "secure.example"), protocols=("h2", "http/1.1")):
        super().__init__()
        self.server_names = []
        self.requests_per_connection = None  # After this many, HTTP/2 sends GOAWAY.
        self.goaway_before = None  # "headers" or "body": as a server without keep-alive does.
        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._context.set_alpn_protocols(list(protocols))
        self._context.sni_callback = lambda _, name, __: self.server_names.append(name)
        authority().issue_cert(*names).configure_cert(self._context)

    def serve(self, connection):
        with self._context.wrap_socket(connection.dup(), server_side=True) as secure:
            if secure.selected_alpn_protocol() == "h2":
                self._serve_h2(secure)
            else:
                super().serve(secure)

    def _announce_the_end(self, moment, h2_state, secure, stream_id):
        if moment == self.goaway_before:  # A raw frame, since h2 sends nothing after its own.
            goaway = GoAwayFrame(last_stream_id=stream_id).serialize()
            secure.sendall(h2_state.data_to_send() + goaway)

    def _serve_h2(self, secure):
        config = h2.config.H2Configuration(client_side=False, header_encoding="latin-1")
        h2_state = h2.connection.H2Connection(config)
        h2_state.initiate_connection()
        served = 0
        while data := secure.recv(65536):
            for event in h2_state.receive_data(data):
                if not isinstance(event, h2.events.RequestReceived):
                    continue
                if served == self.requests_per_connection:
                    h2_state.close_connection(last_stream_id=max(0, event.stream_id - 2))
                    return secure.sendall(h2_state.data_to_send())
                served += 1
                headers = Message()
                for name, value in event.headers:
                    headers[name.removeprefix(":")] = value
                reply = self.answer(Request("GET", headers["path"], headers, secure, b"", "h2"))
                if reply is None:
                    return None
                fields, body = reply.parts()
                self._announce_the_end("headers", h2_state, secure, event.stream_id)
                h2_state.send_headers(event.stream_id, [(":status", str(reply.status)), *fields])
                self._announce_the_end("body", h2_state, secure, event.stream_id)
                for start in range(0, len(body), 16384):
                    h2_state.send_data(event.stream_id, body[start : start + 16384])
                h2_state.end_stream(event.stream_id)
            secure.sendall(h2_state.data_to_send())
        return None
