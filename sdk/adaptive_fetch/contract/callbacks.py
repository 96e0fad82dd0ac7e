"""The functions that a caller can pass in."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec import Struct

from adaptive_fetch.contract.result import Attempt
from adaptive_fetch.contract.vocabulary import Verdict


class HumanRequest(Struct, frozen=True, kw_only=True):
    """What a person is asked to do in the tab that is now in front."""

    url: str  # Redacted.
    verdict: Verdict
    message: str
    timeout: float  # Seconds that the person has.

    def __str__(self) -> str:
        return self.message


# Called for each attempt as it ends. It may be async.
OnAttempt = Callable[[Attempt], object]
# Tells the person. The fetch notices by itself when the wall has gone.
OnHuman = Callable[[HumanRequest], Awaitable[object]]
# From a host name to its addresses. Raises OSError, or answers nothing, for an unknown name.
Resolver = Callable[[str], Awaitable[Sequence[str]]]
