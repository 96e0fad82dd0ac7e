"""The reStructuredText that READMEs use, as Markdown. What is not understood stays as text."""

import re
import textwrap

from adaptive_fetch.contract.text import MOST_EXPANSION
from adaptive_fetch.extraction.documents.text import fenced

_RULE = re.compile(r"([=\-~^\"'`#*+_:.])\1{2,}")
_TABLE = re.compile(r"\+[-=]+\+|=+ +=+")
_DIRECTIVE = re.compile(r"\.\. (?:\|([^|]+)\| +)?([\w:-]+?)::(?: +(.*))?$")
_TARGET = re.compile(r"^ *\.\. _`?([^:`\n]+)`?:\s+(\S+)$", re.M)
_SUBSTITUTION = re.compile(r"^\.\. \|([^|\n]+)\| +([\w-]+):: *(.*)", re.M)
_INLINE = re.compile(
    r"``(?P<code>[^`]+(?:`[^`]+)*)``|:[\w:]{1,30}:`(?P<role>[^`]+)`"
    r"|`(?P<text>[^`<]*)(?:<(?P<url>[^`>]+)>)?`__?"
    r"|\|(?P<name>[^|\n]+)\|_{0,2}|(?<![\w.-])(?P<word>[^\W_][\w.-]*)_\b"
)
_CODE = {"code", "code-block", "sourcecode", "parsed-literal", "math"}
_NO_TEXT = {"contents", "raw", "include", "highlight", "sectnum", "meta", "role"}
_DEEPEST = 10


def to_markdown(text: str) -> str:
    text = "\n".join(line.rstrip() for line in text.expandtabs().splitlines())
    return _Converter(text).blocks(text)


class _Converter:
    def __init__(self, text: str) -> None:
        self._targets = {name.lower(): url for name, url in _TARGET.findall(text)}
        self._substitutions = {  # All but `replace` are badges.
            name: value if kind == "replace" else ""
            for name, kind, value in _SUBSTITUTION.findall(text)
        }
        self._expanded = 0
        self._levels: dict[tuple[str, bool], int] = {}

    def blocks(self, text: str, depth: int = 0) -> str:
        if depth > _DEEPEST:
            return fenced(text)
        lines, at = [*text.split("\n"), "", ""], 0
        done: list[str] = []
        while at < len(lines) - 2:
            block, at = self._block(lines, at, depth) if lines[at] else ("", at + 1)
            done += [block] if block else []
        return "\n\n".join(done)

    def _block(self, lines: list[str], at: int, depth: int) -> tuple[str, int]:
        """The block that starts at a line, and where the next one starts."""
        line = lines[at]
        if line.startswith(" "):
            inner, end = _indented(lines, at)
            return self.blocks(inner, depth + 1), end
        if line == ".." or line.startswith((".. ", "__ ")):
            inner, end = _indented(lines, at + 1)
            return self._directive(line, inner, depth), end
        overlined = bool(_RULE.fullmatch(line) and lines[at + 1] and lines[at + 2] == line)
        if overlined or _RULE.fullmatch(lines[at + 1]):
            style = (lines[at + 1 + overlined][0], overlined)
            level = min(6, self._levels.setdefault(style, len(self._levels) + 1))
            title = self._inline(lines[at + overlined].strip())
            return f"{'#' * level} {title}", at + 2 + overlined
        if bullet := re.match(r"([-*+]|\d+[.)]|#\.) +", line):
            end = _indented(lines, at + 1)[1]
            first = " " * bullet.end() + line[bullet.end() :]
            rest = textwrap.dedent("\n".join([first, *lines[at + 1 : end]]))
            marker = bullet[1].replace("#", "1") + " "
            item = textwrap.indent(self.blocks(rest, depth + 1), " " * len(marker))
            return marker + item.lstrip(), end
        end = at + 1
        while lines[end] and not lines[end].startswith(".. "):
            end += 1
        paragraph = "\n".join(lines[at:end])
        if _TABLE.match(line) or line.startswith(">>> "):
            return fenced(paragraph), end
        if _RULE.fullmatch(paragraph):
            return "---", end
        if line.startswith(":"):
            paragraph = re.sub(r"^:([^:`\n]+):(?=\s)", r"- \1:", paragraph, flags=re.M)
        if not paragraph.endswith("::"):
            return self._inline(paragraph), end
        code, end = _indented(lines, end)
        lead = "" if paragraph == "::" else self._inline(paragraph[:-1])
        return f"{lead}\n\n{code and fenced(code)}", end

    def _directive(self, line: str, inner: str, depth: int) -> str:
        if footnote := re.match(r"\.\. (\[[^\]]+\].*)", line):
            return self._inline(f"{footnote[1]} {inner}")
        found = _DIRECTIVE.match(line)
        if not found or found[1] or found[2] in _NO_TEXT:  # A comment or a definition.
            return ""
        kind, argument = found[2], found[3] or ""
        content = re.sub(r"\A(:[\w-]+:(?: .*)?(?:\n|\Z))+", "", inner)
        if kind in _CODE:
            return fenced(content, argument) if content else fenced(argument)
        if kind in ("image", "figure"):
            alt = re.search(r"^:alt: *(.*)", inner, re.M)
            return f"![{alt[1] if alt else ''}]({argument})\n\n{self.blocks(content, depth + 1)}"
        lead = f"**{kind.capitalize()}:** {self._inline(argument)}"
        return f"{lead}\n{self.blocks(content, depth + 1)}"

    def _inline(self, text: str) -> str:
        return _INLINE.sub(self._within_bounds, text)

    def _within_bounds(self, found: re.Match[str]) -> str:
        span = self._span(found) if self._expanded <= MOST_EXPANSION else found[0]
        self._expanded += len(span)
        return span

    def _span(self, found: re.Match[str]) -> str:
        if code := found["code"] or found["role"]:
            return f"`` {code} ``"
        if found["name"]:
            return self._substitutions.get(found["name"], found[0])
        text = " ".join((found["text"] or found["word"] or "").split())
        url = "".join((found["url"] or "").split())
        if not url or url.endswith("_"):
            url = self._targets.get((url[:-1] or text).lower(), "")
        if url:
            return f"[{text or url}](<{url}>)"
        return found[0] if found["word"] else text


def _indented(lines: list[str], start: int) -> tuple[str, int]:
    end = start
    while end < len(lines) and lines[end][:1] in ("", " "):
        end += 1
    return textwrap.dedent("\n".join(lines[start:end])).strip("\n"), end
