"""What the author of a transport needs. See docs/transports.md."""

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.transport.browser import (
    CUT_OFF,
    BrowserRequest,
    BrowserResponse,
    BrowserTransport,
    LoadedJson,
    Wait,
)
from adaptive_fetch.transport.http import (
    Headers,
    HttpRequest,
    HttpResponse,
    HttpTransport,
    Resolve,
)

__all__ = [
    "CUT_OFF",
    "BrowserRequest",
    "BrowserResponse",
    "BrowserTransport",
    "FetchError",
    "Headers",
    "HttpRequest",
    "HttpResponse",
    "HttpTransport",
    "LoadedJson",
    "Resolve",
    "Wait",
]
