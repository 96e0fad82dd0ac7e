"""What a target did with a case, and how that differs from what it should have done."""

from typing import Any, Protocol

from msgspec import UNSET, Struct

from adaptive_fetch_conformance.case import Case, Via


class SeenRequest(Struct, frozen=True):
    via: Via
    url: str
    headers: dict[str, str] = {}


class Thrown(Struct, frozen=True):
    message: str
    code: str | None = None


class Observation(Struct, frozen=True, kw_only=True):
    result: Any = UNSET  # JSON as it came, of whatever shape.
    thrown: Thrown | None = None
    requests: list[SeenRequest] = []
    faults: list[str] = []  # Wrong in any case: a crash, a hang, a try at the real network.
    output: str = ""  # What the target printed beside its result.


class Difference(Struct, frozen=True):
    what: str
    expected: str
    actual: str


class Target(Protocol):
    name: str

    def cannot_run(self, case: Case) -> str | None:
        """The reason to skip a case, if there is one."""

    async def observe(self, case: Case, seconds: float) -> Observation: ...

    def verdict_on_run(self) -> str | None:
        """What is wrong with the run as a whole, whatever its cases say."""
