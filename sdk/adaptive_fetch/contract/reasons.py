"""Each stable `reason` code, with the verdict that it implies and what the caller can do."""

from typing import NamedTuple

from adaptive_fetch.contract.vocabulary import Verdict


class Meaning(NamedTuple):
    verdict: Verdict
    happened: str
    remedy: str = ""


_LATER = "Try again later."
_OWN_CHROME = "If you have access, use browser_session='user' or 'interactive'."

REASONS: dict[str, Meaning] = {
    # Content
    "ok": Meaning("strong_ok", "Read the page's content"),
    "thin": Meaning("weak_ok", "Read the page, which has little text"),
    "uncertain": Meaning("weak_ok", "Read the page, but its main content is uncertain"),
    "partial": Meaning("weak_ok", "Read part of the page's content"),
    "cut_off": Meaning("weak_ok", "The response was cut off, so its end is missing", _LATER),
    "metadata_only": Meaning("weak_ok", "Read the page's metadata"),
    "human_resolved": Meaning("human_resolved", "Read the page after a person cleared the way"),
    # Walls
    "challenge": Meaning(
        "challenge",
        "A bot check stands in the way",
        "A person can complete it with browser_session='interactive'.",
    ),
    "forbidden": Meaning("blocked", "The server refused the request", _OWN_CHROME),
    "rate_limited": Meaning(
        "blocked", "The server is limiting requests", "Try again later, at a lower rate_per_host."
    ),
    "legal": Meaning(
        "blocked", "The page is withheld for legal reasons", "Look for another source."
    ),
    "consent": Meaning(
        "blocked",
        "The site shows only a consent page",
        "Answer it in your own Chrome and use browser_session='user'.",
    ),
    "robots": Meaning("blocked", "The site's robots.txt disallows this URL", "Leave it out."),
    "login": Meaning("auth_required", "The page needs a login", _OWN_CHROME),
    "paywall": Meaning("paywall", "The page needs a subscription", _OWN_CHROME),
    # Chrome
    "script_shell": Meaning(
        "browser_required",
        "The page builds its content with JavaScript",
        "Allow Chrome with browser='auto' and browser_session='isolated'.",
    ),
    "chrome_missing": Meaning(
        "browser_required",
        "The page needs Chrome, and none could be started",
        "Install Chrome or Chromium, or set chrome_path.",
    ),
    "chrome_unreachable": Meaning(
        "browser_required",
        "No running Chrome could be reached",
        "Switch on chrome://inspect/#remote-debugging in Chrome, or set a working cdp_url.",
    ),
    "chrome_crashed": Meaning("error", "Chrome failed while it rendered the page", _LATER),
    # Refusals
    "invalid_url": Meaning(
        "unsupported",
        "This is not a URL",
        "Give an address such as https://example.com/page; words belong in a search tool.",
    ),
    "unsupported_scheme": Meaning(
        "unsupported", "The URL's scheme is not supported", "Give an http or https URL."
    ),
    "credential_url": Meaning(
        "unsupported",
        "The URL holds credentials",
        "Remove them, and send an Authorization header with the headers option.",
    ),
    "private_network": Meaning(
        "unsupported",
        "The address is not on the public internet",
        "If you trust it, list it in allow_hosts (--allow-host).",
    ),
    "too_large": Meaning(
        "unsupported", "The response is too large", "Raise max_bytes (--max-bytes) to read it."
    ),
    "unsupported_type": Meaning(
        "unsupported", "The response is not a readable document", "Use a tool for that file type."
    ),
    "missing_extra": Meaning(
        "unsupported",
        "Reading a PDF needs the extra 'pdf'",
        'Run pip install ".[pdf]" in a checkout of adaptive-fetch.',
    ),
    "scanned_pdf": Meaning("unsupported", "The PDF has no text layer", "Read it with an OCR tool."),
    "encrypted_pdf": Meaning("unsupported", "The PDF needs a password", "Ask for an open copy."),
    "broken_pdf": Meaning("unsupported", "The PDF is damaged", "Look for another copy."),
    # Failures
    "not_found": Meaning("error", "There is no such page", "Check the URL, or drop it."),
    "parked": Meaning("error", "The domain is parked or has no site", "Drop the URL."),
    "server_error": Meaning("error", "The server failed", _LATER),
    "http_error": Meaning("error", "The server rejected the request", "Check the URL."),
    "empty": Meaning("error", "The page has no readable content", "Check it in a browser."),
    "selector_no_match": Meaning(
        "error", "The selector matches nothing on the page", "Check it, or leave it out."
    ),
    "dns": Meaning("error", "The host name does not resolve", "Check its spelling."),
    "connection": Meaning("error", "The connection failed", "Check the URL, or try again later."),
    "tls": Meaning(
        "error",
        "No secure connection could be made",
        "If the site uses a private CA, name its certificate in SSL_CERT_FILE.",
    ),
    "proxy": Meaning("error", "The proxy failed", "Check the proxy option and variables."),
    "timeout": Meaning(
        "error", "The time ran out", "Try again later, or raise timeout and deadline."
    ),
    "bad_response": Meaning("error", "The server's answer is malformed", _LATER),
    "redirect_loop": Meaning("error", "The redirects do not end", "Check the URL in a browser."),
    "not_recorded": Meaning("error", "The recording lacks this request", "Record it again."),
    "internal_error": Meaning("error", "Reading the page failed unexpectedly", "Please report it."),
}

# The guard's refusals: no later step may try the same URL another way.
REFUSALS = frozenset({"invalid_url", "unsupported_scheme", "credential_url", "private_network"})


class FetchError(Exception):
    """A failure that becomes a result. `reason` is a code; `detail` a clause without secrets."""

    def __init__(self, reason: str, detail: str = "", retry_after: float | None = None) -> None:
        if reason not in REASONS:
            raise ValueError(f"unknown reason {reason!r}; use one of {', '.join(REASONS)}")
        super().__init__(reason, detail, retry_after)
        self.reason = reason
        self.detail = detail
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason
