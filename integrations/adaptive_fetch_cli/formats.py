"""A result as text: for the terminal, and for a file."""

import json

from adaptive_fetch import Result, redact
from adaptive_fetch_cli.flags import in_flags


def plain(result: Result, *, trace: bool, with_url: bool) -> str:
    fields = {"url": shown_url(result.url)} if with_url else {}
    fields |= {
        "ok": json.dumps(result.ok),
        "verdict": result.verdict,
        "source": result.source,
        "session": result.session,
        "final_url": shown_url(result.final_url),
        "waf": result.waf_detected or "none",
        "summary": in_flags(result.summary),
    }
    head = "".join(f"{key}: {value}\n" for key, value in fields.items())
    if trace:
        head += attempts(result)
    return f"{head}\n{content(result)}" if result.content else head


def content(result: Result) -> str:
    return result.content if result.content[-1:] in ("", "\n") else result.content + "\n"


def attempts(result: Result) -> str:
    lines = ["attempts:"]
    for number, attempt in enumerate(result.attempts, 1):
        measures = {
            "HTTP {}": attempt.status,
            "{:,} bytes": attempt.bytes,
            "{} ms": attempt.elapsed_ms,
        }
        facts = [form.format(value) for form, value in measures.items() if value is not None]
        about = ", ".join(filter(None, [attempt.reason, attempt.waf, *facts]))
        lines.append(f"  {number}. {attempt.source} {attempt.url} -> {attempt.verdict} ({about})")
    return "\n".join(lines) + "\n"


def front_matter(result: Result) -> str:
    fields = {
        "source": shown_url(result.url),
        "final_url": shown_url(result.final_url),
        "title": redact(result.title or ""),
        "verdict": result.verdict,
    }
    # A JSON string is a YAML string, so a page's title cannot add a key.
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    return f"---\n{''.join(lines)}---\n\n"


def shown_url(url: str) -> str:
    return redact(" ".join(url.split()), is_url=True)
