"""What an HTML page shows the judge and the ladder, besides its content."""

from msgspec import Struct


class Facts(Struct, frozen=True, kw_only=True):
    # Absolute URLs that the page points to.
    refresh_url: str | None = None  # Only a meta refresh that acts as a redirect.
    amp_url: str | None = None
    mobile_url: str | None = None
    script_redirect_url: str | None = None  # The page is nothing but `location = "literal"`.
