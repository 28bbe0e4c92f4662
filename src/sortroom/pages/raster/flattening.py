"""A decoded picture as 8-bit grey or RGB on white paper, within the pixel budget."""

import math
from collections.abc import Iterator

import numpy as np
from PIL import Image

from sortroom.pages.page import PIXEL_BUDGET

BAND_PIXELS = 2_000_000  # converted at a time, since each conversion makes a copy or two


def reduction(image: Image.Image) -> int:
    return math.ceil(math.sqrt(image.width * image.height / PIXEL_BUDGET))


def flatten(image: Image.Image, *, white_is_zero: bool) -> Image.Image:
    """`white_is_zero` counts only for deep grey: Pillow turns the other kinds round itself."""
    factor = reduction(image)
    if image.mode in ("L", "RGB") and not image.has_transparency_data:
        return image.reduce(factor) if factor > 1 else image
    if image.mode == "1" and factor == 1 and not image.has_transparency_data:
        return image.convert("L")
    is_deep = image.mode.startswith(("I", "F"))
    top = _top(image, white_is_zero) if is_deep else 0
    mode = "L" if is_deep or image.mode in ("1", "L", "LA") else "RGB"
    flat = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for row, band in _bands(image, factor):
        plain = _to_eight_bits(band, top, white_is_zero) if is_deep else _on_white(band, mode)
        flat.paste(plain.reduce(factor), (0, row // factor))
    return flat


def _bands(image: Image.Image, factor: int = 1) -> Iterator[tuple[int, Image.Image]]:
    rows = factor * math.ceil(BAND_PIXELS / image.width / factor)
    for row in range(0, image.height, rows):
        yield row, image.crop((0, row, image.width, min(row + rows, image.height)))


def _top(image: Image.Image, white_is_zero: bool) -> float:
    """The end of the scale: deep grey comes with 10, 12 or 16 bits in use, and `convert` clips."""
    highest = max(float(np.asarray(band).max()) for _, band in _bands(image))
    if white_is_zero and image.mode != "F":  # the darkest speck of an empty page is not black
        return float(2 ** max(int(highest).bit_length(), 10) - 1)
    return highest or 1


def _to_eight_bits(band: Image.Image, top: float, white_is_zero: bool) -> Image.Image:
    levels = (np.asarray(band) * np.float32(255 / top)).clip(0, 255).astype(np.uint8)
    return Image.fromarray(255 - levels if white_is_zero else levels)


def _on_white(band: Image.Image, mode: str) -> Image.Image:
    if not band.has_transparency_data:
        return band.convert(mode)
    clear, paper = band.convert(f"{mode}A"), Image.new(mode, band.size, "white")
    paper.paste(clear.convert(mode), mask=clear.getchannel("A"))
    return paper
