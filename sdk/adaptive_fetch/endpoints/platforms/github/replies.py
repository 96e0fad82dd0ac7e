"""GitHub's answers, as far as they are used."""

from msgspec import Struct


class Named(Struct, frozen=True):
    """A user, a label, a licence or a branch."""

    login: str = ""
    name: str = ""
    label: str = ""


class Repository(Struct):
    full_name: str
    owner: Named = Named()
    description: str = ""
    homepage: str = ""
    language: str = ""
    license: Named = Named()
    topics: list[str] = []
    stargazers_count: int | None = None
    archived: bool = False
    created_at: str = ""
    default_branch: str = "HEAD"


class File(Struct):
    content: str
    encoding: str = ""
    name: str = "README.md"
    path: str = ""


class Issue(Struct):
    title: str
    body: str = ""
    user: Named = Named()
    created_at: str = ""
    merged_at: str = ""
    state: str = ""
    labels: list[Named] = []
    head: Named = Named()
    base: Named = Named()
    pull_request: Named | None = None
    comments: int | None = None
    review_comments: int | None = None
    changed_files: int | None = None


class Comment(Struct):
    """In the conversation, on a line, or as a review."""

    body: str = ""
    id: int | None = None
    user: Named = Named()
    created_at: str = ""
    submitted_at: str = ""
    state: str = ""
    path: str = ""
    diff_hunk: str = ""
    in_reply_to_id: int | None = None

    def __post_init__(self) -> None:
        if not (self.body or self.state or self.id):
            raise ValueError("not a comment")


class ChangedFile(Struct):
    filename: str
    additions: int = 0
    deletions: int = 0


class Asset(Struct):
    name: str
    browser_download_url: str = ""


class Release(Struct):
    tag_name: str
    name: str = ""
    body: str = ""
    author: Named = Named()
    published_at: str = ""
    prerelease: bool = False
    assets: list[Asset] = []


class GistFile(Struct):
    content: str = ""
    truncated: bool = False
    raw_url: str = ""


class Gist(Struct):
    files: dict[str, GistFile]
    description: str = ""
    owner: Named = Named()
    created_at: str = ""
    truncated: bool = False
    comments: int | None = None
