"""The judge's answer."""

from msgspec import Struct

from adaptive_fetch.contract.reasons import REASONS
from adaptive_fetch.contract.vocabulary import OK_VERDICTS, Verdict


class Judgement(Struct, frozen=True):
    reason: str  # A key of REASONS.
    detail: str = ""  # A clause for the summary, in our words and never the page's.
    score: float = 0.0
    waf: str | None = None
    evidence: tuple[str, ...] = ()
    # A weak page with no sign of more: no later step could add to it.
    complete: bool = False
    provisional: bool = False  # It may be another page, so whatever Chrome shows replaces it.

    @property
    def verdict(self) -> Verdict:
        return REASONS[self.reason].verdict

    @property
    def ok(self) -> bool:
        return self.verdict in OK_VERDICTS
