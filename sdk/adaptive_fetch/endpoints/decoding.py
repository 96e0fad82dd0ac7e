"""An API's JSON as Python values."""

import json
import re
from typing import Any

_TOKEN = re.compile(r'[\[\]{}]|"(?:[^"\\]++|\\.)*+"|[^\s\[\]{},:]+')


def decode_json(text: str) -> Any:
    """Parse JSON of any depth, without the keys whose value is null."""
    try:  # Unlike msgspec, `json` accepts the half of an emoji that a cut text ends in.
        return json.loads(text, object_hook=_without_nulls, strict=False)
    except RecursionError:  # In a long chain of replies, each is nested in the one before.
        return _decode_without_recursion(text)


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _decode_without_recursion(text: str) -> Any:
    open_values: list[list[Any]] = [[]]
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token in ("[", "{"):
            open_values.append([])
            continue
        if token not in ("]", "}"):
            value = json.loads(token, strict=False)
        elif len(open_values) == 1:
            raise ValueError("a bracket closes nothing")
        else:
            value = open_values.pop()
            if token == "}":
                if not all(isinstance(key, str) for key in value[::2]):
                    raise ValueError("a key is not a string")
                value = _without_nulls(dict(zip(value[::2], value[1::2], strict=True)))
        open_values[-1].append(value)
    if len(open_values) > 1 or len(open_values[0]) != 1:
        raise ValueError("the text is not one whole value")
    return open_values[0][0]
