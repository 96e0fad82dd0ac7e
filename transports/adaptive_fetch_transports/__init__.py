"""The transports: HTTP, Chrome, and recording and replay of both. See docs/transports.md."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from adaptive_fetch_transports.chrome import ChromeTransport
    from adaptive_fetch_transports.har.record import RecordTransport
    from adaptive_fetch_transports.har.replay import ReplayTransport
    from adaptive_fetch_transports.http.transport import HttpxTransport
    from adaptive_fetch_transports.renders import RecordBrowserTransport, ReplayBrowserTransport

__all__ = [
    "ChromeTransport",
    "HttpxTransport",
    "RecordBrowserTransport",
    "RecordTransport",
    "ReplayBrowserTransport",
    "ReplayTransport",
]

# Each is imported on first use: a static page never pays for Chrome's client.
_HOMES = {
    "ChromeTransport": "chrome",
    "HttpxTransport": "http.transport",
    "RecordBrowserTransport": "renders",
    "RecordTransport": "har.record",
    "ReplayBrowserTransport": "renders",
    "ReplayTransport": "har.replay",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
