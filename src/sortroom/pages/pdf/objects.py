"""The objects on a PDF page, as raw handles: wrapping thousands takes longer than drawing them."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

DEEPEST_FORM = 64  # forms within forms: as far as PDFium draws


def walk(page: pdfium.PdfPage, kinds: Collection[int]) -> Iterator[tuple[int, Any, pdfium.PdfMatrix]]:
    """Those of some kinds, each with its kind and the matrix from its form to the page."""

    def among(objects: Iterable[Any], matrix: pdfium.PdfMatrix, depth: int) -> Iterator[Any]:
        for each in objects:
            if (kind := raw.FPDFPageObj_GetType(each)) in kinds:
                yield kind, each, matrix
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth:
                raw.FPDFPageObj_GetMatrix(each, own := raw.FS_MATRIX())
                inner = [
                    raw.FPDFFormObj_GetObject(each, n) for n in range(raw.FPDFFormObj_CountObjects(each))
                ]
                yield from among(inner, pdfium.PdfMatrix.from_raw(own).multiply(matrix), depth - 1)

    outer = [raw.FPDFPage_GetObject(page.raw, n) for n in range(raw.FPDFPage_CountObjects(page))]
    return among(outer, pdfium.PdfMatrix(), DEEPEST_FORM)
