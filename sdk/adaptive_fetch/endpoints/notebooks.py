"""A Jupyter notebook (format 4) as its cells, with the text that they printed."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from adaptive_fetch.endpoints.decoding import decode_json
from adaptive_fetch.endpoints.document import Code, Html, Markdown, Part
from adaptive_fetch.endpoints.exchange import Unavailable, typed
from adaptive_fetch.extraction.documents.text import decode_text

_LONGEST_LANGUAGE = 32  # It is repeated in every cell.


class Output(Struct):
    text: str | list[str] = ""
    data: dict[str, Any] = {}  # By media type.
    ename: str = ""
    evalue: str = ""


class Cell(Struct):
    cell_type: str
    source: str | list[str]
    outputs: list[Output] = []


class Language(Struct):
    name: str = ""


class About(Struct, frozen=True):
    language_info: Language | None = None


class Notebook(Struct):
    cells: list[Cell]
    metadata: About = About()


def notebook_parts(text: str, base: str, relink: Callable[[str], str] | None) -> list[Part]:
    """Empty if the text is no notebook."""
    try:
        notebook = typed(decode_json(text), Notebook)
    except (ValueError, Unavailable):
        return []
    language = notebook.metadata.language_info or Language()
    name = language.name[:_LONGEST_LANGUAGE]
    parts: list[Part] = []
    for cell in notebook.cells:
        source = "".join(cell.source)
        if cell.cell_type == "markdown":
            parts.append(Markdown(source, base, relink=relink))
        else:
            parts.append(Code(source, name if cell.cell_type == "code" else ""))
        if printed := "\n".join(filter(None, map(_printed, cell.outputs))):
            parts.append(Code(decode_text(printed.encode(errors="replace"), "utf-8"), "output"))
        parts += [Html(shown, base) for each in cell.outputs if (shown := _only_as_html(each))]
    return parts


def _printed(output: Output) -> str:
    if output.ename:
        return f"{output.ename}: {output.evalue}"
    if _only_as_html(output):
        return ""
    plain = _text(output, "text/plain")
    formula = _text(output, "text/latex") if plain.startswith("<") else ""
    return (_text(output, "text/markdown") or formula or plain or "".join(output.text)).rstrip()


def _only_as_html(output: Output) -> str:
    """An object that draws itself has only its type's name for a text."""
    return _text(output, "text/html") if _text(output, "text/plain").startswith("<") else ""


def _text(output: Output, media_type: str) -> str:
    value = output.data.get(media_type)
    return "".join(map(str, value)) if isinstance(value, str | list) else ""
