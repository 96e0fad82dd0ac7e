"""An oEmbed answer, in JSON or XML, as a few lines about what it embeds."""

from html import escape

from adaptive_fetch.contract.text import one_line
from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.documents.text import decode_text, lines_as_html, load_json
from adaptive_fetch.extraction.documents.xml import parse_xml
from adaptive_fetch.extraction.html import convert
from adaptive_fetch.extraction.page import Page


def read_oembed(body: bytes, *, url: str, charset: str | None, format: Format) -> Page | None:
    """None unless the body is an oEmbed answer with something to read."""
    fields = _fields(decode_text(body, charset))
    if fields.get("type") not in ("photo", "video", "link", "rich"):
        return None
    title, author = (one_line(fields.get(name, "")) for name in ("title", "author_name"))
    parts = [
        f"<h1>{escape(title)}</h1>" * bool(title),
        f"<p>By {escape(author)}</p>" * bool(author),
        lines_as_html(fields.get("description", "")),
    ]
    if fields["type"] == "photo" and fields.get("url", "").startswith(("http://", "https://")):
        parts.append(f'<p><img src="{escape(fields["url"])}" alt="{escape(title)}"></p>')
    elif one_line(convert(fields.get("html", ""), format="text")) != title:
        parts.append(fields.get("html", ""))  # Converted like any page: its scripts are dropped.
    content = convert("".join(parts), url=url, format=format)
    return Page(content=content, title=title or None, kind="api") if content.strip() else None


def _fields(text: str) -> dict[str, str]:
    if isinstance(data := load_json(text), dict):
        strings = {key: value for key, value in data.items() if isinstance(value, str)}
        return {key: value.encode(errors="ignore").decode() for key, value in strings.items()}
    root, _ = parse_xml(text)
    if root is None or root.tag != "oembed":
        return {}
    return {child.tag: (child.text or "").strip() for child in root}
