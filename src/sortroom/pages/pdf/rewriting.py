"""Copying some pages of a PDF into a file of their own. PDFium would lose hidden layers and forms."""

import io
from contextlib import suppress
from typing import BinaryIO

import pikepdf

from sortroom.errors import UnreadableScan

DAMAGED = "the PDF is too damaged to be rewritten: open it in a viewer, save a copy and put that in the inbox"


def open_pdf(file: BinaryIO, passwords: tuple[str, ...]) -> pikepdf.Pdf | None:
    for password in ("", *passwords):
        with suppress(pikepdf.PasswordError, pikepdf.PdfError):
            file.seek(0)
            return pikepdf.open(file, password=password, access_mode=pikepdf.AccessMode.stream)
    return None


def extract(stack: pikepdf.Pdf | None, pages: int, indices: list[int]) -> bytes:
    """`pages` is PDFium's count, which the split was planned by: each library mends damage differently."""
    try:
        if stack is None or len(stack.pages) != pages:
            raise UnreadableScan(DAMAGED)
        with pikepdf.new() as part:
            part.add_pages_from(stack, indices, outlines="ignore")
            return saved(part, stack.pdf_version)
    except pikepdf.PdfError as error:
        raise UnreadableScan(DAMAGED) from error


def saved(pdf: pikepdf.Pdf, version: str) -> bytes:
    """With every stream as it was."""
    none = pikepdf.StreamDecodeLevel.none
    pdf.save(buffer := io.BytesIO(), min_version=version, compress_streams=False, stream_decode_level=none)
    return buffer.getvalue()
