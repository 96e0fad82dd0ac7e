"""The headers that each identity sends. They are a browser's or our own; nothing is disguised."""

from adaptive_fetch.contract.vocabulary import Identity
from adaptive_fetch.version import VERSION

_CHROME_VERSION = "156"
_CHROME_AGENT = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    f"Chrome/{_CHROME_VERSION}.0.0.0 Safari/537.36"
)
_HTML = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_MARKDOWN_OR_HTML = f"text/markdown,{_HTML}"

_BROWSER_STANDARD = {
    "Upgrade-Insecure-Requests": "1",
    "User-Agent": _CHROME_AGENT,
    "Accept": _HTML,
    "Sec-Fetch-Site": "none",
    "Sec-Fetch-Mode": "navigate",
    "Sec-Fetch-User": "?1",
    "Sec-Fetch-Dest": "document",
    "Accept-Language": "en-US,en;q=0.9",
}
_CHROME = {
    "sec-ch-ua": f'"Chromium";v="{_CHROME_VERSION}", "Google Chrome";v="{_CHROME_VERSION}", '
    '"Not_A Brand";v="99"',
    "sec-ch-ua-mobile": "?0",
    "sec-ch-ua-platform": '"Windows"',
    **_BROWSER_STANDARD,
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,"
    "image/apng,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7",
}


def own_agent(contact: str | None) -> str:
    return f"adaptive-fetch/{VERSION}" + (f" ({contact})" if contact else "")


def page_headers(identity: Identity, contact: str | None, markdown: bool) -> dict[str, str]:
    """The headers for a page. `markdown` says that the site's own Markdown would do."""
    if identity == "minimal":
        return {"User-Agent": own_agent(contact), "Accept": "text/html,*/*;q=0.8"}
    if identity == "chrome":
        return _CHROME
    return _BROWSER_STANDARD | {"Accept": _MARKDOWN_OR_HTML} if markdown else _BROWSER_STANDARD


def api_headers(contact: str | None) -> dict[str, str]:
    return {"User-Agent": own_agent(contact), "Accept": "application/json, */*;q=0.8"}
