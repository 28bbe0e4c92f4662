"""Turning pictures and boxes. Turns and angles count clockwise, everywhere."""

from dataclasses import dataclass
from math import cos, radians, sin

import cv2
import numpy as np

from sortroom.findings import Box
from sortroom.imaging.pixels import Pixels

Size = tuple[float, float]

_ROTATIONS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True)
class Orientation:
    """What sets a displayed page upright and level."""

    turns: int = 0
    """Quarter turns."""
    degrees: float = 0.0
    """A further turn that levels the lines."""
    is_sure: bool = False
    """Whether there is enough print to tell."""


def turned(image: Pixels, turns: int) -> Pixels:
    """A picture after so many quarter turns."""
    return cv2.rotate(image, _ROTATIONS[turns % 4]) if turns % 4 else image


def turned_box(box: Box, turns: int) -> Box:
    """Where a box lies once its picture has been turned."""
    for _ in range(turns % 4):
        box = Box(max(1 - box.bottom, 0), box.x, box.height, box.width)
    return box


def tilted_size(size: Size, degrees: float) -> Size:
    """The width and height that hold a rectangle after it is tilted."""
    along, across = cos(radians(degrees)), abs(sin(radians(degrees)))
    return size[0] * along + size[1] * across, size[0] * across + size[1] * along


def tilted(image: Pixels, degrees: float) -> Pixels:
    """A picture tilted about its middle. It loses nothing, and gains corners in the tone of its paper."""
    if not degrees:
        return image
    size = image.shape[1], image.shape[0]
    grown = np.round(tilted_size(size, degrees)).astype(int)
    move = cv2.getRotationMatrix2D(((size[0] - 1) / 2, (size[1] - 1) / 2), -degrees, 1)
    move[:, 2] += (grown - size) / 2
    paper = np.atleast_1d(np.median(image[::8, ::8], axis=(0, 1))).tolist()
    return cv2.warpAffine(image, move, grown.tolist(), borderValue=paper)


def tilted_box(box: Box, degrees: float, before: Size, after: Size) -> Box:
    """The box round one whose picture is tilted about its middle, and so changes its size."""
    if not degrees:
        return box
    along, across = cos(radians(degrees)), sin(radians(degrees))
    xs, ys = (box.x, box.right), (box.y, box.bottom)
    corners = [((x - 0.5) * before[0], (y - 0.5) * before[1]) for x in xs for y in ys]
    return Box.around(
        (0.5 + (x * along - y * across) / after[0], 0.5 + (x * across + y * along) / after[1])
        for x, y in corners
    )
