"""Servers that misbehave in many ways. A URL is /FAULT/MARKER, and its page repeats the marker."""

import gzip
import multiprocessing
import random
import socket
import struct
import time
from contextlib import ExitStack, contextmanager

from support.pages import PARAGRAPHS, article, page
from support.server import Reply, Site
from support.tls import TlsSite, authority

LAST_WORDS = "That is the end of the story"


def marked(marker, request):
    """An article that also shows the cookies that came with its request."""
    cookies = request.headers["cookie"] or "none"
    paragraphs = [f"{text} This is page {marker}." for text in PARAGRAPHS]
    return article(
        f"Page {marker}", paragraphs=[*paragraphs, f"{LAST_WORDS}, with cookies {cookies}."]
    )


def _reset(marker, request):
    request.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.socket.close()


def _stall(marker, request):
    request.socket.settimeout(30)
    request.socket.recv(1)  # Until the client gives up.


def _drip(marker, request):
    request.socket.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    for byte in marked(marker, request).encode():
        request.socket.sendall(bytes([byte]))
        time.sleep(0.1)


def _cut(marker, request):
    request.socket.sendall(bytes(Reply(marked(marker, request)))[:-400])


def _cookie(marker, request):
    return Reply("", 302, {"Location": f"/good/{marker}", "Set-Cookie": f"id={marker}; Path=/"})


def _shell(marker, request):
    script = f"""document.cookie = "id={marker}; path=/";
        fetch("/good/{marker}").then(r => r.text()).then(html => root.innerHTML = html)"""
    return Reply(page(f'<div id="root"></div><script>{script}</script>', "App"))


def _with(headers, pack=str.encode):
    return lambda marker, request: Reply(pack(marked(marker, request)), 200, headers)


# What may come of each: "whole" must be the whole page if it is ok, "part" is never strong_ok,
# and "none" is never ok.
FAULTS = {
    "good": ("whole", _with({})),
    "gzip": ("whole", _with({"Content-Encoding": "gzip"}, lambda t: gzip.compress(t.encode()))),
    "cookie": ("whole", _cookie),
    "shell": ("whole", _shell),
    "flaky": ("whole", lambda *args: random.choice([_reset, _with({})])(*args)),
    "cut": ("part", _cut),
    "too-short": ("part", _with({"Content-Length": "900"})),
    "too-long": ("part", _with({"Content-Length": "90000", "Connection": "close"})),
    "not-gzip": ("none", _with({"Content-Encoding": "gzip"})),
    "reset": ("none", _reset),
    "stall": ("none", _stall),
    "drip": ("none", _drip),
    "loop": ("none", lambda marker, _: Reply("", 302, {"Location": f"/loop/{marker}"})),
}


def _answer(request):
    fault, _, marker = request.path.strip("/").partition("/")
    return FAULTS[fault][1](marker, request) if fault in FAULTS else Reply("", 404)


@contextmanager
def faulty_servers():
    """Yields the origins by kind. They run in another process, to stay out of what is measured."""
    authority()  # Made before the fork, so that both sides have it.
    sites = {
        "plain": Site(),
        "tls": TlsSite(protocols=["http/1.1"]),
        "goaway": TlsSite(protocols=["h2"]),
        "wrong-name": TlsSite(names=["other.example"]),
    }
    sites["goaway"].requests_per_connection = 3

    def serve():
        with ExitStack() as stack:
            for site in sites.values():
                site.answer = _answer
                stack.enter_context(site)
            time.sleep(3600)

    server = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
    server.start()
    try:
        yield {kind: site.url for kind, site in sites.items()}
    finally:
        server.kill()
        server.join()
        for site in sites.values():
            site.close()
