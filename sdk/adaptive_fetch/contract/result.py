"""The result of a fetch: snake_case in Python, camelCase in JSON."""

import json
import re
from typing import Any, Self

import msgspec
from msgspec import Struct

from adaptive_fetch.contract.vocabulary import (
    BrowserMode,
    BrowserSession,
    Identity,
    Session,
    Source,
    Verdict,
)


class Metadata(Struct, frozen=True, kw_only=True, rename="camel"):
    """What a page says about itself."""

    canonical_url: str | None = None
    description: str = ""
    feed_urls: list[str] = []
    oembed_urls: list[str] = msgspec.field(default_factory=list, name="oEmbedUrls")
    open_graph: dict[str, str] = {}
    json_ld: list[Any] = []
    author: str | None = None
    published: str | None = None
    language: str | None = None
    site_name: str | None = None


class Attempt(Struct, frozen=True, kw_only=True, rename="camel", omit_defaults=True):
    """One line of the trace. Its sources and verdicts are open lists, and its text is redacted."""

    source: str
    verdict: str
    url: str
    reason: str
    at: str
    status: int | None = None
    bytes: int | None = None
    elapsed_ms: int | None = None
    waf: str | None = None


class Result(Struct, frozen=True, kw_only=True, rename="camel"):
    """What was read from a URL, and how far to trust it. See docs/results.md."""

    ok: bool
    verdict: Verdict
    source: Source
    final_url: str
    title: str | None
    content: str
    summary: str
    attempts: list[Attempt]
    evidence: list[str]
    warnings: list[str]
    safety_flags: list[str]
    metadata: Metadata | None
    browser_mode: BrowserMode
    browser_session: BrowserSession
    chrome_used: bool
    chrome_required: bool
    # The Node mirrors write none of the rest, so each has a default.
    identity: Identity = "auto"
    session: Session = "fresh"
    content_score: float = 0.0
    waf_detected: str | None = None
    human_action: bool = False
    human_action_needed: bool = False
    url: str = ""
    reason: str = "unknown"
    status: int | None = None
    retry_after: float | None = None
    content_type: str | None = None

    def to_json(self, *, trace: bool = False) -> str:
        """One line of JSON. `attempts` is empty unless `trace` is set."""
        shown = self if trace else msgspec.structs.replace(self, attempts=[])
        return msgspec.json.encode(shown).decode()

    @classmethod
    def from_json(cls, data: str | bytes) -> Self:
        """Read our own JSON, agbrowse's or cli-jaw's. Raises ValueError on anything else."""
        # agbrowse can cut a text inside a surrogate pair, which only `json` accepts.
        try:
            fields = json.loads(data)
        except RecursionError:
            raise ValueError("the JSON is nested too deeply to be a result") from None
        if isinstance(fields, dict) and "reason" not in fields:
            whole = json.dumps(fields, ensure_ascii=False).encode(errors="ignore")
            fields = _from_mirror(json.loads(whole))
        return msgspec.convert(fields, cls)

    def __repr__(self) -> str:
        url = re.split("[?#;]", self.final_url)[0][:120]  # The rest may hold a secret.
        about = f"{len(self.content):,} characters" if self.ok else self.reason
        return f"<Result {self.verdict} {url!r} via {self.source}: {about}>"

    # msgspec's own would make rich print the whole page.
    __rich_repr__ = None  # type: ignore[assignment]

    def _repr_markdown_(self) -> str:
        # A notebook renders raw HTML, which a page served as Markdown or text may hold.
        body = _CODE_OR_TAG.sub(lambda found: found["code"] or "&lt;", self.content)
        return f"**{self.verdict}**: {self.summary.replace('<', '&lt;')}\n\n{body}"


_CODE_OR_TAG = re.compile(
    r"(?P<code>^(`{3,}+)[^`\n]*\n.*?(?:^ {0,3}\2`*[ \t]*$|\Z)|`[^`\n]+`|\\.)|<", re.M | re.S
)
_SOURCE_ALIASES = {"browser": "browser_isolated", "third_party_reader": "reader"}
_SESSIONS = {"browser_isolated": "isolated", "browser_user": "user", "human_resolved": "user"}


def _from_mirror(fields: dict[str, Any]) -> dict[str, Any]:
    """Bring a mirror's aliases, nulls and missing keys into our shape."""

    def known(item: Any, **defaults: Any) -> Any:
        if not isinstance(item, dict):
            return item
        item = defaults | {key: value for key, value in item.items() if value is not None}
        if isinstance(source := item.get("source"), str):
            item["source"] = _SOURCE_ALIASES.get(source, source)
        return item

    result: dict[str, Any] = known(fields, content="", metadata=None, finalUrl="", source="fetch")
    result["title"] = result.get("title") or None
    result["metadata"] = known(result["metadata"])
    if isinstance(attempts := result.get("attempts"), list):
        result["attempts"] = [
            known(each, source="", verdict="", url="", reason="", at="") for each in attempts
        ]
    if result.get("contentTruncated") and isinstance(warnings := result.get("warnings"), list):
        result["warnings"] = [*warnings, "The tool that wrote this result cut its content."]
    result.setdefault("url", result["finalUrl"])
    result.setdefault("session", _SESSIONS.get(str(result["source"]), "fresh"))
    return result
