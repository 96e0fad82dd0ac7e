"""A text file, such as a README, as a part of a document. Its name gives its format."""

from collections.abc import Callable

from adaptive_fetch.endpoints.document import Code, Markdown, Part, Rst


def file_part(
    name: str, text: str, base: str = "", relink: Callable[[str], str] | None = None
) -> Part:
    name = name.rpartition("/")[2].lower()
    extension = name.rpartition(".")[2] if "." in name else ""
    if extension in ("md", "markdown", "mdown", "mkd"):
        return Markdown(text, base, relink=relink)
    if extension in ("rst", "rest"):
        return Rst(text, base)
    return Code(text, _LANGUAGES.get(extension, extension))


_LANGUAGES = {
    "h": "c",
    "js": "javascript",
    "kt": "kotlin",
    "py": "python",
    "rb": "ruby",
    "rs": "rust",
    "ts": "typescript",
    "txt": "",
    "yml": "yaml",
}
