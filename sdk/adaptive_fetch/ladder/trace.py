"""What one fetch has done so far: its attempts, warnings and safety flags."""

import inspect
import logging
import time
from datetime import UTC, datetime

from adaptive_fetch.contract.callbacks import OnAttempt
from adaptive_fetch.contract.result import Attempt
from adaptive_fetch.contract.text import one_line
from adaptive_fetch.contract.vocabulary import SafetyFlag
from adaptive_fetch.safety.redaction import redact

log = logging.getLogger("adaptive_fetch")
log.addHandler(logging.NullHandler())


def shown(text: str, *, is_url: bool = False) -> str:
    """Text as it may appear in a trace, a summary or a log."""
    return redact(one_line(text), is_url=is_url)


class Trace:
    def __init__(self, on_attempt: OnAttempt | None) -> None:
        self.attempts: list[Attempt] = []
        self.warnings: list[str] = []
        self.flags: set[SafetyFlag] = set()
        self.chrome_used = False
        self._on_attempt = on_attempt
        self._since = time.monotonic()

    async def note(
        self,
        source: str,
        url: str,
        reason: str,
        *,
        verdict: str = "no_match",
        status: int | None = None,
        size: int | None = None,
        waf: str | None = None,
    ) -> None:
        """Add an attempt. A step calls this only for a request that yields no candidate."""
        attempt = Attempt(
            source=source,
            verdict=verdict,
            url=shown(url, is_url=True),
            reason=shown(reason),
            at=datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            status=status,
            bytes=size,
            elapsed_ms=round((time.monotonic() - self._since) * 1000),
            waf=waf,
        )
        self.attempts.append(attempt)
        log.debug("%s %s: %s (%s)", source, attempt.url, verdict, attempt.reason)
        if self._on_attempt is not None:
            try:
                if inspect.isawaitable(pending := self._on_attempt(attempt)):
                    await pending
            except Exception as error:  # A broken progress bar must not cost the page.
                log.exception("on_attempt failed")
                self.warnings.append(f"on_attempt raised {error!r}.")
        self._since = time.monotonic()
