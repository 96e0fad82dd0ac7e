"""Stops, and notes, every connection or DNS look-up that would leave loopback."""

import ipaddress
import sys

escapes = []


def install():
    sys.addaudithook(audit)


def audit(event, args):
    if event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = args[0]
    else:
        return
    if not _is_loopback(host.decode() if isinstance(host, bytes) else host):
        escapes.append((event, host))
        raise PermissionError(f"{host!r} is not on loopback")


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "localhost")
