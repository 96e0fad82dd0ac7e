"""What the reader and the archive share: which URLs they may learn of, and their rate limits."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.vocabulary import SafetyFlag
from adaptive_fetch.endpoints import Limit
from adaptive_fetch.ladder.apis.quota import Quotas, pause_asked
from adaptive_fetch.ladder.candidate import Candidate
from adaptive_fetch.ladder.climb import Climb
from adaptive_fetch.ladder.http.reply import Reply
from adaptive_fetch.safety.redaction import secret_pairs
from adaptive_fetch.safety.urls import Url, parse_url

LONGEST_WAIT = 120.0
_UNSTATED_PAUSE = 60.0
_RANDOM = re.compile(r"(?=[A-Za-z]{0,64}\d)[A-Za-z\d]{12}")
_ROUTE = re.compile(r"#(?:!/?|/)[^/?]")
_INVITES_A_SECRET = re.compile(r"reset|invit|verif|confirm|magic|unsubscribe|activat", re.I)


class Service(NamedTuple):
    pool: str  # What its requests are counted under. An endpoint counts under the host.
    per_minute: int
    flag: SafetyFlag | None = None  # True once it has seen the URL, whatever it answers.


class _Waiting(Counter[str]):
    """How many fetches wait for a turn, by pool."""


async def may_disclose(climb: Climb, step: str) -> bool:
    """Whether a third party may learn the URL. If not, the trace and a warning say why."""
    own = climb.choice.own
    urls = [climb.url, *([parse_url(own.final_url)] if own and own.final_url else [])]
    unasked = own is not None and own.status is None and own.reason == "rate_limited"
    if unasked and not getattr(climb.options.http, "offline", False):
        # The host was on hold, so this fetch has yet to see its addresses.
        await climb.guard.resolve_remotely(climb.url.host, climb.url.port)
    if any(map(climb.guard.is_private, urls)):
        objection = "is private"
    elif climb.http.secrets or any(map(_has_secret_path, urls)):
        objection = "carries a secret"
    elif _ROUTE.search(climb.url.href):  # Without its fragment, it is another page.
        objection = "names its page in the fragment"
    else:
        return True
    await climb.trace.note(step, climb.url.href, f"skipped: the URL {objection}")
    climb.trace.warnings.append(f"The {step} was not asked, because the URL {objection}.")
    return False


def _has_secret_path(url: Url) -> bool:
    """As in `/reset-password/8f3a...`, or a JWT as a segment."""
    return any(
        _INVITES_A_SECRET.search(name) or secret_pairs(f"?{name[-100:] or '_'}={value}")
        for name, value in pairwise(url.path.split("/"))
        if _RANDOM.search(value)
    )


async def ask(climb: Climb, service: Service, link: str) -> Reply:
    """One request, in its turn, with no cookie and none of the caller's headers."""
    url, quotas, waiting = parse_url(link), climb.shared.keep(Quotas), climb.shared.keep(_Waiting)
    # Behind a minute's worth of other URLs, a batch's other steps are the quicker way.
    if quotas.held_for(url.site) or waiting[service.pool] >= service.per_minute:
        raise FetchError("rate_limited", "the service has no turn free")
    limits = [Limit(service.per_minute, 60)]
    waiting[service.pool] += 1
    try:
        with climb.clock.stopped():  # Only other URLs are ahead of this one.
            late = await quotas.wait_for_turn(service.pool, limits, climb.clock, LONGEST_WAIT)
    finally:
        waiting[service.pool] -= 1
    if late or quotas.held_for(url.site):
        raise FetchError("rate_limited", "the service has no turn free")
    if service.flag:
        climb.trace.flags.add(service.flag)
    reply = await climb.http.get(url, audience="third_party")
    if pause := pause_asked(reply, reply.retry_after, _UNSTATED_PAUSE):
        quotas.hold(url.site, pause)
    return reply


def second_hand(candidate: Candidate, climb: Climb) -> Candidate:
    """A copy keeps the page's own URL, and a thin one is no proof that the page has no more."""
    own = climb.choice.own
    return structs.replace(
        candidate,
        final_url=(own and own.final_url) or climb.url.href,
        judgement=structs.replace(candidate.judgement, complete=False),
    )
