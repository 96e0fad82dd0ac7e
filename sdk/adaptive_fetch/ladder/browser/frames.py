"""A page that is little more than a frame around a page of another origin."""

import html
import re
from contextlib import suppress

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.safety.urls import Url, parse_url
from adaptive_fetch.transport import BrowserResponse

_NEXT_TO_NOTHING = ("script_shell", "empty", "thin")
_FEW_LINKS = 3
# The transport marks a frame that it could not read, and that takes up half of the window.
_MARKED = re.compile(r'<iframe data-fills-window(?: [^<>]*?)? src="([^"]*)"')


def says_little(candidate: Candidate) -> bool:
    return candidate.reason in _NEXT_TO_NOTHING


def unread_frame(response: BrowserResponse, candidate: Candidate) -> Url | None:
    """The address of a large frame, on a page that has little else."""
    if says_little(candidate) and (found := _MARKED.search(response.html)):
        with suppress(FetchError):
            return parse_url(html.unescape(found[1]), response.url)
    return None


def has_only_headings(candidate: Candidate) -> bool:
    """Any more, such as an address above a map, must not be replaced by what the page embeds."""
    facts = candidate.page.facts
    return facts is not None and not facts.prose and facts.links < _FEW_LINKS
