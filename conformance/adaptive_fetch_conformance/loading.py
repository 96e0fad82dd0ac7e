"""Reading case files, and choosing among their cases."""

import json
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import msgspec

from adaptive_fetch_conformance.case import Case

SHIPPED = Path(__file__).parent / "cases"


class UsageError(Exception):
    """The run cannot start: the fault is in its arguments or files, not in the target."""


def load_cases(path: Path = SHIPPED) -> list[Case]:
    return [case for case, _ in read_cases(path)]


def read_cases(path: Path) -> Iterator[tuple[Case, Any]]:
    """Each case of a file or a folder, beside its JSON. A file holds one case or a list."""
    if (path / "cases").is_dir():  # An export.
        path /= "cases"
    homes: dict[str, Path] = {}
    for file in sorted(path.rglob("*.json")) if path.is_dir() else [path]:
        try:
            data = json.loads(file.read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise UsageError(f"{file}: {error}") from None
        for number, item in enumerate(data if isinstance(data, list) else [data], 1):
            try:
                case = msgspec.convert(item, Case)
            except msgspec.ValidationError as error:
                name = item.get("id", number) if isinstance(item, dict) else number
                raise UsageError(f"{file}: case {name}: {error}") from None
            if case.id in homes:
                raise UsageError(f"{file}: the `id` {case.id} is also in {homes[case.id]}")
            homes[case.id] = file
            yield case, item
    if not homes:
        raise UsageError(f"{path} holds no case")


def chosen(ids: Sequence[str], wanted: Sequence[str], unwanted: Sequence[str]) -> set[str]:
    """The ids that the patterns choose. One that fits nothing is a slip, not an empty run."""
    for pattern in wanted:
        if not any(fnmatchcase(id, pattern) for id in ids):
            raise UsageError(f"no case matches {pattern!r}; --list shows their ids")
    return {
        id
        for id in ids
        if any(fnmatchcase(id, pattern) for pattern in wanted or ["*"])
        and not any(fnmatchcase(id, pattern) for pattern in unwanted)
    }


def known_failures(path: Path) -> list[str]:
    """An id or a pattern on each line, and comments after "#"."""
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise UsageError(f"{path}: {error}") from None
    return [entry for line in lines if (entry := line.partition("#")[0].strip())]
