"""Reaching a Chrome that is already running."""

import base64
from contextlib import suppress
from urllib.parse import unquote_to_bytes, urlsplit

import anyio
import httpcore
import msgspec
from websockets.exceptions import InvalidURI

from adaptive_fetch.transport import FetchError
from adaptive_fetch_transports.chrome.locate import profiles
from adaptive_fetch_transports.chrome.websocket import STREAM_ERRORS, Forbidden, WebSocket

_DISCOVERY_SECONDS = 5.0
_HANDSHAKE_SECONDS = 60.0  # Chrome may first ask its user whether to allow the connection.
UNANSWERED = "it did not accept the connection in time, and may be asking"
DECLINED = "it declined the connection"
_FAILURES = (*STREAM_ERRORS, InvalidURI, ValueError, httpcore.NetworkError, httpcore.ProtocolError)


async def attach(cdp_url: str | None) -> WebSocket:
    """Connect to `cdp_url`, or else to a Chrome that has a debugging port on a default profile."""
    detail = "no Chrome answers at cdp_url" if cdp_url else "none has remote debugging on"
    for url in [cdp_url] if cdp_url else _active_ports():
        try:
            address = url if url.startswith("ws") else await _discover(url)
            with anyio.move_on_after(_HANDSHAKE_SECONDS):
                return await WebSocket.connect(address)
            detail = UNANSWERED
        except Forbidden:  # No other profile is tried: that would ask the same person again.
            raise FetchError("chrome_unreachable", DECLINED) from None
        except _FAILURES:
            continue
    raise FetchError("chrome_unreachable", detail)


def _active_ports() -> list[str]:
    urls = []
    for profile in profiles():
        with suppress(OSError, ValueError):
            port, path = (profile / "DevToolsActivePort").read_text("ascii").split()
            if path.startswith("/"):
                urls.append(f"ws://127.0.0.1:{int(port)}{path}")
    return urls


async def _discover(cdp_url: str) -> str:
    given = urlsplit(cdp_url)
    if not given.hostname:
        raise ValueError("it has no host")
    base = given.path.rstrip("/").removesuffix("/json/version").removesuffix("/json")
    credentials, at, host = given.netloc.rpartition("@")
    headers = [(b"Authorization", b"Basic " + base64.b64encode(unquote_to_bytes(credentials)))]
    version = given._replace(netloc=host, path=f"{base}/json/version").geturl()
    with anyio.fail_after(_DISCOVERY_SECONDS):
        async with httpcore.AsyncConnectionPool() as pool:
            answer = await pool.request("GET", version, headers=headers if at else [])
    # With chrome://inspect/#remote-debugging there is no /json/version, and the bare path serves.
    path = f"{base}/devtools/browser"
    if answer.status == 200:
        path = urlsplit(
            msgspec.json.decode(answer.content, type=_Version).web_socket_debugger_url
        ).path
    # Only the path is Chrome's to name: behind a forwarded port it does not know its address.
    return given._replace(scheme=given.scheme.replace("http", "ws"), path=path).geturl()


class _Version(msgspec.Struct, rename="camel"):
    web_socket_debugger_url: str
