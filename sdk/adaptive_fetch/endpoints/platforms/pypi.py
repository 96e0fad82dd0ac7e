"""A Python package index, on any host: its JSON is on the page's own origin."""

import re

from msgspec import Struct

from adaptive_fetch.endpoints.document import Code, Document, Markdown, Part, Rst
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import Unavailable, get_json


class Info(Struct):
    name: str
    version: str
    summary: str = ""
    description: str = ""
    description_content_type: str = ""
    author: str = ""
    author_email: str = ""
    license: str = ""
    license_expression: str = ""
    home_page: str = ""
    project_urls: dict[str, str] = {}
    requires_python: str = ""
    requires_dist: list[str] = []
    yanked: bool = False


class Upload(Struct):
    upload_time_iso_8601: str = ""


class Project(Struct):
    info: Info
    urls: list[Upload] = []


def read(link: Link) -> Reading:
    if not (found := link.match(r"/project/([A-Za-z0-9][\w.-]*)(/v?\d[\w.!+%-]*)?")):
        return None
    project = yield from get_json(f"{link.origin}/pypi/{found[1]}{found[2] or ''}/json", Project)
    info = project.info
    if _normalised(info.name) != _normalised(found[1]):
        raise Unavailable("the answer is about another project")
    licence = info.license_expression or info.license
    needs = [each for each in info.requires_dist if not re.search(r"extra\s*==", each)]
    return Document(
        title=f"{info.name} {info.version}",
        body=[] if info.description.strip() == "UNKNOWN" else [_readme(info)],
        author=info.author
        or re.sub(r'\s*<[^<>]*>|"|(?<!\S)[^\s@]+@\S+', "", info.author_email[:1000]),
        published=project.urls[0].upload_time_iso_8601 if project.urls else "",
        notes=["yanked" * info.yanked],
        facts={
            "Summary": info.summary,
            "License": licence if len(licence) < 100 else "",  # Some hold its whole text.
            "Requires Python": info.requires_python,
            "Requires": "; ".join(needs),
            "Homepage": info.home_page,
            **info.project_urls,
        },
        description=info.summary,
    )


def _readme(info: Info) -> Part:
    if "markdown" in info.description_content_type:
        return Markdown(info.description)
    if "plain" in info.description_content_type:
        return Code(info.description)
    # Without a type it should be reStructuredText, but Markdown that was never declared is common.
    undeclared = not info.description_content_type
    if (
        undeclared
        and re.search(r"^(#{1,6} \S|```)|\]\(http", info.description, re.M)
        and "::\n" not in info.description
    ):
        return Markdown(info.description)
    return Rst(info.description)


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
