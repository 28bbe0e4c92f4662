"""Picture files, read with Pillow."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from sortroom import posix
from sortroom.config import Limits
from sortroom.errors import IncompleteScan, UnreadableScan
from sortroom.findings import Line
from sortroom.pages import wholeness
from sortroom.pages.page import PIXEL_BUDGET, Pixels, paper_size

Image.MAX_IMAGE_PIXELS = None  # limits.megapixels is checked here, for every page and before decoding
SCANNER_DPI = 100  # 72 and 96 are what programs write when they do not know
THUMBNAIL = 1  # the bit of NewSubfileType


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
    def __init__(self, path: Path, kind: str, limits: Limits) -> None:
        self._path, self.kind = path, kind
        self._frames: list[int] = []
        self._sizes: list[tuple[float, float]] = []
        self._image: Image.Image | None = None
        self._file = path.open("rb")
        with _decoding():
            image = _open(self._file, self.kind)
            for frame in _pages(image, limits):
                wholeness.check_picture(image, self._file)
                self._frames.append(frame)
                self._sizes.append(self._measure(image, limits))

    @staticmethod
    def _measure(image: Image.Image, limits: Limits) -> tuple[float, float]:
        megapixels = image.width * image.height / 1e6
        if megapixels > limits.megapixels:
            raise UnreadableScan(
                f"{megapixels:,.0f} megapixels is over limits.megapixels ({limits.megapixels:g})"
            )
        across, down = (float(value) for value in image.info.get("dpi", (0, 0)))
        if not (across > 0 and down > 0 and 0.2 < across / down < 5):
            across = down = 1
        turned = Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        columns, rows = image.size
        if turned and image.format == "TIFF":  # Pillow reports a TIFF's size after turning it
            columns, rows = rows, columns
        size = (rows / down, columns / across) if turned else (columns / across, rows / down)
        return paper_size(*size, trusted=max(across, down) >= SCANNER_DPI - 0.5)

    def __len__(self) -> int:
        return len(self._frames)

    def inches(self, index: int) -> tuple[float, float]:
        return self._sizes[index]

    def pixels(self, index: int) -> Pixels:
        with _decoding():
            image = self._image or _open(self._file, self.kind)
            image.seek(self._frames[index])
            # An open TIFF remembers where its pages are, but also holds on to the last one decoded.
            self._image = image if len(self) > 1 and _reduction(image) == 1 else None
            if (factor := _reduction(image)) > 1:
                image.draft(None, (image.width // factor, image.height // factor))
                posix.release_memory()
            image.load()
            if image.mode in ("1", "P", "PA") or "transparency" in image.info:
                image = image.convert("RGBA" if image.has_transparency_data else _plain_mode(image))
            elif image.mode.startswith(("I", "F")):
                image = _to_eight_bits(image)
            if (factor := _reduction(image)) > 1:
                image = image.reduce(factor)
            ImageOps.exif_transpose(image, in_place=True)
            return np.asarray(_on_white(image))

    def layer(self, index: int) -> tuple[Line, ...]:
        return ()

    def extract(self, indices: list[int]) -> bytes:
        if self.kind != "TIFF":
            return self._path.read_bytes()
        import tifftools

        directories = tifftools.read_tiff(self._file)["ifds"]
        tifftools.write_tiff([directories[self._frames[index]] for index in indices], part := io.BytesIO())
        return part.getvalue()

    def close(self) -> None:
        self._image = None
        self._file.close()


def _pages(image: Image.Image, limits: Limits) -> Iterator[int]:
    """Turn to each page. Only a TIFF has several: other formats' frames are animations and previews."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile):
        yield 0
        return
    for frame in range(limits.pages):
        image.seek(frame)
        if frame == 0 or not image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & THUMBNAIL:
            yield frame
        if frame + 1 == image.n_frames:
            return
    raise UnreadableScan(f"{image.n_frames:,} pages is over limits.pages ({limits.pages})")


def _reduction(image: Image.Image) -> int:
    return math.ceil(math.sqrt(image.width * image.height / PIXEL_BUDGET))


def _plain_mode(image: Image.Image) -> str:
    return "L" if image.mode in ("1", "L", "LA") else "RGB"


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Scale by the brightest pixel: deep grey comes with 10, 12 or 16 bits in use, and `convert` clips."""
    values = np.asarray(image)
    step = _reduction(image)
    scaled = values[::step, ::step] * np.float32(255 / (float(values.max()) or 1))
    result = Image.fromarray(scaled.clip(0, 255).astype(np.uint8))
    result.info["exif"] = image.getexif().tobytes()
    return result


def _on_white(image: Image.Image) -> Image.Image:
    mode = _plain_mode(image)
    if image.mode not in ("LA", "RGBA"):
        return image if image.mode == mode else image.convert(mode)
    paper = Image.new(mode, image.size, "white")
    paper.paste(image.convert(mode), mask=image.getchannel("A"))
    return paper
