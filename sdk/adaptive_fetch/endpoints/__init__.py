"""Public endpoints: from a page's URL to its platform's API, and back to one shape of document.

Nothing here does I/O. An endpoint is a generator that yields requests and is sent their answers;
`ladder/steps/endpoint.py` makes the requests. See docs/platforms.md.
"""

from adaptive_fetch.endpoints.document import Code, Document, Html, Markdown, Post
from adaptive_fetch.endpoints.endpoint import Endpoint, Link, Reading
from adaptive_fetch.endpoints.exchange import Api, Limit, Request, Unavailable, get_json

__all__ = [
    "Api",
    "Code",
    "Document",
    "Endpoint",
    "Html",
    "Limit",
    "Link",
    "Markdown",
    "Post",
    "Reading",
    "Request",
    "Unavailable",
    "get_json",
]
