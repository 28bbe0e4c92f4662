"""PDF files, read with PDFium, which is not thread-safe: use this in workers only."""

import logging
import math
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import pypdfium2 as pdfium
from pypdfium2 import raw

from sortroom.config import Config, Limits
from sortroom.errors import IncompleteScan, UnreadableScan
from sortroom.findings import Box, Line
from sortroom.imaging import Pixels
from sortroom.pages import limits, wholeness
from sortroom.pages.einvoice import EInvoice
from sortroom.pages.enclosures import Enclosure
from sortroom.pages.page import DRAWN_DPI, PIXEL_BUDGET, paper_size
from sortroom.pages.pdf import annotations, drawings, images, ligatures, textlayer, xfa
from sortroom.pages.reading import merging, spacing

if TYPE_CHECKING:
    import pikepdf

logging.getLogger("pypdfium2").setLevel(logging.ERROR)  # it advises a rebuild for each form with XFA data

POINTS_PER_INCH = 72
FINEST_DPI = 300  # the most that OCR gains from
LOGO_SHARE = 0.05  # of a page with text: a damaged picture no larger than a logo is passed over
KEPT_PAGES, KEPT_BYTES = 32, 64_000_000  # PDFium keeps every stream it has read until the document is closed


def _open(file: BinaryIO, passwords: tuple[str, ...]) -> pdfium.PdfDocument:
    for password in (None, *passwords):
        try:
            document = pdfium.PdfDocument(file, password=password)
            document.init_forms()  # or filled fields are neither drawn nor read
            return document
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableScan("the PDF is encrypted with a scheme that cannot be opened") from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise IncompleteScan("the PDF is damaged or holds no pages") from error
    raise UnreadableScan("the PDF needs a password: add it to pdf_passwords, then run `sortroom retry`")


class _Parsed:
    """An open page. Parsing it again for each question would take as long as answering them."""

    def __init__(self, page: pdfium.PdfPage, index: int, allowed: Limits) -> None:
        self.page, self.index, self._allowed = page, index, allowed

    @cached_property
    def pictures(self) -> list[images.Picture]:
        pictures = images.find(self.page)
        limits.check_pictures([picture.pixels for picture in pictures], self._allowed)
        return pictures

    @property
    def scan_scale(self) -> float | None:
        return images.scan_scale(self.pictures, math.prod(self.page.get_size()))


class PdfSource:
    kind = "PDF"

    def __init__(self, path: Path, config: Config) -> None:
        self._file = path.open("rb")  # held open: the scan may be moved while it is read
        self._config, self._size = config, os.fstat(self._file.fileno()).st_size
        wholeness.after_pdf(self._file)
        self._document = _open(self._file, config.pdf_passwords)
        self._objects: pikepdf.Pdf | None = None
        self._kept: set[int] = set()
        self._parsed: _Parsed | None = None
        self._scanned: dict[int, bool] = {}
        count = len(self._document)
        limits.check_pages(count, config.limits)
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
    def _page(self, index: int) -> Iterator[_Parsed]:
        try:
            if not (self._parsed and self._parsed.index == index):
                self._parsed = _Parsed(self._turn_to(index), index, self._config.limits)
            yield self._parsed
        except pdfium.PdfiumError as error:
            raise IncompleteScan(f"page {index + 1} of the PDF is damaged") from error

    def _turn_to(self, index: int) -> pdfium.PdfPage:
        if self._parsed:
            self._parsed.page.close()
            self._parsed = None
        full = len(self._kept) >= min(KEPT_PAGES, KEPT_BYTES * len(self) / self._size)
        if full and index not in self._kept:
            self._kept.clear()
            self._document.close()
            self._document = _open(self._file, self._config.pdf_passwords)
        self._kept.add(index)
        return self._document[index]

    def check(self, index: int) -> None:
        # A damaged page is reported by whatever reads it, and the other pages are still of use.
        with suppress(IncompleteScan):
            self.is_scanned(index)

    def pixels(self, index: int, dpi: float | None = None) -> Pixels:
        with self._page(index) as parsed:
            page, (width, height) = parsed.page, self._points[index]
            per_dpi = self.inches(index)[0] / width
            scale = min(max(parsed.scan_scale or 0, (dpi or DRAWN_DPI) * per_dpi), FINEST_DPI * per_dpi)
            scale = min(scale, math.sqrt(PIXEL_BUDGET / (width * height)))
            with closing(page.render(scale, rev_byteorder=True, limit_image_cache=True)) as bitmap:
                drawn: Pixels = bitmap.to_numpy()
            lost = sum(each.area for each in parsed.pictures if images.is_damaged(each, page, drawn))
            if lost and (lost > LOGO_SHARE * width * height or not textlayer.read(page)):
                raise IncompleteScan(f"page {index + 1} of the PDF has a picture that cannot be decoded")
            return drawn

    def layer(self, index: int) -> tuple[Line, ...]:
        with self._page(index) as parsed:
            if not (lines := textlayer.read(parsed.page)):
                return ()
            typed = list(annotations.read(parsed.page))
        lines = spacing.rejoined(ligatures.mended(lines, partial(self.pixels, index)), self._points[index])
        is_sound = textlayer.is_sound(lines, over_scan=self.is_scanned(index))
        return merging.among(lines, typed) if is_sound else ()

    def is_scanned(self, index: int) -> bool:
        if index not in self._scanned:
            with self._page(index) as parsed:
                self._scanned[index] = parsed.scan_scale is not None
        return self._scanned[index]

    def drawings(self, index: int) -> list[Box]:
        with self._page(index) as parsed:
            return drawings.find(parsed.page)

    def typed(self, index: int, *, comments_only: bool) -> list[Line]:
        with self._page(index) as parsed:
            return list(annotations.read(parsed.page, comments_only=comments_only))

    def extract(self, indices: list[int]) -> bytes:
        from sortroom.pages.pdf import rewriting

        limits.expect_copy(self._file)
        return rewriting.extract(self._structure(), len(self), indices)

    def enclosures(self) -> list[Enclosure]:
        if not self._document.count_attachments():
            return []
        from sortroom.pages.pdf import portfolio

        return [] if (pdf := self._structure()) is None else portfolio.files(pdf)

    def einvoice(self) -> EInvoice | None:
        if not self._document.count_attachments() or (pdf := self._structure()) is None:
            return None
        from sortroom.pages.pdf import portfolio

        return portfolio.embedded_invoice(pdf)

    def obstacle(self) -> str | None:
        return xfa.REASON if xfa.is_dynamic(self._document) else None

    def _structure(self) -> pikepdf.Pdf | None:
        """The file as pikepdf sees it, unless it is too damaged for that."""
        from sortroom.pages.pdf import rewriting

        if self._objects is None:
            self._objects = rewriting.open_pdf(self._file, self._config.pdf_passwords)
        return self._objects

    def close(self) -> None:
        if self._objects is not None:
            self._objects.close()
        self._document.close()
        self._file.close()
