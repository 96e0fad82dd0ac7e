"""The labelled pages and the walls, read from a folder that is not part of the project."""

import importlib.util
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

SETS = ("wcxb", "news", "multilingual")


class Saved(NamedTuple):
    path: str  # Where `serving` serves it.
    body: bytes
    label: dict
    status: int = 200
    headers: tuple = (("Content-Type", "text/html"),)


@cache
def corpora(data):
    """The corpus folder's own readers and scores: `pages(name)` and `SCORES[name]`."""
    spec = importlib.util.spec_from_file_location("corpora", Path(data, "corpus", "corpora.py"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load(data, names=SETS, every=1):
    return [
        Saved(f"/{name}/{label['id']}", body, label | {"set": name})
        for name in names
        for number, (body, label) in enumerate(corpora(data).pages(name))
        if number % every == 0
    ]


def walls(data):
    folder = Path(data, "walls")
    return [
        Saved(
            f"/walls/{number}",
            (folder / wall["file"]).read_bytes(),
            wall,
            wall["status"],
            _headers(wall),
        )
        for number, wall in enumerate(json.loads((folder / "index.json").read_bytes()))
    ]


def _headers(wall):
    # The files were saved as UTF-8, whatever they were served in.
    headers = (wall.get("headers") or {}) | {"content-type": "text/html; charset=utf-8"}
    return tuple(
        (name, line)
        for name, value in headers.items()
        if name not in ("connection", "transfer-encoding")
        for line in (value if isinstance(value, list) else [value])
    )
