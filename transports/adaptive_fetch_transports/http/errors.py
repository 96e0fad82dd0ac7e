"""Foreign exceptions, translated once."""

import ssl
from collections.abc import Iterator

import httpcore

from adaptive_fetch.transport import FetchError
from adaptive_fetch_transports.network import PROXY_REFUSED


class NoAnswer(Exception):
    """An exchange failed in a way that another connection may mend."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def is_protocol_fault(error: Exception) -> bool:
    """Whether the server spoke, but h11 or h2 would not go on."""
    refused = isinstance(error, httpcore.ProtocolError) or type(error).__module__.startswith("h2.")
    return refused and "disconnected" not in str(error)


def translated(error: Exception, *, proxied: bool) -> FetchError:
    """No message is passed on whole, since h11's and h2's quote the headers."""
    causes = list(_causes(error))
    connecting = isinstance(error, httpcore.ConnectError)
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return FetchError("tls", cause.verify_message)
        if connecting and isinstance(cause, ssl.SSLError):
            return FetchError("tls", "the handshake failed")
    if isinstance(error, httpcore.ProxyError):
        if str(error).startswith(("502", "503", "504")):
            return FetchError("connection", "the proxy could not reach the host")
        return FetchError("proxy", PROXY_REFUSED)
    if connecting and proxied:
        return FetchError("proxy", "no connection could be made through it")
    if any(isinstance(cause, ConnectionRefusedError) for cause in causes):
        return FetchError("connection", "it was refused")
    if connecting:
        return FetchError("connection", "the host could not be reached")
    if isinstance(error, httpcore.NetworkError | OSError) or "disconnected" in str(error):
        return FetchError("connection", "the server hung up without an answer")
    if str(error) == "Receive buffer too long":  # h11's words.
        return FetchError("bad_response", "its headers are too long")
    return FetchError("bad_response", "it is not valid HTTP")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
