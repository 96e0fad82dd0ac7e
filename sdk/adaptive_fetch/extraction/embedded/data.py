"""The application data that a page preloads, read without running any of it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from turbohtml import Document

_DECODER = json.JSONDecoder(strict=False)
_ASSIGNMENT = re.compile(
    r"""(?:__\w{1,40}|[sS]tate|[dD]ata|Context|STATE|DATA)["'\]]{0,2}\s?=\s?(?:JSON\.parse\()?(?=[{"])"""
)
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_LITERAL_FIELD = re.compile(rf"[{{,](\w{{1,30}}):({_STRING})")
_FLIGHT = "self.__next_f.push("
_FLIGHT_ROW = re.compile(rb"([0-9a-f]*):(?:T([0-9a-f]{1,8}),)?")
_LEAST = 200


def preloaded(document: Document) -> Iterator[tuple[str, Any]]:
    """Each store of data: its source text, and its value or None."""
    flight = []
    for script in document.select("script:not([src], [type*='ld+json'])")[:500]:
        source = script.text.strip()
        if source.startswith(_FLIGHT):
            if isinstance(chunk := _decode(source, len(_FLIGHT)), list) and chunk[:1] == [1]:
                flight.append(str(chunk[-1]))
        elif script.attr("id") == "__NUXT_DATA__":
            values = _unflatten(_decode(source))
            yield _flags(values), values[0] if values else None
        elif "json" in (script.attr("type") or ""):
            yield source, _decode(source)
        elif source.startswith("window.__NUXT__=(function"):
            yield source, _literal_fields(source)
        else:
            assigned = _ASSIGNMENT.search(source[:2000]) if len(source) > _LEAST else None
            value = _decode(source, assigned.end()) if assigned else None
            if assigned or len(source) < 2000:
                yield source, _decode(value) if isinstance(value, str) else value
    if flight:
        yield "".join(flight), _flight_rows("".join(flight))
    for holder in document.select("[data-page], [data-props]")[:5]:
        source = holder.attr("data-page") or holder.attr("data-props") or ""
        yield source, _decode(source)


def _decode(source: str, start: int = 0) -> Any:
    try:
        return _DECODER.raw_decode(source, start)[0]
    except (ValueError, RecursionError):
        return None


def _unflatten(table: Any) -> list[Any]:
    """Nuxt 3 lists every value once, and its objects and arrays hold positions in that list."""
    if not isinstance(table, list) or not table:
        return []
    built: list[Any] = [type(each)() if isinstance(each, dict | list) else each for each in table]

    def at(position: Any) -> Any:
        if type(position) is not int or not 0 <= position < len(table):
            return None
        entry = table[position]
        wrapped = isinstance(entry, list) and len(entry) == 2 and isinstance(entry[0], str)
        inner = entry[1] if wrapped else position  # Such as ["Reactive", 3].
        return built[inner] if type(inner) is int and 0 <= inner < len(table) else None

    for entry, value in zip(table, built, strict=True):
        if isinstance(entry, dict):
            value.update({key: at(position) for key, position in entry.items()})
        elif isinstance(entry, list):
            value.extend(map(at, entry))
    return built


def _flags(values: list[Any]) -> str:
    """The short fields of a table's objects as JSON, for the search for a paywall's flags."""
    objects = (each for each in values if isinstance(each, dict))
    return " ".join(
        f'"{key}":{json.dumps(value)}'
        for each in objects
        for key, value in each.items()
        if isinstance(value, bool) or (isinstance(value, str) and len(value) < 30)
    )


def _literal_fields(source: str) -> dict[str, Any]:
    """Nuxt 2 writes a function, not JSON. Its string fields count if each name is used once."""
    fields: dict[str, Any] = {}
    for name, literal in _LITERAL_FIELD.findall(source):
        fields[name] = None if name in fields else _decode(literal)
    return fields


def _flight_rows(flight: str) -> dict[str, Any]:
    """React Server Components send rows of JSON, which refer to rows of long text as "$ID"."""
    data = flight.encode(errors="ignore")
    texts: dict[str, str] = {}
    sources, position = [], 0
    while row := _FLIGHT_ROW.match(data, position):
        if row[2]:
            position = row.end() + int(row[2], 16)
            texts[f"${row[1].decode()}"] = data[row.end() : position].decode(errors="ignore")
        else:
            position = data.find(b"\n", row.end()) + 1 or len(data)
            sources.append(data[row.end() : position].decode(errors="ignore"))

    def resolved(fields: dict[str, Any]) -> dict[str, Any]:
        return {k: texts.get(v, v) if isinstance(v, str) else v for k, v in fields.items()}

    rows = {}
    for number, source in enumerate(sources):
        try:
            rows[str(number)] = json.loads(source, object_hook=resolved)
        except (ValueError, RecursionError):
            continue  # A row that imports a module.
    return rows
