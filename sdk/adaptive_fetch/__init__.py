"""Read one known URL as clean Markdown, with an honest verdict and a trace."""

import importlib
from typing import TYPE_CHECKING

from adaptive_fetch.version import VERSION as __version__

if TYPE_CHECKING:
    from adaptive_fetch.contract.callbacks import HumanRequest
    from adaptive_fetch.contract.result import Attempt, Metadata, Result
    from adaptive_fetch.extraction import Extraction, extract
    from adaptive_fetch.fetcher import Fetcher
    from adaptive_fetch.options import Options
    from adaptive_fetch.safety.headers import bind_headers
    from adaptive_fetch.safety.redaction import redact
    from adaptive_fetch.safety.secrets import Secrets
    from adaptive_fetch.sync import SyncFetcher

__all__ = [
    "Attempt",
    "Extraction",
    "Fetcher",
    "HumanRequest",
    "Metadata",
    "Options",
    "Result",
    "Secrets",
    "SyncFetcher",
    "__version__",
    "bind_headers",
    "extract",
    "redact",
]

# Each name is imported on first use, so that `import adaptive_fetch` loads nothing heavy.
_HOMES = {
    "Attempt": "contract.result",
    "Extraction": "extraction",
    "Fetcher": "fetcher",
    "HumanRequest": "contract.callbacks",
    "Metadata": "contract.result",
    "Options": "options",
    "Result": "contract.result",
    "Secrets": "safety.secrets",
    "SyncFetcher": "sync",
    "bind_headers": "safety.headers",
    "extract": "extraction",
    "redact": "safety.redaction",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
