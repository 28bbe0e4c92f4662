"""What people have typed on a PDF page: the values of form fields, and notes. No text layer holds these."""

import ctypes
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from sortroom.findings import Box, Line, Word

GRID = 100_000  # PDFium maps page points to whole device pixels
UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
WORDLESS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)  # a pop-up repeats the note that it belongs to
CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def read(page: pdfium.PdfPage) -> Iterator[Line]:
    """Needs the document's forms to have been initialised."""
    place = pdfium.PdfPosConv(page, (0, 0, GRID, GRID, 0))
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, edges = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        try:
            text = _typed(annotation, page.formenv)
            raw.FPDFAnnot_GetRect(annotation, edges)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
        if rows := [" ".join(row.split()) for row in text.splitlines() if row.strip()]:
            corners = (place.to_bitmap(edges.left, edges.top), place.to_bitmap(edges.right, edges.bottom))
            x, y, width, height = Box.around((x / GRID, y / GRID) for x, y in corners)
            for number, row in enumerate(rows):
                yield _line(row, Box(x, y + number * height / len(rows), width, height / len(rows)))


def among(layer: tuple[Line, ...], typed: list[Line]) -> tuple[Line, ...]:
    """Each typed line after the label to its left, so that a pattern finds both; else at the end."""
    lines = list(layer)
    for line in typed:
        x, y, _, height = line.box
        labels = [
            (other.box.x, index + 1)
            for index, other in enumerate(lines)
            if other.box.x <= x and y <= other.box.y + other.box.height / 2 <= y + height
        ]
        lines.insert(max(labels, default=(0, len(lines)))[1], line)
    return tuple(lines)


def _line(row: str, box: Box) -> Line:
    """A field says only where it lies, so its words are spread evenly over it."""
    places = ((m[0], Box(m.start() / len(row), 0, len(m[0]) / len(row), 1)) for m in re.finditer(r"\S+", row))
    return Line(row, box, words=tuple(Word(text, box.place(share)) for text, share in places))


def _typed(annotation: Any, form: Any) -> str:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype in WORDLESS or raw.FPDFAnnot_GetFlags(annotation) & UNSEEN:
        return ""
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if kind < 0:  # merging PDFs often keeps a field and drops the form that lists it
        is_text = _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"FT")) in ("Tx", "Ch")
        return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"V")) if is_text else ""
    if kind in CHOICES:
        options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        if chosen := [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, n)]:
            return "\n".join(
                _string(partial(raw.FPDFAnnot_GetOptionLabel, form, annotation, n)) for n in chosen
            )
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or (
        raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    return _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))


def _string(fill: Callable[[Any, int], int]) -> str:
    size = fill(None, 0)
    buffer = ctypes.create_string_buffer(size)
    fill(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return unicodedata.normalize("NFKC", buffer.raw.decode("utf-16-le", "replace").replace("\0", ""))
