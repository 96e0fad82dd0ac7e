"""The one shape that every step yields."""

from typing import Self

from msgspec import Struct

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.vocabulary import SafetyFlag, Session, Source
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge import Judgement


class Candidate(Struct, frozen=True, kw_only=True):
    """One reading of the requested page, or one failure to read it."""

    source: Source
    url: str  # What was asked for, be it an API or a feed; the trace shows it.
    judgement: Judgement
    page: Page = Page()
    final_url: str | None = None  # The page's own URL after redirects, where this step learnt it.
    step: str | None = None  # The trace's name for the source, where it has a finer one.
    session: Session = "fresh"
    status: int | None = None  # None where no answer came.
    content_type: str | None = None
    bytes: int | None = None
    retry_after: float | None = None
    flags: tuple[SafetyFlag, ...] = ()  # True of the result only if this candidate wins.

    @classmethod
    def failed(cls, source: Source, url: str, error: FetchError, step: str | None = None) -> Self:
        return cls(
            source=source,
            url=url,
            judgement=Judgement(error.reason, error.detail),
            step=step,
            retry_after=error.retry_after,
        )

    @property
    def ok(self) -> bool:
        return self.judgement.ok

    @property
    def reason(self) -> str:
        return self.judgement.reason

    @property
    def first_hand(self) -> bool:
        """Whether this is the requested URL's own answer. Only such a failure is ever reported."""
        return self.step in (None, "validation") and self.source in _FIRST_HAND


_FIRST_HAND = {"fetch", "metadata", "browser_isolated", "browser_user", "human_resolved"}
