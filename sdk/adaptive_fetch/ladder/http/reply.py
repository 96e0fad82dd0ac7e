"""An HTTP answer as the steps see it."""

import re
import time

from msgspec import Struct

from adaptive_fetch.safety.urls import Url

_LONGEST_RETRY_AFTER = 365 * 86_400.0
_EPOCH_TIMES = 1.6e9, 4e9  # Some servers send the time itself. As a wait it would be 50 years.


class Reply(Struct, frozen=True, kw_only=True):
    asked: Url
    url: Url  # After redirects.
    status: int
    headers: dict[str, str]  # Lower-case names; repeated values joined by ", ".
    body: bytes
    complete: bool = True
    rendered: bool = False  # The body is Chrome's document in UTF-8, after its scripts have run.

    @property
    def retry_after(self) -> float | None:
        """The Retry-After header in seconds, from either of its forms (RFC 9110, 10.2.3)."""
        value = self.headers.get("retry-after", "").strip()
        number = float(value) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value) else None
        if number is not None and not _EPOCH_TIMES[0] < number < _EPOCH_TIMES[1]:
            return min(number, _LONGEST_RETRY_AFTER)
        if (then := number or _timestamp(value)) is None:
            return None
        # The server's own clock, where it shows it, makes a wrong clock here harmless.
        now = _timestamp(self.headers.get("date", "")) or time.time()
        return min(max(0.0, round(then - now, 1)), _LONGEST_RETRY_AFTER)


def _timestamp(http_date: str) -> float | None:
    if not http_date:
        return None
    from email.utils import mktime_tz, parsedate_tz  # Slow to import, and seldom needed.

    try:
        return mktime_tz(parts) if (parts := parsedate_tz(http_date)) else None
    except (OverflowError, ValueError):
        return None
