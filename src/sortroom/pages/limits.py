"""The limits on a file, each checked before the work that it guards against."""

import os
from pathlib import Path
from typing import BinaryIO

from sortroom import memory
from sortroom.config import Limits
from sortroom.errors import OverLimit, UnreadableScan
from sortroom.pages.page import PIXEL_BUDGET

DECODING_BYTES = 20  # for each pixel, in the hungriest decoder: JPEG 2000 keeps four for each channel
COPIES_OF_PART = 3  # of a part of a stack, in memory while it is written


def check_size(path: Path, limits: Limits) -> None:
    megabytes = path.stat().st_size / 1e6
    if megabytes > limits.megabytes:
        raise UnreadableScan(f"{megabytes:,.0f} MB is over limits.megabytes ({limits.megabytes:g})")


def expect_copy(file: BinaryIO) -> None:
    """Before pages are copied out of a file, which may be all of them."""
    memory.expect(COPIES_OF_PART * os.fstat(file.fileno()).st_size)


def check_pages(count: int, limits: Limits) -> None:
    if count > limits.pages:
        raise UnreadableScan(f"{count:,} pages is over limits.pages ({limits.pages})")


def check_pictures(pixels: list[int], limits: Limits) -> None:
    """For the pictures of one page, by their numbers of pixels."""
    most = limits.megapixels * 1e6
    if (largest := max(pixels, default=0)) > most:
        raise UnreadableScan(
            f"{largest / 1e6:,.0f} megapixels is over limits.megapixels ({limits.megapixels:g})"
        )
    if sum(pixels) > PIXEL_BUDGET:
        memory.expect(round(DECODING_BYTES * min(sum(pixels), most)))


def check_files(count: int, limits: Limits) -> None:
    if count > limits.files:
        raise OverLimit(f"it holds more files than limits.files ({limits.files})")
