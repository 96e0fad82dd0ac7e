"""What holds of every result of every mirror.

It is written out here, not taken from the SDK's structs, so that a change to those fails the suite.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, structs

from adaptive_fetch_conformance.case import Options
from adaptive_fetch_conformance.matching import shown
from adaptive_fetch_conformance.observation import Difference

SOURCE_ALIASES = {"browser": "browser_isolated", "third_party_reader": "reader"}
OK_VERDICTS = ("strong_ok", "weak_ok", "human_resolved")

# fmt: off
Verdict = Literal[
    "strong_ok", "weak_ok", "human_resolved", "challenge", "blocked", "auth_required", "paywall",
    "browser_required", "unsupported", "error",
]
Source = Literal[
    "public_endpoint", "fetch", "metadata", "reader", "archive", "browser_isolated", "browser_user",
    "network_api", "human_resolved", "browser", "third_party_reader",
]
SafetyFlag = Literal[
    "user_session_used", "waf_detected", "human_action_taken", "third_party_reader",
    "archive_source", "cookie_warming_used", "network_api_discovered",
]
# fmt: on
_Words = Annotated[str, Meta(min_length=1)]
_Utc = Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|\+00:00)$")]


class MirrorAttempt(Struct, rename="camel"):
    source: str
    verdict: str
    url: str
    reason: str
    at: _Utc
    status: int | None = None
    bytes: int | None = None
    elapsed_ms: float | None = None
    waf: str | None = None


class MirrorMetadata(Struct, rename="camel"):
    canonical_url: str | None
    description: str
    feed_urls: list[str]
    o_embed_urls: list[str]
    open_graph: dict[str, Any]
    json_ld: list[Any]


class MirrorResult(Struct, rename="camel"):
    """The 16 keys that any mirror returns. It may add others."""

    ok: bool
    verdict: Verdict
    source: Source
    final_url: str
    title: _Words | None
    content: str
    summary: _Words
    attempts: list[MirrorAttempt]
    evidence: list[str]
    warnings: list[str]
    safety_flags: list[SafetyFlag]
    metadata: MirrorMetadata | None
    browser_mode: Literal["auto", "never", "required"]
    browser_session: Literal["isolated", "none", "fresh", "user", "existing", "interactive"]
    chrome_used: bool
    chrome_required: bool


def shape_differences(result: dict[str, Any], options: Options) -> Iterator[Difference]:
    sound = {}
    for key in structs.fields(MirrorResult):
        name = key.encode_name
        if name not in result:
            yield Difference(name, "the key, which every result has", "it is missing")
            continue
        try:
            sound[name] = msgspec.convert(result[name], key.type)
        except (msgspec.ValidationError, UnicodeError) as error:
            words = [word for word in get_args(key.type) if isinstance(word, str)]
            expected = f"one of {', '.join(words)}" if words else "the contract's type"
            yield Difference(name, expected, f"{shown(result[name])} ({error})")
    for name, expected_value, why in _consequences(sound, options):
        if name in sound and sound[name] != expected_value:
            yield Difference(name, f"{shown(expected_value)}, {why}", shown(result[name]))


def _consequences(result: dict[str, Any], options: Options) -> Iterator[tuple[str, object, str]]:
    mode = options.browser or "auto"
    session = options.browser_session or ("none" if mode == "never" else "isolated")
    yield "browserMode", mode, "the option as given"
    yield "browserSession", session, "the option as given, or its default"
    if not options.trace:
        yield "attempts", [], "since no trace was asked for"
    if verdict := result.get("verdict"):
        ok = verdict in OK_VERDICTS
        yield "ok", ok, f"since the verdict is {verdict}"
        required = verdict == "browser_required" or (mode == "required" and not ok)
        yield "chromeRequired", required, f"since the verdict is {verdict} and the mode {mode}"
