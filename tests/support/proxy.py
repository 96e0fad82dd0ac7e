"""Proxies on loopback that forward only to loopback."""

import base64
import select
import socket
from urllib.parse import quote, urlsplit

from support.server import Reply, Site


class ProxyServer(Site):
    """An HTTP proxy, with CONNECT. Whatever the host's name, it connects to 127.0.0.1."""

    def __init__(self, password=None):
        super().__init__()
        self.password = password
        if password:
            self.url = f"{self.scheme}://user:{quote(password, safe='@')}@{self.host}"

    def answer(self, request):
        self.requests.append(request)
        expected = "Basic " + base64.b64encode(f"user:{self.password}".encode()).decode()
        if self.password and request.headers.get("proxy-authorization") != expected:
            return Reply("", 407, {"Proxy-Authenticate": 'Basic realm="proxy"'})
        tunnel = request.method == "CONNECT"
        target = urlsplit(f"//{request.path}" if tunnel else request.path)
        with socket.create_connection(("127.0.0.1", target.port or 80)) as upstream:
            if tunnel:
                request.socket.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                return _relay(request.socket, upstream)
            path = request.path.partition(target.netloc)[2]
            kept = [f"{k}: {v}" for k, v in request.headers.items() if "proxy" not in k.lower()]
            head = "\r\n".join([f"{request.method} {path} HTTP/1.1", *kept, "", ""])
            upstream.sendall(head.encode("latin-1") + request.body)
            upstream.shutdown(socket.SHUT_WR)
            while data := upstream.recv(65536):
                request.socket.sendall(data)
        return None


class SocksServer(ProxyServer):
    """SOCKS5 (RFC 1928, RFC 1929). `targets` lists the hosts that were asked for."""

    scheme = "socks5"

    def __init__(self, password=None):
        super().__init__(password)
        self.targets = []

    def serve(self, connection):
        def read(count):
            return connection.recv(count, socket.MSG_WAITALL)

        read(read(2)[1])
        connection.sendall(b"\5\2" if self.password else b"\5\0")
        if self.password:
            read(read(2)[1])
            right = read(read(1)[0]).decode() == self.password
            connection.sendall(b"\1\0" if right else b"\1\1")
            if not right:
                return
        kind = read(4)[3]
        self.targets.append(read(read(1)[0]).decode() if kind == 3 else socket.inet_ntoa(read(4)))
        with socket.create_connection(("127.0.0.1", int.from_bytes(read(2)))) as upstream:
            connection.sendall(b"\5\0\0\1" + bytes(6))
            _relay(connection, upstream)


def _relay(one, other):
    while True:
        for ready in select.select([one, other], [], [])[0]:
            if not (data := ready.recv(65536)):
                return
            (other if ready is one else one).sendall(data)
