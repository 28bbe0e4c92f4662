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
WRITTEN_OUT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
STAMPS = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK)
CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def read(page: pdfium.PdfPage, *, comments_only: bool = False) -> Iterator[Line]:
    """Needs the document's forms to have been initialised. A comment's words are not drawn in its place."""
    for annotation, subtype, box in _shown(page):
        if comments_only and subtype in WRITTEN_OUT:
            continue
        text = _typed(annotation, subtype, page.formenv)
        rows = [" ".join(row.split()) for row in text.splitlines() if row.strip()]
        for number, row in enumerate(rows):
            yield _line(row, box.place(Box(0, number / len(rows), 1, 1 / len(rows))))


def stamps(page: pdfium.PdfPage) -> Iterator[Box]:
    """Where annotations draw what may be words, other than the words that they state."""
    for annotation, subtype, box in _shown(page):
        is_mute = subtype == raw.FPDF_ANNOT_FREETEXT and not _typed(annotation, subtype, None)
        is_signature = subtype == raw.FPDF_ANNOT_WIDGET and _is_signature(annotation, page.formenv)
        if (subtype in STAMPS or is_mute or is_signature) and box.width and box.height:
            yield box


def displayed(place: pdfium.PdfPosConv, left: float, bottom: float, right: float, top: float) -> Box:
    """`place` maps the page's points to GRID."""
    corners = (place.to_bitmap(left, top), place.to_bitmap(right, bottom))
    return Box.around((x / GRID, y / GRID) for x, y in corners)


def _shown(page: pdfium.PdfPage) -> Iterator[tuple[Any, int, Box]]:
    place = pdfium.PdfPosConv(page, (0, 0, GRID, GRID, 0))
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, edges = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        try:
            subtype = raw.FPDFAnnot_GetSubtype(annotation)
            if subtype not in WORDLESS and not raw.FPDFAnnot_GetFlags(annotation) & UNSEEN:
                raw.FPDFAnnot_GetRect(annotation, edges)
                yield annotation, subtype, displayed(place, edges.left, edges.bottom, edges.right, edges.top)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _is_signature(annotation: Any, form: Any) -> bool:
    return bool(form and raw.FPDFAnnot_GetFormFieldType(form, annotation) == raw.FPDF_FORMFIELD_SIGNATURE)


def _line(row: str, box: Box) -> Line:
    """A field says only where it lies, so its words are spread evenly over it."""
    places = ((m[0], Box(m.start() / len(row), 0, len(m[0]) / len(row), 1)) for m in re.finditer(r"\S+", row))
    return Line(row, box, words=tuple(Word(text, box.place(share)) for text, share in places))


def _typed(annotation: Any, subtype: int, form: Any) -> str:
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
