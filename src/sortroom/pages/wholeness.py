"""Signs that a file is cut off, which decoders pass over. A preallocated file ends in zeros."""

import os
import re
import struct
from contextlib import suppress
from typing import BinaryIO

from PIL import Image, MpoImagePlugin, TiffImagePlugin

from sortroom.errors import IncompleteScan

BLOCK = 1 << 16
START_OF_DATA = b"\xff\xda"  # in a JPEG
UNWRITTEN_BYTES = 512  # compressed data never ends in this many zeros
PDF_EDGE = 1024  # bytes at each end of a PDF, within which its header and its last lines lie
CLIPPED_END = re.compile(rb"startxref\s+([1-9]\d{0,17})\s*(%|%%|%%E|%%EO)?\s*\Z")
PDF_TABLE = re.compile(rb"\s*(xref|\d+\s+\d+\s+obj)")
UPDATE_BEGUN = re.compile(rb"\s*(%[^\r\n]*+\s*)*+(xref|\d+ \d+( o|\s*\Z))")


def _tail(file: BinaryIO) -> bytes:
    """The last bytes that are not padding."""
    end = file.seek(0, os.SEEK_END)
    while end > 0:
        file.seek(max(end - 2 * BLOCK, 0))
        tail = file.read(min(end, 2 * BLOCK)).rstrip(b"\0")
        if len(tail) > BLOCK or end <= 2 * BLOCK:
            return tail
        end -= BLOCK
    return b""


def after_pdf(file: BinaryIO) -> bytes:
    """What follows the end marker of a PDF. Raises IncompleteScan if more of the PDF is to come."""
    if _lacks_only_marker(file):
        return b""
    _, marker, rest = _tail(file).rpartition(b"%%EOF")
    if not marker or b" obj" in rest or UPDATE_BEGUN.match(rest):
        raise IncompleteScan("the PDF is cut off: it has no end marker")
    return rest


def _lacks_only_marker(file: BinaryIO) -> bool:
    """Whether the file ends, with no room kept for more, in the whole position of its table of objects."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - PDF_EDGE, 0))
    if not (end := CLIPPED_END.search(file.read())):
        return False
    file.seek(0)
    header = max(file.read(PDF_EDGE).find(b"%PDF-"), 0)
    for origin in (header, 0):  # writers that put junk first count from either
        file.seek(min(origin + int(end[1]), size))
        if PDF_TABLE.match(file.read(PDF_EDGE)):
            return True
    return False


def check_picture(image: Image.Image, file: BinaryIO) -> None:
    """For an image just opened from `file`, or turned to a page. It cannot be decoded afterwards."""
    if image.format in ("JPEG", "MPO") and not _has_jpeg_end(file, 0):
        raise IncompleteScan("the JPEG is cut off: it has no end marker")
    if isinstance(image, MpoImagePlugin.MpoImageFile) and not _has_all_previews(image, file):
        raise IncompleteScan("the JPEG is cut off after its first picture")
    if image.format == "GIF" and not _tail(file).rstrip().endswith(b";"):
        raise IncompleteScan("the GIF is cut off: it has no end marker")
    if image.format == "HEIF" and not _has_all_boxes(file):
        raise IncompleteScan("the HEIC is cut off: its data is shorter than it declares")
    if image.format == "PNG":
        image.verify()
    if isinstance(image, TiffImagePlugin.TiffImageFile) and not _has_all_strips(image.tag_v2, file):
        raise IncompleteScan(f"the TIFF is cut off at page {image.tell() + 1}")


def _has_all_boxes(file: BinaryIO) -> bool:
    size, position = file.seek(0, os.SEEK_END), 0
    while position + 8 <= size:
        file.seek(position)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        if not header[4:8].isalnum() or length == 0:  # a maker's trailer, or a box that runs to the end
            break
        position += max(int.from_bytes(header[8:]) if length == 1 else length, 8)
    return position <= size and _ends_in_data(file, size)


def _ends_in_data(file: BinaryIO, end: int) -> bool:
    file.seek(max(end - UNWRITTEN_BYTES, 0))
    return any(file.read(min(end, UNWRITTEN_BYTES)))


def _has_all_strips(tags: TiffImagePlugin.ImageFileDirectory_v2, file: BinaryIO) -> bool:
    size = file.seek(0, os.SEEK_END)
    starts = tags.get(TiffImagePlugin.STRIPOFFSETS) or tags.get(TiffImagePlugin.TILEOFFSETS, ())
    lengths = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags.get(TiffImagePlugin.TILEBYTECOUNTS, ())
    end = max((start + length for start, length in zip(starts, lengths, strict=False)), default=0)
    if end > size or (tags.next or 0) >= size:
        return False
    return tags.get(TiffImagePlugin.COMPRESSION, 1) == 1 or not end or _ends_in_data(file, end)


def _has_all_previews(image: MpoImagePlugin.MpoImageFile, file: BinaryIO) -> bool:
    """A phone puts further pictures after the first. An editor may drop them, and leave their list."""
    with suppress(ValueError, SyntaxError, IndexError, struct.error):  # it is not there
        image.seek(image.n_frames - 1)
    start = image.offset
    file.seek(start)
    head = file.read(UNWRITTEN_BYTES)
    return _has_jpeg_end(file, start) if head.startswith(b"\xff\xd8") else not head or any(head)


def _has_jpeg_end(file: BinaryIO, start: int) -> bool:
    position = start + 2
    while True:  # past the metadata, since a thumbnail in it has an end marker of its own
        file.seek(position)
        if len(segment := file.read(4)) < 4:
            return False
        if segment[:2] == START_OF_DATA:
            break
        is_segment = segment[0] == 0xFF and 0xC0 <= segment[1] < 0xFF and not 0xD0 <= segment[1] <= 0xD9
        position += 2 + int.from_bytes(segment[2:]) if is_segment else 1
    last = b""
    while block := file.read(BLOCK):
        if b"\xff\xd9" in last + block:
            return True
        last = block[-1:]
    return False
