"""Quarter turns of pictures and boxes, for pages that lie on their side or upside down."""

from __future__ import annotations

import cv2

from sortroom.findings import Box
from sortroom.ocr import Pixels

_ROTATIONS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}


def turned(image: Pixels, quarters: int) -> Pixels:
    """Turn a picture clockwise."""
    return cv2.rotate(image, _ROTATIONS[quarters % 4]) if quarters % 4 else image


def turned_box(box: Box, quarters: int) -> Box:
    """Return where a box lies once its picture has been turned clockwise."""
    for _ in range(quarters % 4):
        box = Box(max(1 - box.bottom, 0), box.x, box.height, box.width)
    return box
