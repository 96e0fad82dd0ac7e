"""A JSON answer that is nothing but an API's error, although it came with status 200."""

from typing import Any

import msgspec

_MOST_CHARACTERS = 1000
# Without their underscores, in lower case. Any other key makes the answer data.
_KEYS = frozenset(
    """error errors errorcode errormessage errordescription errcode errmsg message msg detail
    description reason code status statuscode success ok requestid traceid timestamp path data
    result documentationurl""".split()  # noqa: SIM905
)


def is_an_error(content: str) -> bool:
    if len(content) > _MOST_CHARACTERS:
        return False
    try:
        answer = msgspec.json.decode(content, type=dict[str, Any])
    except (ValueError, RecursionError):
        return False
    said = {key.lower().replace("_", ""): value for key, value in answer.items()}
    if not said.keys() <= _KEYS or said.get("data") or said.get("result"):
        return False
    failed = said.get("success") is False or said.get("ok") is False
    return failed or said.get("status") == "error" or bool(said.get("error") or said.get("errors"))
