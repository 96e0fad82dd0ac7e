"""npm: a package's page on its website, from jsDelivr, which has each version's own files."""

import re
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from msgspec import Struct

from adaptive_fetch.endpoints.document import Document
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Asking, Request, Unavailable, get_json
from adaptive_fetch.endpoints.files import file_part

DATA = "https://data.jsdelivr.com/v1"
CDN = "https://cdn.jsdelivr.net/npm"
_VERSION = r"\d+\.\d+\.\d+[\w.+-]*"
_T = TypeVar("_T")


class Resolved(Struct):
    version: str


class Manifest(Struct):
    """A package.json, many of whose fields are a string or an object."""

    name: str
    description: str = ""
    homepage: Any = ""
    author: Any = ""
    license: Any = ""
    repository: Any = ""
    keywords: Any = ""
    dependencies: Any = ""


class Entry(Struct):
    name: str
    type: str = "file"


class Files(Struct):
    files: list[Entry]


def read(link: Link) -> Reading:
    found = re.fullmatch(
        r"/package/((?:@[\w.~-]+/)?\w[\w.~-]*)(?:/v/(\w[\w.+-]*))?/?", unquote(link.path), re.ASCII
    )
    if not found or link.query.get("activeTab", "readme") != "readme":
        return None
    name, version = found[1], found[2] or "latest"
    if not re.fullmatch(_VERSION, version):  # The CDN caches a tag for days.
        resolved = yield from _data(
            f"package/resolve/npm/{name}@{version}",
            f"packages/npm/{name}/resolved?specifier={version}",
            Resolved,
        )
        if not re.fullmatch(_VERSION, version := resolved.version):
            raise Unavailable("the answer is not a version")
    package = f"{name}@{version}"
    manifest = yield from get_json(f"{CDN}/{package}/package.json", Manifest)
    document = Document(
        title=f"{manifest.name} {version}",
        author=re.split(r"[<(]", _words(manifest.author, "name"))[0],
        facts={
            "Description": manifest.description,
            "License": _words(manifest.license, "type"),
            "Homepage": _words(manifest.homepage, "url"),
            "Repository": _words(manifest.repository, "url").removeprefix("git+"),
            "Keywords": _words(manifest.keywords),
            "Dependencies": _words(manifest.dependencies),
        },
        description=manifest.description,
        site_name="npm",
    )
    with document.follow_up("The README"):
        readme = yield from _readme_name(package)
        url = f"{CDN}/{package}/{quote(readme)}"
        text = (yield Request(url)).text
        document.body = [file_part(readme if "." in readme else "README.md", text, url)]
    return document


def _data(path: str, newer_path: str, shape: type[_T]) -> Asking[_T]:
    """The data API has each route in two forms, of which the older may be withdrawn."""
    try:
        return (yield from get_json(f"{DATA}/{path}", shape))
    except Unavailable as error:
        if error.status == 200:
            raise
    return (yield from get_json(f"{DATA}/{newer_path}", shape))


def _readme_name(package: str) -> Asking[str]:
    try:
        listing = yield from _data(f"package/npm/{package}", f"packages/npm/{package}", Files)
    except Unavailable:
        return "README.md"
    names = [each.name.lstrip("/") for each in listing.files if each.type == "file"]
    for pattern in (r"readme\.(md|markdown)", r"readme(\.\w+)?", r"readme[^/]*"):
        for name in names:
            if re.fullmatch(pattern, name, re.I):
                return name
    raise Unavailable("the package has none")


def _words(value: Any, key: str = "") -> str:
    if key and isinstance(value, dict):
        value = value.get(key)
    if isinstance(value, list | dict):
        return ", ".join(each for each in value if isinstance(each, str))
    return value if isinstance(value, str) else ""
