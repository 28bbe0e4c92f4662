"""From a scan to its searchable copy."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pikepdf

from sortroom.config import Config
from sortroom.errors import UnreadableScan
from sortroom.findings import Line
from sortroom.pages import Page, Scan
from sortroom.pages.pdf import rewriting
from sortroom.pages.signatures import TYPESET
from sortroom.searchable import overlay, placing, saving, wrapping
from sortroom.searchable.font import Font

TURNING_WORDS = 3  # sure ones, that settle a page whose way up is in doubt. A photograph yields fewer
SURE_CONFIDENCE, SURE_LETTERS = 0.8, 4  # of such a word: what OCR makes of specks is shorter or less sure


def write(scan: Scan, config: Config, target: Path) -> None:
    """`target` must be alone in its folder. OCR reads only what the scan has not recalled."""
    try:
        with as_pdf(scan, config) as pdf:
            font = Font(pdf)
            for page, sheet in zip(scan.pages, pdf.pages, strict=True):
                scan.on_page(page.number)
                with suppress(UnreadableScan):  # a damaged page has no text, here as in the index
                    _finish(page, pdf, sheet, font, is_picture=scan.kind not in ("PDF", *TYPESET))
            font.finish()
            saving.save(pdf, target)
    except pikepdf.PdfError as error:
        raise UnreadableScan(rewriting.DAMAGED) from error


@contextmanager
def as_pdf(scan: Scan, config: Config) -> Iterator[pikepdf.Pdf]:
    """Any scan, with its pictures as they are."""
    with scan.path.open("rb") if scan.kind == "PDF" else tempfile.TemporaryFile() as file:
        if scan.kind in TYPESET:
            file.write(scan.extract([page.number for page in scan.pages]))
            file.flush()
        elif scan.kind != "PDF":
            wrapping.wrap(scan, config.limits, file)
        pdf = rewriting.open_pdf(file, config.pdf_passwords)
        if pdf is None or len(pdf.pages) != len(scan.pages):  # each library mends damage differently
            raise UnreadableScan(rewriting.DAMAGED)
        with pdf:
            yield pdf


def _finish(page: Page, pdf: pikepdf.Pdf, sheet: pikepdf.Page, font: Font, *, is_picture: bool) -> None:
    lines = placing.beyond_layer(page)
    if words := [word for line in lines for word in placing.placed(line, page)]:
        overlay.add(pdf, sheet, words, font, alone=not (is_picture or page.layer))
    if page.layer or (lines and (page.upright.orientation.is_sure or _reads_well(lines))):
        overlay.turn(sheet, page.upright.orientation.turns)


def _reads_well(lines: list[Line]) -> bool:
    words = (word for line in lines if not line.turns for word in line.words)
    return (
        sum(w.confidence >= SURE_CONFIDENCE and len(w.text) >= SURE_LETTERS for w in words) >= TURNING_WORDS
    )
