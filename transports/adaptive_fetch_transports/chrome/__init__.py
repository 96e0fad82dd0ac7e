"""Chrome over raw CDP. `transport.py` is the way in, and `render.py` tells one render's story."""

from adaptive_fetch_transports.chrome.transport import ChromeTransport

__all__ = ["ChromeTransport"]
