"""What was entered in a form. It is kept in the fields, and is no part of a page's text."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as raw

from adaptive_fetch.extraction.documents.pdf.lines import Line

_MOST_ITEMS = 1000
_MOST_BYTES = 2**17
_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON
_CHOSEN = raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX


def add_fields(lines: list[Line], form: Any, page: Any) -> None:
    """Put each value beside the nearest text in its row, or else after the text above it."""
    room = _MOST_BYTES  # Many fields can share one long value.
    for value, box in _filled(form, page):
        if (room := room - len(value)) < 0:
            return
        field = Line(value, box.left, box.right, -box.top, 10.0, "plain")
        row = [at for at, line in enumerate(lines) if 0 < line.y - field.y < _reach(box, line)]
        above = [at for at, line in enumerate(lines) if line.y <= field.y]
        if any(lines[at].text == value for at in row) and len(value) > 1:
            continue  # The page draws it too.
        if row:
            at = min(row, key=lambda at: _apart(lines[at], field))
            field.y, field.size = lines[at].y, lines[at].size
            lines.insert(at + (lines[at].left < field.left), field)
        elif above:
            at = min(above, key=lambda at: field.y - lines[at].y + _apart(lines[at], field))
            field.y, field.size = field.y + lines[at].size, lines[at].size
            while at + 1 < len(lines) and lines[at + 1].y == lines[at].y:
                at += 1
            lines.insert(at + 1, field)
        else:
            lines.insert(0, field)


def _reach(box: Any, line: Line) -> float:
    """How far below a field's top the baseline of its label can be."""
    return float(min(box.top - box.bottom + 0.3 * line.size, 2.5 * line.size))


def _apart(one: Line, other: Line) -> float:
    return max(0.0, one.left - other.right, other.left - one.right)


def _filled(form: Any, page: Any) -> Iterator[tuple[str, Any]]:
    for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST_ITEMS)):
        widget, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(widget, box)
        value = "" if raw.FPDFAnnot_GetFlags(widget) & _HIDDEN else _value(form, widget)
        raw.FPDFPage_CloseAnnot(widget)
        box.left, box.right = sorted((box.left, box.right))  # Any two corners may be given.
        box.bottom, box.top = sorted((box.bottom, box.top))
        sized = box.left < box.right and box.bottom < box.top
        if value and sized and math.isfinite(box.left + box.top + box.right + box.bottom):
            yield value, box


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKED:
        state = _string(raw.FPDFAnnot_GetStringValue, widget, b"AS")
        return "☐" if state in ("", "Off") else "☒"
    if kind in _CHOSEN:
        options = range(min(raw.FPDFAnnot_GetOptionCount(form, widget), _MOST_ITEMS))
        if chosen := [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at)]:
            label = raw.FPDFAnnot_GetOptionLabel
            return ", ".join(_string(label, form, widget, at) for at in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD:
        return ""
    if raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _string(get: Any, *arguments: Any) -> str:
    buffer = (ctypes.c_ushort * (min(get(*arguments, None, 0), _MOST_BYTES) // 2))()
    get(*arguments, buffer, ctypes.sizeof(buffer))
    return " ".join(bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0").split())
