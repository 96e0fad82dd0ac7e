"""GitHub: a repository, a file, an issue, a pull request, a release or a gist."""

import base64
import re
from functools import partial
from urllib.parse import unquote

from adaptive_fetch.endpoints.document import (
    Code,
    Document,
    Heading,
    Items,
    Markdown,
    Part,
    Reference,
    counted,
)
from adaptive_fetch.endpoints.endpoint import Link, Reading
from adaptive_fetch.endpoints.exchange import (
    Request,
    Unavailable,
    get_json,
)
from adaptive_fetch.endpoints.files import file_parts
from adaptive_fetch.endpoints.platforms.github.conversation import (
    API,
    ORIGIN,
    conversation,
    listed,
    read_issue,
)
from adaptive_fetch.endpoints.platforms.github.replies import (
    Comment,
    File,
    Gist,
    Release,
    Repository,
)
from adaptive_fetch.extraction.documents.text import decode_text

# First segments that are the site's own pages, not owners.
_RESERVED = (
    "about|account|advisories|apps|codespaces|collections|copilot|customer-stories|enterprise|"
    "enterprises|events|explore|features|issues|login|marketplace|notifications|orgs|pulls|readme|"
    "resources|search|security|sessions|settings|site|solutions|sponsors|stars|topics|trending|"
    "user-attachments|users"
)
_RELATIVE = re.compile(r"""(<(?:a|img)\b[^<>]*?\s(href|src)=["'])(?![\w+.-]+:|//|[#?"'])(/?)""")


def read(link: Link) -> Reading:
    if link.host == "gist.github.com":
        found = link.match(r"(?:/[\w-]+)?/([0-9a-f]{20,40}|\d+)")
        return (yield from _gist(found[1])) if found else None
    found = link.match(rf"/(?!(?:{_RESERVED})/)([\w-]+/[\w.-]+?)(?:\.git)?(/.*?)?")
    if not found:
        return None
    repo, rest = found[1], (found[2] or "").rstrip("/")
    if not rest and link.query.get("tab", "readme-ov-file") == "readme-ov-file":
        return (yield from _repository(repo))
    if found := re.fullmatch(r"/blob/([^/]+)/(.+)", rest):
        return (yield from _file(link, repo, found[1], found[2]))
    if found := re.fullmatch(r"/(issues|pull)/(\d+)", rest):
        return (yield from read_issue(repo, found[2], is_pull=found[1] == "pull"))
    if found := re.fullmatch(r"/releases/(?:latest|tag/(.+))", rest):
        return (yield from _release(repo, f"tags/{found[1]}" if found[1] else "latest"))
    return None


def _repository(repo: str) -> Reading:
    about = yield from get_json(f"{ORIGIN}/repos/{repo}", Repository, API)
    document = Document(
        title=about.full_name,
        author=about.owner.login,
        published=about.created_at,
        notes=[counted(about.stargazers_count, "star"), "archived" if about.archived else ""],
        facts={
            "Description": about.description,
            "Homepage": about.homepage,
            "Language": about.language,
            "License": about.license.name,
            "Topics": ", ".join(about.topics),
        },
        description=about.description,
        site_name="GitHub",
    )
    with document.follow_up("The README"):
        readme = yield from get_json(f"{ORIGIN}/repos/{repo}/readme", File, API)
        path = readme.path or readme.name
        document.body += _shown(repo, about.default_branch, path, _text(_decoded(readme)))
    return document


def _file(link: Link, repo: str, ref: str, path: str) -> Reading:
    name = unquote(path)
    document = Document(title=f"{name} at {unquote(ref)} in {repo}", site_name="GitHub")
    raw = f"https://raw.githubusercontent.com/{repo}/{ref}/{path}"
    if name.lower().endswith(".pdf"):
        page = (yield Request(raw, page_url=link.url)).page
        document.body, document.partial = [page], page.partial
        document.warnings += page.warnings
        return document
    try:
        data = (yield Request(raw)).body
    except Unavailable as error:
        if error.status == 404:
            raise
        contents = f"{ORIGIN}/repos/{repo}/contents/{path}?ref={ref}"
        data = _decoded((yield from get_json(contents, File, API)))
    as_source = link.query.get("plain") == "1"
    document.body = [Code(_text(data))] if as_source else _shown(repo, ref, path, _text(data))
    return document


def _shown(repo: str, ref: str, path: str, text: str) -> list[Part]:
    base = f"https://github.com/{repo}/blob/{ref}/{path}"
    return file_parts(unquote(path), text, base, partial(_relinked, repo, ref, path))


def _relinked(repo: str, ref: str, path: str, html: str) -> str:
    """As on the site: `/` is the repository's root, and an image is the file and not its page."""

    def resolved(found: re.Match[str]) -> str:
        root = f"https://github.com/{repo}/{'raw' if found[2] == 'src' else 'blob'}/{ref}"
        folder = "" if found[3] else path[: path.rfind("/") + 1]
        return f"{found[1]}{root}/{folder}"

    return _RELATIVE.sub(resolved, html)


def _decoded(file: File) -> bytes:
    if file.encoding == "none":
        raise Unavailable("the API gives no file of over 1 MB")
    try:
        return base64.b64decode(file.content)
    except ValueError:
        raise Unavailable("the file is not in base64") from None


def _text(data: bytes) -> str:
    if b"\0" in data[:8000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):  # As git decides.
        raise Unavailable("the file is not text")
    if re.match(rb"version \S+\noid sha256:", data):
        raise Unavailable("this is only a Git LFS pointer to the file")
    return decode_text(data, None)


def _release(repo: str, which: str) -> Reading:
    release = yield from get_json(f"{ORIGIN}/repos/{repo}/releases/{which}", Release, API)
    body: list[Part] = [Markdown(release.body, breaks=True)]
    if release.assets:
        files = [(Reference(each.browser_download_url, each.name), "") for each in release.assets]
        body += [Heading("Assets"), Items(files)]
    return Document(
        title=release.name or f"{repo} {release.tag_name}",
        body=body,
        author=release.author.login,
        published=release.published_at,
        notes=[f"release {release.tag_name} of {repo}", "pre-release" * release.prerelease],
        site_name="GitHub",
    )


def _gist(gist_id: str) -> Reading:
    gist = yield from get_json(f"{ORIGIN}/gists/{gist_id}", Gist, API)
    document = Document(
        title=gist.description or next(iter(gist.files), ""),
        author=gist.owner.login,
        published=gist.created_at,
        replies_heading="Comments",
        site_name="GitHub Gist",
    )
    for name, file in gist.files.items():
        text = file.content
        if file.truncated:
            with document.follow_up(f"The file {name}"):
                if not file.raw_url.startswith("https://gist.githubusercontent.com/"):
                    raise Unavailable("its address is missing")
                text = _text((yield Request(file.raw_url)).body)
        document.body += [Heading(name), *file_parts(name, text)] if text else []
    if gist.truncated:
        document.missing.append(f"Files after the first {len(gist.files)} were left out.")
    if gist.comments != 0:
        url = f"{ORIGIN}/gists/{gist_id}/comments"
        document.replies = conversation((yield from listed(document, "The comments", url, Comment)))
    return document
