"""Running the text detector on a part of a picture, at any angle and scale."""

import cv2
import numpy as np

from sortroom import imaging
from sortroom.imaging import Pixels, Region

_ALIASING = 0.6  # scale below which plain sampling skips over thin strokes


def view_of(image: Pixels, window: Region, side: int) -> Pixels:
    """Return a window, level, with its longer side at `side` pixels. Edges are drawn out to fill it."""
    scale = side / max(window.length, window.height)
    finer = 2 if scale < _ALIASING else 1
    width, height = (max(round(length * scale), 1) for length in (window.length, window.height))
    placement = np.column_stack([*window.axes / (scale * finer), window.corners[0]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size = (width * finer, height * finer)
    fine = cv2.warpAffine(image, placement, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)


def lines_in(view: Pixels, window: Region) -> list[Region]:
    """Detect lines in a view of a window, and place them in the picture that it came from."""
    side = max(view.shape[:2])
    lines = (line.scaled(max(window.length, window.height) / side) for line in imaging.detect(view, side))
    return [_placed(line, window) for line in lines]


def _placed(line: Region, window: Region) -> Region:
    x, y = (window.corners[0] + (line.x, line.y) @ window.axes).tolist()
    return Region(x, y, line.length, line.height, line.angle + window.angle)
