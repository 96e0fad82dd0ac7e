"""A text file, such as a README, as a part of a document. Its name gives its format."""

import re
from collections.abc import Callable

from adaptive_fetch.endpoints.document import Code, Markdown, Part, Rst
from adaptive_fetch.endpoints.notebooks import notebook_parts

# As Markdown, front matter would be a rule and one long heading.
_FRONT_MATTER = re.compile(r"\A---\r?\n([\w-]+:.*?\n)---\r?$", re.S | re.M)


def file_parts(
    name: str, text: str, base: str = "", relink: Callable[[str], str] | None = None
) -> list[Part]:
    cells = notebook_parts(text, base, relink) if name.lower().endswith(".ipynb") else []
    return cells or [file_part(name, text, base, relink)]


def file_part(
    name: str, text: str, base: str = "", relink: Callable[[str], str] | None = None
) -> Part:
    name = name.rpartition("/")[2].lower()
    extension = name.rpartition(".")[2] if "." in name else ""
    if extension in ("md", "markdown", "mdown", "mkd"):
        return Markdown(_FRONT_MATTER.sub(r"````yaml\n\1````", text), base, relink=relink)
    if extension in ("rst", "rest"):
        return Rst(text, base)
    return Code(text, _LANGUAGES.get(extension, extension))


_LANGUAGES = {
    "h": "c",
    "ipynb": "json",
    "js": "javascript",
    "kt": "kotlin",
    "py": "python",
    "rb": "ruby",
    "rs": "rust",
    "ts": "typescript",
    "txt": "",
    "yml": "yaml",
}
