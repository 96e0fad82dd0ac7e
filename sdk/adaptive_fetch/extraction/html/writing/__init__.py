"""Blocks to Markdown or plain text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from turbohtml import Element

from adaptive_fetch.contract.vocabulary import Format
from adaptive_fetch.extraction.html import code, tables
from adaptive_fetch.extraction.html.blocks import Block, Frame
from adaptive_fetch.extraction.html.elements import HEADINGS, LISTS
from adaptive_fetch.extraction.html.writing.escaping import (
    code_span,
    escape_line_start,
    fence,
    visible,
)
from adaptive_fetch.extraction.html.writing.inline import (
    markdown_lines,
    text_lines,
    without_permalink,
)
from adaptive_fetch.extraction.html.writing.joining import with_whole_headings, with_whole_items
from adaptive_fetch.extraction.html.writing.layout_items import as_a_column, only_indents
from adaptive_fetch.extraction.html.writing.link_lists import as_lines_with_links
from adaptive_fetch.extraction.html.writing.links import Links
from adaptive_fetch.extraction.html.writing.numbering import marker_for

# Deeper lists and quotes are written at this depth: Markdown parsers drop what is nested more.
MAX_NESTING = 9
_MAX_PADDED_COLUMNS = 40
# What editors put in an empty paragraph to hold it open, and an icon that only its font knows.
_FILLERS = frozenset({"\u200d", *map(chr, range(0xF000, 0xF300))})
# Python takes these for white space, so a block's collapsed text can look clean while they remain.
_SPACING_CONTROLS = "\v\f\r\x1c\x1d\x1e\x1f\x85"


class Place(Struct, frozen=True, gc=False):
    """Where a block stands in the output."""

    nest: tuple[Frame, ...] = ()  # The list items and quotes around it, outer ones first.
    level: int = 0  # Of the heading that it is in.
    table: Frame | None = None  # The table of data that it is in.


def write(
    blocks: Sequence[Block], chosen: Iterable[Block], format: Format, base: str | None
) -> str:
    """Write the chosen ones of a page's blocks."""
    written = _Writer(blocks, format == "markdown", Links(base)).write(chosen)
    for control in _SPACING_CONTROLS:
        written = written.replace(control, " ")
    return written


class _Writer:
    def __init__(self, blocks: Sequence[Block], markdown: bool, links: Links) -> None:
        self._blocks, self._markdown, self._links = blocks, markdown, links
        self._places: dict[Frame | None, Place] = {None: Place()}
        self._indents: dict[Frame, str] = {}
        self._numbers: dict[Frame, int] = {}
        self._last_items: dict[Frame | None, Frame] = {}

    def write(self, chosen: Iterable[Block]) -> str:
        output: list[str] = []
        previous: tuple[Frame, ...] = ()
        blocks = with_whole_items(with_whole_headings(chosen))
        if column := as_a_column(blocks):
            self._places[column] = Place()
        for nest, lines in self._paragraphs(blocks):
            if nest:
                output += self._nested(lines, nest, previous)
            else:
                output += ("\n\n", "\n".join(lines))
            previous = nest
        return "".join(output[1:])

    def _paragraphs(self, chosen: Iterable[Block]) -> Iterator[tuple[tuple[Frame, ...], list[str]]]:
        places = self._places
        cells: list[Block] = []
        current = Place()
        last: list[str] | None = None
        for block in chosen:
            place = places.get(block.frame) or self._place(block.frame)
            if cells and place.table is not current.table:
                yield from self._table(current, cells)
                cells = []
            current = place
            if place.table is not None:
                cells.append(block)
                last = None
            elif block.text not in _FILLERS and (lines := self._lines(block, place.level)):
                # A picture or heading may come once for each size of screen, and a rule twice.
                if (block.text and not place.level) or lines != last or place.nest:
                    yield place.nest, lines
                last = lines
        if cells:
            yield from self._table(current, cells)

    def _place(self, innermost: Frame | None) -> Place:
        unplaced = []
        frame = innermost
        while frame is not None and frame not in self._places:
            unplaced.append(frame)
            frame = frame.parent
        place = self._places[frame]
        for frame in reversed(unplaced):
            tag, before = frame.tag, self._last_items.get(frame.parent)
            if place.table is not None:
                pass
            elif tag == "li" and only_indents(frame, before, self._blocks):
                place = self._places[before] if before else place
            elif tag == "li" or (tag == "blockquote" and self._markdown):
                place = Place((*place.nest[: MAX_NESTING - 1], frame), place.level)
                self._last_items[frame.parent] = frame
            elif tag in HEADINGS:
                place = Place(place.nest, int(tag[1]))
            elif tag in LISTS and frame.parent and frame.parent.tag in LISTS:
                # A list put right in a list is shown under the item before it.
                place = self._places[before or frame.parent]
            elif tag == "table" and tables.holds_data(frame, self._blocks):
                place = Place(place.nest, 0, frame)
            self._places[frame] = place
        return place

    def _lines(self, block: Block, level: int = 0) -> list[str]:
        if block.tag == "pre" and block.frame is not None:
            source = visible(block.text)
            if not self._markdown:
                return source.split("\n")
            if listed := as_lines_with_links(block, block.frame.element):
                return self._lines(listed)
            ticks = fence(source, 3)
            return [ticks + code.language(block.frame.element), *source.split("\n"), ticks]
        if level and block.styles:
            block = without_permalink(block)
        if not self._markdown:
            return text_lines(block)
        if block.tag == "hr":
            return ["***"]
        lines = markdown_lines(block, self._links)
        if level and block.text and lines:
            line = " ".join(lines)
            # Hashes at the end of a heading would be taken for its closing mark.
            if line[-1] == "#" and (bare := line.rstrip("#"))[-1:] in ("", " "):
                line = f"{bare}\\{line[len(bare) :]}"
            return [f"{'#' * level} {line}"]
        if len(lines) == 1:
            return [escape_line_start(lines[0])]
        lines = [escape_line_start(line) for line in lines]
        return [f"{line}  " for line in lines[:-1]] + lines[-1:]

    def _nested(
        self, lines: list[str], nest: tuple[Frame, ...], previous: tuple[Frame, ...]
    ) -> tuple[str, str]:
        """The gap before these lines, and the lines inside their items and quotes."""
        shared = ""
        depth = 0
        while depth < len(nest) and nest[depth] in self._indents:
            shared += self._indents[nest[depth]]
            depth += 1
        first = rest = shared
        tight = False
        for frame in nest[depth:]:
            marker = self._marker(frame)
            if frame is nest[depth] and frame.tag == "li" and previous:
                sibling = depth < len(previous) and previous[depth].parent is frame.parent
                # Only a list that starts at 1 may follow a paragraph without a blank line.
                tight = sibling or (len(previous) == depth and marker.startswith(("- ", "1. ")))
            # The letter after a bullet is part of the item's text.
            indent = marker if marker == "> " else " " * (marker.index(" ") + 1)
            self._indents[frame] = indent
            first, rest = first + marker, rest + indent
        text = first + lines[0]
        if len(lines) > 1:
            text += "".join(
                f"\n{rest}{line}" if line else f"\n{rest.rstrip()}" for line in lines[1:]
            )
        return "\n" if tight else f"\n{shared.rstrip()}\n", text

    def _marker(self, frame: Frame) -> str:
        if frame.tag != "li":
            return "> "
        owner = frame.parent
        # The Quill editor puts every list in an <ol>.
        if owner is None or owner.tag != "ol" or frame.element.attr("data-list") == "bullet":
            return "- "
        stated = frame.element.attr("value") or ""
        step = 1 if owner.element.attr("reversed") is None else -1
        if not stated and owner not in self._numbers:
            first = 1 if step > 0 else len(owner.element.select(":scope > li"))
            stated = owner.element.attr("start") or str(first)
        valid = stated.isdecimal() and len(stated) < 9
        following = max(self._numbers.get(owner, 0) + step, 0)
        number = self._numbers[owner] = int(stated) if valid else following
        return marker_for(number, owner.element.attr("type"))

    def _table(
        self, place: Place, blocks: list[Block]
    ) -> Iterator[tuple[tuple[Frame, ...], list[str]]]:
        values: dict[Element, str] = {}
        table = place.table
        assert table is not None
        for cells, parts in groupby(blocks, lambda block: tables.cells_of(block, table)[:1]):
            if cells:
                values[cells[0].element] = self._value(parts, table)
            else:
                yield from ((place.nest, lines) for part in parts if (lines := self._lines(part)))
        rows = tables.grid(table.element, values, repeat=self._markdown)
        if rows and not self._markdown:
            yield place.nest, ["\t".join(row) for row in rows]
        elif rows:
            width = max(map(len, rows))
            rows.insert(1, ["---"] * width)
            # Rows may be short, so only the head of a very wide table is filled up.
            for row in rows if width <= _MAX_PADDED_COLUMNS else rows[:1]:
                row += [""] * (width - len(row))
            yield place.nest, [f"| {' | '.join(row)} |" for row in rows]

    def _value(self, parts: Iterable[Block], table: Frame) -> str:
        """Markdown has no table in a table, so each row of an inner one is a line."""
        lines: list[str] = []
        for row, run in groupby(parts, lambda part: tables.inner_row(part, table)):
            found = [line for part in run for line in self._lines_in_a_cell(part)]
            lines += ["; ".join(found)] if row and found else found
        return "<br>".join(lines).replace("|", "\\|") if self._markdown else " ".join(lines)

    def _lines_in_a_cell(self, block: Block) -> Iterable[str]:
        if block.tag == "pre":
            source = filter(None, map(str.strip, visible(block.text).split("\n")))
            return map(code_span, source) if self._markdown else source
        return markdown_lines(block, self._links) if self._markdown else text_lines(block)
