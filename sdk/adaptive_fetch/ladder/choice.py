"""Which of the candidates so far would be the result."""

from adaptive_fetch.contract.reasons import REFUSALS
from adaptive_fetch.ladder.candidate import Candidate


class Choice:
    def __init__(self) -> None:
        self.content: Candidate | None = None  # The best ok candidate.
        self.own: Candidate | None = None  # What the requested URL itself last answered.
        self.last_failure: Candidate | None = None  # The latest first-hand try that got no answer.
        self.excerpt: str = ""  # May fill the content of a result that is not ok.
        self.waf: str | None = None

    @property
    def best(self) -> Candidate | None:
        return self.content or self.own

    def add(self, candidate: Candidate) -> None:
        if self.content and self.content.judgement.provisional:
            # Only what has run the page's scripts knows which view the address names.
            has_run = candidate.session != "fresh" or candidate.source == "reader"
            if candidate.ok and not has_run:
                return
            if candidate.ok or (candidate.reason == "not_found" and candidate.session != "fresh"):
                self.content = None
        if candidate.ok and (self.content is None or _worth(candidate) >= _worth(self.content)):
            self.content = candidate
        if not candidate.first_hand:
            return
        self.waf = candidate.judgement.waf or self.waf
        answered = candidate.status is not None or candidate.ok
        self.last_failure = None if answered else candidate
        # That Chrome is missing or failed explains a shell, but is no news about a wall.
        if (
            answered
            or self.own is None
            or (self.own.status is None and candidate.source == "fetch")
            or self.own.reason == "script_shell"
            or candidate.reason in REFUSALS
        ):
            if self.own is not None and not self.excerpt:
                self.excerpt = self.own.page.metadata.description
            self.own = candidate
        # The thin text that HTTP got was the teaser of a wall that a script puts up.
        if candidate.reason in ("paywall", "login") and self.content and self.content.first_hand:
            self.content = None


def _worth(candidate: Candidate) -> tuple[bool, bool, float]:
    """Among weak readings the fullest wins, and a render gets the benefit of the doubt."""
    sure = candidate.judgement.verdict != "weak_ok"
    rendered = candidate.session != "fresh"
    return sure, candidate.source != "metadata", len(candidate.page.content) * (1 + rendered)
