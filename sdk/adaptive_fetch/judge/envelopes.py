"""A JSON or XML answer that is nothing but an API's error, although it came with status 200."""

import re
from typing import Any

import msgspec

_MOST_CHARACTERS = 1000
# Without their underscores, in lower case. Any other key makes the answer data.
_KEYS = frozenset(
    """error errors errorcode errormessage errordescription errcode errmsg message msg detail
    description reason code status statuscode success ok requestid traceid timestamp path data
    result documentationurl""".split()  # noqa: SIM905
)

_OPENING_TAG = r"<(?:\w+:)?([A-Za-z]\w*)"
_WRAPPERS = ("envelope", "body", "response", "result", "api")


def is_an_error(content: str, kind: str) -> bool:
    if len(content) > _MOST_CHARACTERS:
        return False
    return _is_a_json_error(content) if kind == "json" else _is_an_xml_error(content)


def _is_an_xml_error(content: str) -> bool:
    names = (name.lower() for name in re.findall(_OPENING_TAG, content))
    first = next((name for name in names if name not in _WRAPPERS), "")
    return first in ("error", "errorresponse", "fault")


def _is_a_json_error(content: str) -> bool:
    try:
        answer = msgspec.json.decode(content, type=dict[str, Any])
    except (ValueError, RecursionError):
        return False
    said = {key.lower().replace("_", ""): value for key, value in answer.items()}
    if not said.keys() <= _KEYS or said.get("data") or said.get("result"):
        return False
    failed = said.get("success") is False or said.get("ok") is False
    return failed or said.get("status") == "error" or bool(said.get("error") or said.get("errors"))
