"""The closed word lists of the schema."""

from typing import Literal

Verdict = Literal[
    "strong_ok",
    "weak_ok",
    "human_resolved",
    "challenge",
    "blocked",
    "auth_required",
    "paywall",
    "browser_required",
    "unsupported",
    "error",
]
Source = Literal[
    "public_endpoint",
    "fetch",
    "metadata",
    "reader",
    "archive",
    "browser_isolated",
    "browser_user",
    "network_api",
    "human_resolved",
]
SafetyFlag = Literal[
    "user_session_used",
    "waf_detected",
    "human_action_taken",
    "third_party_reader",
    "archive_source",
    "cookie_warming_used",
    "network_api_discovered",
]
BrowserMode = Literal["auto", "never", "required"]
BrowserSession = Literal["isolated", "none", "fresh", "user", "existing", "interactive"]
Identity = Literal["auto", "minimal", "chrome"]
Session = Literal["fresh", "isolated", "user"]
Format = Literal["markdown", "text"]

OK_VERDICTS: frozenset[Verdict] = frozenset({"strong_ok", "weak_ok", "human_resolved"})
WALL_VERDICTS: frozenset[Verdict] = frozenset({"challenge", "blocked", "auth_required", "paywall"})
