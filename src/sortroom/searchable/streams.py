"""A picture as the streams that a PDF holds. What a PDF can hold as it is, is not decoded."""

import io
import struct
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile
from PIL.TiffImagePlugin import TiffImageFile

from sortroom.pages.raster import tiffpages

Tag = ExifTags.Base
SPACES = {"1": "/DeviceGray", "L": "/DeviceGray", "I;16": "/DeviceGray", "RGB": "/DeviceRGB"}
SPACES |= {"CMYK": "/DeviceCMYK"}
FAX = ("group3", "group4", "tiff_ccitt")
JPEG_COLOURS = {1: 0, 2: 0, 5: 0, 6: 1}  # by a TIFF's photometric value: whether it holds YCbCr
MOST_STRIPS = 500  # on one page. Each is a picture of its own, and with a few rows each they show seams
BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
PNG_SIGNATURE_BYTES = 8


class Rows(NamedTuple):
    """Some rows of a picture."""

    data: bytes
    width: int
    height: int
    space: str
    entries: str
    """The rest of its dictionary."""


class Packed(NamedTuple):
    strips: list[Rows]
    """From the top down. The last may reach past the picture's height."""
    height: int
    orientation: int = 1
    """As EXIF numbers it."""


def of(image: Image.Image, file: BinaryIO) -> Packed:
    """The frame that an open picture is turned to."""
    orientation = Image.Image.getexif(image).get(Tag.Orientation, 1)
    if isinstance(image, JpegImageFile):
        file.seek(0)
        inverted = " /Decode [1 0 1 0 1 0 1 0]" * (image.mode == "CMYK")  # as Adobe has them, and Pillow
        return Packed([_jpeg(file.read(), inverted)], image.height, orientation)
    if isinstance(image, TiffImageFile) and (strips := _tiff_strips(image, file)):
        return Packed(strips, image.tag_v2[Tag.ImageLength], orientation)
    inverted_grey = isinstance(image, TiffImageFile) and tiffpages.white_is_zero(image)
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    return Packed([_lossless(_plain(image, inverted_grey))], image.height)


def _jpeg(data: bytes, entries: str) -> Rows:
    header = JpegImageFile(io.BytesIO(data))
    return Rows(data, *header.size, SPACES[header.mode], f"/BitsPerComponent 8 /Filter /DCTDecode {entries}")


def _tiff_strips(image: TiffImageFile, file: BinaryIO) -> list[Rows]:
    """Empty unless they are fax or JPEG data."""
    tags, compression = image.tag_v2, image.info["compression"]
    places = list(zip(tags.get(Tag.StripOffsets, ()), tags.get(Tag.StripByteCounts, ()), strict=False))
    width, height = tags[Tag.ImageWidth], tags[Tag.ImageLength]
    rows, colours = tags.get(Tag.RowsPerStrip) or height, tags.get(Tag.PhotometricInterpretation, 0)
    tops = range(0, height, rows)
    if len(places) != len(tops) or len(tops) > MOST_STRIPS:
        return []

    def stored() -> Iterator[bytes]:
        for offset, length in places:
            file.seek(offset)
            yield file.read(length)

    if compression in FAX and image.mode == "1":
        order = BITS_REVERSED if tags.get(Tag.FillOrder) == 2 else None
        heights = (min(rows, height - top) for top in tops)
        return [
            Rows(data.translate(order), width, down, SPACES["1"], _fax(image, width, down, colours))
            for data, down in zip(stored(), heights, strict=True)
        ]
    is_plain = image.mode in ("L", "RGB", "CMYK") and tags.get(Tag.PlanarConfiguration, 1) == 1
    if compression == "jpeg" and is_plain and colours in JPEG_COLOURS:
        start = tags.get(Tag.JPEGTables, b"")[:-2]  # the tables that all strips share, without their end mark
        entries = f"/DecodeParms <</ColorTransform {JPEG_COLOURS[colours]}>>"
        return [_jpeg(start + data[2:] if start else data, entries) for data in stored()]
    return []


def _fax(image: TiffImageFile, width: int, height: int, colours: int) -> str:
    two_dimensional = image.tag_v2.get(Tag.T4Options, 0) & 1
    coding = {
        "group4": "/K -1",
        "group3": f"/K {two_dimensional} /EndOfLine true",
        "tiff_ccitt": "/K 0 /EncodedByteAlign true",
    }[image.info["compression"]]
    black = "/BlackIs1 true" * (colours != tiffpages.WHITE_IS_ZERO)
    parameters = f"{coding} /Columns {width} /Rows {height} {black}"
    return f"/BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms <<{parameters}>>"


def _plain(image: Image.Image, white_is_zero: bool) -> Image.Image:
    """In a mode that a PDF has, on white paper."""
    if image.mode.startswith(("I", "F")):
        return _deep(np.asarray(image), white_is_zero)
    if image.has_transparency_data:
        mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
        clear, paper = image.convert(f"{mode}A"), Image.new(mode, image.size, "white")
        paper.paste(clear, mask=clear)
        return paper
    return image if image.mode in SPACES else image.convert("RGB")


def _deep(levels: np.ndarray[Any, Any], white_is_zero: bool) -> Image.Image:
    """Deep grey comes with 10, 12 or 16 bits in use, and a PDF's scale is always all 16."""
    highest = float(levels.max())
    top = highest or 1 if levels.dtype.kind == "f" else 2 ** max(int(highest).bit_length(), 8) - 1
    spread = (levels.clip(0) * np.float32(0xFFFF / top)).round().clip(0, 0xFFFF).astype(np.uint16)
    return Image.fromarray(0xFFFF - spread if white_is_zero else spread)


def _lossless(image: Image.Image) -> Rows:
    """A PDF reads PNG's own data, which is smaller than plain rows."""
    depth = {"1": 1, "I;16": 16}.get(image.mode, 8)
    entries = f"/BitsPerComponent {depth} /Filter /FlateDecode"
    if image.mode == "CMYK":
        return Rows(zlib.compress(image.tobytes()), *image.size, SPACES[image.mode], entries)
    image.save(png := io.BytesIO(), "PNG")
    rows = f"/Predictor 15 /Colors {len(image.getbands())} /BitsPerComponent {depth} /Columns {image.width}"
    data = b"".join(_png_data(png.getbuffer()))
    return Rows(data, *image.size, SPACES[image.mode], f"{entries} /DecodeParms <<{rows}>>")


def _png_data(png: memoryview) -> Iterator[memoryview]:
    at = PNG_SIGNATURE_BYTES
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if kind == b"IDAT":
            yield png[at + 8 : at + 8 + length]
        at += length + 12  # with its length, kind and checksum
