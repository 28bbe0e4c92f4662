"""PDF files, read with PDFium, which is not thread-safe: use this in workers only."""

import io
import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from sortroom.config import Config
from sortroom.errors import IncompleteScan, UnreadableScan
from sortroom.findings import Line
from sortroom.pages import textlayer, wholeness
from sortroom.pages.page import PIXEL_BUDGET, Pixels, paper_size

POINTS_PER_INCH = 72
DRAWN_DPI, FINEST_DPI = 200, 300  # for a page that is not a scan; and the most that OCR gains from
SCAN_COVER = 0.25  # of the page under pictures, from which it counts as a scan


def _open(file: BinaryIO, passwords: tuple[str, ...]) -> pdfium.PdfDocument:
    for password in (None, *passwords):
        try:
            return pdfium.PdfDocument(file, password=password)
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableScan("the PDF is encrypted with a scheme that cannot be opened") from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise IncompleteScan("the PDF is damaged or holds no pages") from error
    raise UnreadableScan("the PDF needs a password: add it to pdf_passwords, then run `sortroom retry`")


class PdfSource:
    kind = "PDF"

    def __init__(self, path: Path, config: Config) -> None:
        self._file, self._config = (
            path.open("rb"),
            config,
        )  # held open: the scan may be moved while it is read
        wholeness.check_pdf(self._file)
        self._document = _open(self._file, config.pdf_passwords)
        self._uses = 0
        count = len(self._document)
        if count > config.limits.pages:
            raise UnreadableScan(f"{count:,} pages is over limits.pages ({config.limits.pages})")
        try:
            self._points = [self._document.get_page_size(index) for index in range(count)]
        except pdfium.PdfiumError as error:
            raise IncompleteScan("the PDF is missing some of its pages") from error

    def __len__(self) -> int:
        return len(self._points)

    def inches(self, index: int) -> tuple[float, float]:
        width, height = self._points[index]
        return paper_size(width / POINTS_PER_INCH, height / POINTS_PER_INCH)

    @contextmanager
    def _page(self, index: int) -> Iterator[pdfium.PdfPage]:
        self._uses += 1
        if self._uses % 32 == 0:  # PDFium keeps every stream it has read until the document is closed
            self._document.close()
            self._document = _open(self._file, self._config.pdf_passwords)
        try:
            with closing(self._document[index]) as page:
                yield page
        except pdfium.PdfiumError as error:
            raise IncompleteScan(f"page {index + 1} of the PDF is damaged") from error

    def _scan_scale(self, page: pdfium.PdfPage) -> float | None:
        """Pixels per point of the finest large picture, or None if the page is not a scan."""
        whole, scales, covered = math.prod(page.get_size()), [], 0.0
        for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            pixels, limit = math.prod(picture.get_px_size()), self._config.limits.megapixels
            if pixels > limit * 1e6:
                raise UnreadableScan(f"{pixels / 1e6:,.0f} megapixels is over limits.megapixels ({limit:g})")
            left, bottom, right, top = picture.get_bounds()
            area = (right - left) * (top - bottom)
            covered += area
            if area > 0.02 * whole:
                scales.append(math.sqrt(pixels / area))
        return max(scales) if scales and covered > SCAN_COVER * whole else None

    def pixels(self, index: int) -> Pixels:
        with self._page(index) as page:
            width, height = self._points[index]
            per_dpi = self.inches(index)[0] / width
            scale = min(max(self._scan_scale(page) or 0, DRAWN_DPI * per_dpi), FINEST_DPI * per_dpi)
            scale = min(scale, math.sqrt(PIXEL_BUDGET / (width * height)))
            with closing(page.render(scale, rev_byteorder=True, limit_image_cache=True)) as bitmap:
                return np.array(bitmap.to_numpy()[..., :3])

    def layer(self, index: int) -> tuple[Line, ...]:
        with self._page(index) as page:
            lines = textlayer.read(page)
            sound = lines and textlayer.is_sound(lines, over_scan=self._scan_scale(page) is not None)
            return lines if sound else ()

    def extract(self, indices: list[int]) -> bytes:
        with closing(pdfium.PdfDocument.new()) as part:
            part.import_pages(self._document, indices)
            part.save(buffer := io.BytesIO())
        return buffer.getvalue()

    def close(self) -> None:
        self._document.close()
        self._file.close()
