"""The reader as a model's tool, with no framework: parts, queries, a cache and safe wording.

The LangChain tool and the MCP server are thin shells around `PageReader`. See docs/langchain.md.
"""

from adaptive_fetch.agent.cache import page_key
from adaptive_fetch.agent.echoes import without_credentials
from adaptive_fetch.agent.reader import PART_CHARS, Answer, PageReader
from adaptive_fetch.agent.wording import ARGUMENTS, DESCRIPTION, NAME, ROUTING_RULE

__all__ = [
    "ARGUMENTS",
    "DESCRIPTION",
    "NAME",
    "PART_CHARS",
    "ROUTING_RULE",
    "Answer",
    "PageReader",
    "page_key",
    "without_credentials",
]
