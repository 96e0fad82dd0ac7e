"""The JSON Schemas, generated from the structs, and the export of the suite to a folder."""

import json
import shutil
from pathlib import Path
from typing import Any

import msgspec

from adaptive_fetch import Result
from adaptive_fetch_conformance.case import Case
from adaptive_fetch_conformance.loading import read_cases
from adaptive_fetch_conformance.shape import MirrorResult

PACKAGE = Path(__file__).parent


def generated() -> dict[str, dict[str, Any]]:
    """What schema/ must hold, by file name."""
    result = _schema(Result)
    # The structs' defaults are for reading a mirror's JSON. In ours every key is always present.
    for struct in (result, result["$defs"]["Metadata"]):
        struct["required"] = list(struct["properties"])
        for key in struct["properties"].values():
            key.pop("default", None)
    return {
        "result.schema.json": result,
        "mirror.schema.json": _schema(MirrorResult),
        "case.schema.json": _schema(Case),
    }


def export(cases: Path, ids: set[str], folder: Path) -> None:
    """Write one file for each case, the schemas and the Node adapter."""
    wanted = [(case, data) for case, data in read_cases(cases) if case.id in ids]
    (folder / "cases").mkdir(parents=True, exist_ok=True)
    for case, data in wanted:
        write_json(folder / "cases" / f"{case.id}.json", data)
    for part in ("schema", "node"):
        shutil.copytree(PACKAGE / part, folder / part, dirs_exist_ok=True)


def write_json(path: Path, data: object) -> None:
    path.write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def _schema(struct: type) -> dict[str, Any]:
    parts = msgspec.json.schema(struct)["$defs"]
    top = parts.pop(struct.__name__)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **top, "$defs": parts}
