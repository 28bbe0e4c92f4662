"""The pictures on a PDF page. PDFium draws what it can of a damaged one, and reports nothing."""

import io
import math
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from sortroom.imaging import Pixels
from sortroom.pages.pdf import objects

SCAN_COVER = 0.25  # of the page under pictures, from which it counts as a scan
LARGE_SHARE = 0.02  # of the page: a smaller picture says nothing of the scan's resolution
EMPTY_SHARE = 0.995  # of a picture's place left white: no more than a label was drawn there
BLACK_SHARE = 0.1  # of its place, more than print covers: PDFium fills missing rows with zeros
SAMPLES = 200  # along each side of a picture's place, for these two shares
WHOLE_CODECS = {"JPXDecode", "JBIG2Decode"}  # a failure leaves no picture at all
LESSER_DEPTHS = {8: (2, 3, 4, 6), 24: (12, 16)}  # bits a pixel, by what PDFium widens them to


@dataclass(frozen=True)
class Picture:
    image: pdfium.PdfImage
    pixels: int
    bounds: tuple[float, float, float, float]
    """Left, bottom, right and top on the page, in points."""

    @property
    def area(self) -> float:
        left, bottom, right, top = self.bounds
        return (right - left) * (top - bottom)


def find(page: pdfium.PdfPage) -> list[Picture]:
    pictures = []
    for _, each, matrix in objects.walk(page, [raw.FPDF_PAGEOBJ_IMAGE]):
        image = pdfium.PdfObject(each, page=page, pdf=page.pdf)
        pictures.append(Picture(image, math.prod(image.get_px_size()), matrix.on_rect(*image.get_bounds())))
    return pictures


def scan_scale(pictures: list[Picture], page_area: float) -> float | None:
    """Pixels per point of the finest large picture, or None if the page is not a scan."""
    scales = [math.sqrt(p.pixels / p.area) for p in pictures if p.area > LARGE_SHARE * page_area]
    return max(scales) if scales and sum(p.area for p in pictures) > SCAN_COVER * page_area else None


def is_damaged(picture: Picture, page: pdfium.PdfPage, drawn: Pixels) -> bool:
    """Headers are always checked. Data is decoded again only where `drawn`, the page, looks wrong."""
    image = picture.image
    codec = (image.get_filters() or [""])[-1]
    if codec != "JPXDecode" and not _bits_per_pixel(image):  # for JPEG 2000, asking means decoding
        return True
    if codec == "DCTDecode":
        return _is_cut_jpeg(bytes(image.get_data(decode_simple=True)))
    if codec == "CCITTFaxDecode" or not _looks_undrawn(picture, page, drawn):  # any bits decode as a fax
        return False
    if codec in WHOLE_CODECS:
        bitmap = raw.FPDFImageObj_GetBitmap(image)
        raw.FPDFBitmap_Destroy(bitmap)
        return not bitmap
    return not _has_all_rows(image)


def _has_all_rows(image: pdfium.PdfImage) -> bool:
    """To within a row. PDFium states the depth of its own copy, so the file's may be any that fits."""
    (width, height), bits = image.get_px_size(), _bits_per_pixel(image)
    size = raw.FPDFImageObj_GetImageDataDecoded(image, None, 0)
    rows = {depth: size / math.ceil(width * depth / 8) for depth in (*LESSER_DEPTHS.get(bits, ()), bits)}
    return bool(rows[bits] >= height - 1) or any(abs(count - height) <= 1 for count in rows.values())


def _bits_per_pixel(image: pdfium.PdfImage) -> int:
    """0 if no decoder can be set up."""
    return int(image.get_metadata().bits_per_pixel)


def _is_cut_jpeg(data: bytes) -> bool:
    if data.rfind(b"\xff\xd9") > data.rfind(b"\xff\xda"):  # an end marker after the last start of data
        return False
    try:  # some writers leave out just the marker; the decoder reads a few bytes ahead
        with Image.open(io.BytesIO(data.rstrip(b"\0") + bytes(64)), formats=["JPEG"]) as image:
            image.draft(None, (1, 1))
            image.load()
    except OSError:
        return True
    return False


def _looks_undrawn(picture: Picture, page: pdfium.PdfPage, drawn: Pixels) -> bool:
    place = pdfium.PdfPosConv(page, (0, 0, drawn.shape[1], drawn.shape[0], 0))
    corners = [place.to_bitmap(*picture.bounds[:2]), place.to_bitmap(*picture.bounds[2:])]
    (left, top), (right, bottom) = np.sort(corners, axis=0).clip(0)
    step = max(min(right - left, bottom - top) // SAMPLES, 1)
    seen = drawn[top:bottom:step, left:right:step]
    return bool(seen.size and (np.mean(seen == 255) > EMPTY_SHARE or np.mean(seen == 0) > BLACK_SHARE))
