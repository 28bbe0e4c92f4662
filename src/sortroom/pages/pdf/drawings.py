"""Where a PDF page may show print that is not text: pictures, letters drawn as outlines, and stamps.

This is asked of every page with a text layer, so it draws nothing, and looks at each object only briefly.
"""

import ctypes
from collections.abc import Iterable
from functools import reduce
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from sortroom.findings import Box
from sortroom.pages.pdf import annotations, objects
from sortroom.pages.reading.merging import grown

PICTURE_SHARE = 0.01  # of the page under pictures, or 6 cm² of A4: less is an icon
HEAD, LOGO_SHARE = 0.2, 0.025  # of the page's height and area: pictures so high and so small are its logo
PLAIN_LETTERS = 0.03  # of the width, beside the outlines: an l or a full stop is a mere rectangle
LETTER_SIDE = 0.15  # of the page: more than a 72-point letter or a short word
LETTER_SEGMENTS = 7  # in a path that may be a letter: rules and rectangles have up to five
WORD_SEGMENTS = 150  # in such paths together: those of a word or two


def find(page: pdfium.PdfPage) -> list[Box]:
    """Boxes on the page as displayed."""
    place = pdfium.PdfPosConv(page, (0, 0, annotations.GRID, annotations.GRID, 0))
    pictures: list[Box] = []
    outlines: list[tuple[Box, int]] = []
    for kind, each, matrix in objects.walk(page, (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            pictures.append(_box(each, matrix, place))
        elif (segments := raw.FPDFPath_CountSegments(each)) >= LETTER_SEGMENTS:
            box = _box(each, matrix, place)
            if segments >= WORD_SEGMENTS or _may_be_letter(each, box):
                outlines.append((box, segments))
    if _area(box for box in pictures if box.bottom < HEAD) < LOGO_SHARE:
        pictures = [box for box in pictures if box.bottom >= HEAD]
    boxes = list(annotations.stamps(page))
    if _area(pictures) >= PICTURE_SHARE:
        boxes += pictures
    if sum(segments for _, segments in outlines) >= WORD_SEGMENTS:
        boxes.append(grown(reduce(Box.union, (box for box, _ in outlines)), PLAIN_LETTERS, 0))
    return boxes


def _area(boxes: Iterable[Box]) -> float:
    return sum(box.width * box.height for box in boxes)


def _may_be_letter(path: Any, box: Box) -> bool:
    """Rounded frames have as many segments, but are stroked or large."""
    raw.FPDFPath_GetDrawMode(path, fill := ctypes.c_int(), ctypes.c_int())
    return bool(fill.value != raw.FPDF_FILLMODE_NONE and max(box.width, box.height) <= LETTER_SIDE)


def _box(each: Any, matrix: pdfium.PdfMatrix, place: pdfium.PdfPosConv) -> Box:
    edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(each, *edges)
    return annotations.displayed(place, *matrix.on_rect(*(edge.value for edge in edges)))
