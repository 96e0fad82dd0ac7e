"""A LangChain document loader and tool. See docs/langchain.md."""

try:
    import langchain_core  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "adaptive_fetch_langchain needs the extra 'langchain'. Run pip install \".[langchain]\" in "
        "a checkout of adaptive-fetch, or pip install langchain-core.",
        name=error.name,
    ) from error

from adaptive_fetch_langchain.loader import AdaptiveFetchLoader, LoadError
from adaptive_fetch_langchain.tool import AdaptiveFetchTool

__all__ = ["AdaptiveFetchLoader", "AdaptiveFetchTool", "LoadError"]
