"""The ladder itself: its steps in order, when each can help, and when to stop.

Each step yields candidates, and `Choice` keeps the best. A step runs if the options permit it
and it can help with the `reason` that the requested URL has given so far.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from adaptive_fetch.contract.reasons import REFUSALS
from adaptive_fetch.contract.vocabulary import Source
from adaptive_fetch.ladder.choice import Choice
from adaptive_fetch.options import Options


class Step(NamedTuple):
    module: str  # In `steps/`, imported on first need; its `run(climb)` yields candidates.
    source: Source
    permitted: Callable[[Options], object]
    helps_with: Collection[str | None]


def _http(o: Options) -> bool:
    return o.browser != "required"


def _whole(o: Options) -> bool:  # Sources that are not the page's HTML cannot apply a selector.
    return _http(o) and o.selector is None and not o.whole_page


def _public(o: Options) -> bool:
    return _whole(o) and o.public_endpoints


START = {None}
WEAK = {"thin", "uncertain", "partial", "script_shell", "empty"}
REFUSED = {"challenge", "forbidden"}
CLOSED = {"login", "paywall", "consent"}
DOWN = {"server_error", "connection", "timeout", "bad_response", "cut_off", "redirect_loop"}
GONE = {"not_found", "parked", "dns", "tls"}
RENDERABLE = START | WEAK | REFUSED | {"selector_no_match"}
CHROME_FAILED = {"chrome_missing", "chrome_unreachable", "chrome_crashed"}

# fmt: off
LADDER = (
    Step("robots", "fetch", lambda o: o.respect_robots, START),
    Step("endpoint", "public_endpoint", _public, START),
    Step("page", "fetch", _http, START),
    Step("variants", "fetch", _http, WEAK | REFUSED),
    Step("cookie_warming", "fetch", _http, REFUSED),
    Step("feed_entry", "public_endpoint", _public, WEAK | REFUSED | CLOSED),
    Step("oembed", "public_endpoint", _public, WEAK | REFUSED | CLOSED),
    Step("reader", "reader", lambda o: _whole(o) and o.allow_third_party_reader,
         WEAK | REFUSED | DOWN | {"consent", "rate_limited"}),
    Step("archive", "archive", lambda o: o.allow_archive,
         WEAK | REFUSED | DOWN | GONE | {"consent", "rate_limited"}),
    Step("isolated_chrome", "browser_isolated",
         lambda o: o.session == "isolated" or (o.uses_own_chrome and _http(o)), RENDERABLE),
    Step("user_chrome", "browser_user", lambda o: o.uses_own_chrome,
         RENDERABLE | CLOSED | CHROME_FAILED | {"not_found"}),
    Step("description", "metadata", _whole, {"empty"}),
)
# fmt: on


def is_settled(choice: Choice) -> bool:
    """Stop at sure content, at a short page with no sign of more, or at a refusal."""
    if choice.own and choice.own.reason in REFUSALS:
        return True
    found = choice.content
    return found is not None and (found.judgement.verdict != "weak_ok" or found.judgement.complete)
