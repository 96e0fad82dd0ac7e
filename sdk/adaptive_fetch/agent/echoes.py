"""Keeps the caller's credentials from a model or a store, where a page repeats them."""

from msgspec import structs

from adaptive_fetch.contract.result import Result
from adaptive_fetch.safety.headers import CallerHeaders, all_headers
from adaptive_fetch.safety.secrets import conceal, credentials


def without_credentials(result: Result, headers: CallerHeaders | None) -> Result:
    """The result with no credential from `headers` in its title, description or content."""
    if not (values := credentials(all_headers(headers or {}))):
        return result
    from adaptive_fetch.extraction.html import escape  # Slow to import, and few calls need it.

    # Markdown puts a backslash before some of a token's characters, and one may hold another.
    values = sorted({*values, *map(escape, values)}, key=len, reverse=True)
    page = result.metadata
    return structs.replace(
        result,
        title=result.title and conceal(result.title, values),
        content=conceal(result.content, values),
        metadata=page and structs.replace(page, description=conceal(page.description, values)),
    )
