"""Picture files, read with Pillow."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, PngImagePlugin, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from sortroom import posix
from sortroom.config import Limits
from sortroom.errors import IncompleteScan, UnreadableScan
from sortroom.findings import Box, Line
from sortroom.imaging import Pixels
from sortroom.pages import limits, wholeness
from sortroom.pages.enclosures import Enclosure
from sortroom.pages.page import paper_size
from sortroom.pages.raster import flattening, tiffpages

Image.MAX_IMAGE_PIXELS = None  # limits.megapixels is checked here, for every page and before decoding
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # editors store megabytes of XMP in one chunk
SCANNER_DPI = 100  # 72 and 96 are what programs write when they do not know
RESOLUTIONS = ("dpi", "resolution", "aspect", "jfif_density")  # the last three give only a pixel's shape


@contextmanager
def _decoding() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about metadata, in files that decode well
        try:
            yield
        except UnidentifiedImageError as error:
            raise IncompleteScan("the picture is cut off before its contents") from error
        except UnreadableScan:
            raise
        except Exception as error:  # Pillow's decoders raise all sorts
            if isinstance(error, OSError) and error.errno:
                raise
            raise IncompleteScan(f"the picture is cut off or damaged ({str(error).strip()})") from error


def _open(file: BinaryIO, kind: str) -> Image.Image:
    if kind == "HEIF":
        try:
            import pillow_heif
        except ImportError:
            raise UnreadableScan(
                "HEIC needs the extra `heif`: install it, then run `sortroom retry`"
            ) from None
        pillow_heif.register_heif_opener(decode_threads=1)
    return Image.open(file, formats=[kind])


class RasterSource:
    def __init__(self, path: Path, kind: str, allowed: Limits) -> None:
        self._path, self.kind = path, kind
        self._sizes: list[tuple[float, float]] = []
        self._image: Image.Image | None = None
        self._file = path.open("rb")
        with _decoding():
            image = _open(self._file, self.kind)
            # Only a TIFF has several pages: other formats' frames are animations and previews.
            self._frames = tiffpages.frames(image, allowed) if isinstance(image, TiffImageFile) else [0]
            for frame in self._frames:
                image.seek(frame)
                limits.check_pictures([image.width * image.height], allowed)
                self._sizes.append(self._measure(image))
                wholeness.check_picture(image, self._file)

    @staticmethod
    def _measure(image: Image.Image) -> tuple[float, float]:
        stated = next((key for key in RESOLUTIONS if key in image.info), "")
        across, down = (float(value) for value in image.info.get(stated, (0, 0)))
        if not (across > 0 and down > 0 and 0.2 < across / down < 5):
            across = down = 1
        turned = Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        columns, rows = image.size
        if turned and image.format == "TIFF":  # Pillow reports a TIFF's size after turning it
            columns, rows = rows, columns
        size = (rows / down, columns / across) if turned else (columns / across, rows / down)
        return paper_size(*size, trusted=stated == "dpi" and max(across, down) >= SCANNER_DPI - 0.5)

    def __len__(self) -> int:
        return len(self._frames)

    def inches(self, index: int) -> tuple[float, float]:
        return self._sizes[index]

    def check(self, index: int) -> None:
        """Every page was checked when the file was opened."""

    def pixels(self, index: int, dpi: float | None = None) -> Pixels:
        with _decoding():
            image = self._image or _open(self._file, self.kind)
            image.seek(self._frames[index])
            # An open TIFF remembers where its pages are, but also holds on to the last one decoded.
            factor = flattening.reduction(image)
            self._image = image if len(self) > 1 and factor == 1 else None
            if factor > 1:
                image.draft(None, (image.width // factor, image.height // factor))
                posix.release_memory()
            image.load()
            inverted = isinstance(image, TiffImageFile) and tiffpages.white_is_zero(image)
            flat = flattening.flatten(image, white_is_zero=inverted)
            flat.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
            ImageOps.exif_transpose(flat, in_place=True)
            return np.asarray(flat)

    def layer(self, index: int) -> tuple[Line, ...]:
        return ()

    def extract(self, indices: list[int]) -> bytes:
        if self.kind != "TIFF":
            return self._path.read_bytes()
        import tifftools

        limits.expect_copy(self._file)
        directories = tifftools.read_tiff(self._file)["ifds"]
        tifftools.write_tiff([directories[self._frames[index]] for index in indices], part := io.BytesIO())
        return part.getvalue()

    def is_scanned(self, index: int) -> bool:
        return True

    def drawings(self, index: int) -> list[Box]:
        return []

    def typed(self, index: int, *, comments_only: bool) -> list[Line]:
        return []

    def enclosures(self) -> list[Enclosure]:
        return []

    def einvoice(self) -> None:
        return None

    def obstacle(self) -> None:
        return None

    def close(self) -> None:
        self._image = None
        self._file.close()
