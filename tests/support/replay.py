"""A ReplayTransport from a plain mapping."""

import base64
import json

from adaptive_fetch_transports import ReplayTransport


def replay(answers):
    """From `{url: body | (status, body) | (status, body, headers)}`; a dict or list is JSON."""
    return ReplayTransport({"log": {"entries": [entry(*pair) for pair in answers.items()]}})


def entry(url, answer):
    status, body, *rest = answer if isinstance(answer, tuple) else (200, answer)
    headers = dict(rest[0]) if rest else {}
    if not any(name.lower() == "content-type" for name in headers):
        is_json = isinstance(body, dict | list)
        headers["content-type"] = "application/json" if is_json else "text/html; charset=utf-8"
    if isinstance(body, dict | list):
        body = json.dumps(body)
    data = body.encode() if isinstance(body, str) else body
    return {
        "request": {"method": "GET", "url": url},
        "response": {
            "status": status,
            "headers": [{"name": name, "value": value} for name, value in headers.items()],
            "content": {"text": base64.b64encode(data).decode(), "encoding": "base64"},
        },
    }
