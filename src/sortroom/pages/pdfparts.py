"""Copying some pages of a PDF into a file of their own. PDFium would lose hidden layers and forms."""

import io
from contextlib import suppress
from typing import BinaryIO

import pikepdf

from sortroom.errors import UnreadableScan

DAMAGED = "the PDF is too damaged to be split: open it in a viewer, save a copy and put that in the inbox"


def open_stack(file: BinaryIO, passwords: tuple[str, ...], pages: int) -> pikepdf.Pdf:
    """`pages` is PDFium's count, which the split was planned by: each library mends damage differently."""
    for password in ("", *passwords):
        with suppress(pikepdf.PasswordError, pikepdf.PdfError):
            file.seek(0)
            stack = pikepdf.open(file, password=password, access_mode=pikepdf.AccessMode.stream)
            if len(stack.pages) == pages:
                return stack
    raise UnreadableScan(DAMAGED)


def extract(stack: pikepdf.Pdf, indices: list[int]) -> bytes:
    try:
        with pikepdf.new() as part:
            part.add_pages_from(stack, indices, outlines="ignore")
            part.save(
                buffer := io.BytesIO(),
                min_version=stack.pdf_version,
                compress_streams=False,
                stream_decode_level=pikepdf.StreamDecodeLevel.none,
            )
    except pikepdf.PdfError as error:
        raise UnreadableScan(DAMAGED) from error
    return buffer.getvalue()
