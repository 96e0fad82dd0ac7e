"""What HTTP and Chrome's proxy share in making a connection."""

import os
import ssl
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from typing import NamedTuple, Protocol, TypeVar
from urllib.parse import unquote_to_bytes, urlsplit

import anyio

from adaptive_fetch.transport import FetchError

CA_FILE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
PROXY_REFUSED = "it refused the connection or the password"
_NEXT_ADDRESS_AFTER = 0.25  # RFC 8305, section 5.


class _Closable(Protocol):
    async def aclose(self) -> None: ...


_Stream = TypeVar("_Stream", bound=_Closable)


async def first_to_answer(
    addresses: Sequence[str], connect: Callable[[str], Awaitable[_Stream]]
) -> tuple[str, _Stream]:
    """Race the addresses, each a little after the last. Raises the first failure if all fail."""
    opened: list[tuple[str, _Stream]] = []
    errors: list[Exception] = []

    async def attempt(address: str, failed: anyio.Event) -> None:
        try:
            opened.append((address, await connect(address)))
            race.cancel_scope.cancel()
        except Exception as error:
            errors.append(error)
            failed.set()

    winner = None
    try:
        async with anyio.create_task_group() as race:
            for address in _alternating(addresses):
                race.start_soon(attempt, address, failed := anyio.Event())
                with anyio.move_on_after(_NEXT_ADDRESS_AFTER):
                    await failed.wait()
        if not opened:
            raise errors[0] if errors else OSError("there is no address to dial")
        return (winner := opened[0])
    finally:
        for _, stream in opened[winner is not None :]:
            await hang_up(stream)


def _alternating(addresses: Sequence[str]) -> list[str]:
    """IPv6 and IPv4 in turn, so that a broken family costs one delay (RFC 8305, section 4)."""
    families: dict[bool, list[str]] = {}
    for address in addresses:
        families.setdefault(":" in address, []).append(address)
    return list(filter(None, chain(*zip_longest(*families.values()))))


async def hang_up(stream: _Closable) -> None:
    # RuntimeError: the connection is from an earlier `asyncio.run`, whose loop is closed.
    with anyio.move_on_after(1, shield=True), suppress(RuntimeError):
        await stream.aclose()


class Proxy(NamedTuple):
    scheme: str
    host: str
    port: int
    credentials: tuple[bytes, bytes] | None


def parse_proxy(proxy: str) -> Proxy:
    url = urlsplit(proxy)
    pair = unquote_to_bytes(url.username or ""), unquote_to_bytes(url.password or "")
    port = url.port or {"http": 80, "https": 443}.get(url.scheme, 1080)
    return Proxy(url.scheme, url.hostname or "", port, pair if any(pair) else None)


def trusting_context() -> ssl.SSLContext:
    """A new context with certifi's roots, or with those that the CA variables name."""
    # httpx has a function for this, but importing it would block the event loop for 20 to 50 ms.
    import certifi

    own, *others = map(os.environ.get, CA_FILE_VARIABLES)
    try:
        if not own and (folder := os.environ.get("SSL_CERT_DIR")):
            context = ssl.create_default_context(capath=folder)
        else:
            context = ssl.create_default_context(cafile=own or certifi.where())
        for bundle in set(others) - {None, "", own}:
            context.load_verify_locations(bundle)
    except OSError as error:
        raise FetchError("tls", "a CA variable names no readable certificate file") from error
    return context
