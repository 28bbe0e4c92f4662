"""From saliency to a clean binary image and the boxes of its text lines: sections II.D and II.E."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sortroom import Box
from sortroom.imaging import Pixels
from sortroom_timestamp.bayes.pyramid import Floats
from sortroom_timestamp.bayes.saliency import top

# The article's own figures.
REGION_SHARE = 0.03
CORE_SHARE = 0.01
COLOURS = 8
OVERLAP = 0.7
ASPECT_OCTAVES = 2

# It does not say how near "adjacent" is. These are in heights of the taller of two boxes.
_SIDE_GAP = 2.5  # the space between a date and its time
_STACK_GAP = 0.1  # the break in a segmented digit
_MARGIN = 0.15  # binarising loses the soft edge of the strokes
_SPECKS = 0.2  # of the fullest row
_SMALLEST_LINE = 4  # pixels: nothing lower can be read

Mask = NDArray[np.bool_]


def binarise(image: Pixels, saliency: Floats) -> Mask:
    """Keep, in each salient region, the colours that lie mostly in the most salient pixels."""
    core, foreground = top(saliency, CORE_SHARE), np.zeros(saliency.shape, bool)
    for x, y, width, height in _components(top(saliency, REGION_SHARE)).tolist():
        window = np.s_[y : y + height, x : x + width]
        colours = np.asarray(Image.fromarray(image[window]).quantize(COLOURS, Image.Quantize.FASTOCTREE))
        inside = np.bincount(colours[core[window]], minlength=COLOURS)
        overall = np.bincount(colours.ravel(), minlength=COLOURS)
        foreground[window] |= (inside >= OVERLAP * overall)[colours]
    return foreground


def text_boxes(foreground: Mask) -> list[Box]:
    """Merge adjacent components until none are left to merge, and keep the shapes of text lines."""
    boxes = _components(foreground)
    while len(merged := _merge_adjacent(boxes, foreground.shape)) < len(boxes):
        boxes = merged
    return [
        _with_margin(x, y, width, height, foreground.shape)
        for x, y, width, height in (_trimmed(box, foreground) for box in boxes.tolist())
        if abs(np.log2(width / height)) > ASPECT_OCTAVES and min(width, height) >= _SMALLEST_LINE
    ]


def _trimmed(box: list[int], foreground: Mask) -> tuple[int, int, int, int]:
    """Without the specks above and below a line, which would spoil its shape."""
    x, y, width, height = box
    counts = foreground[y : y + height, x : x + width].sum(axis=1)
    rows = np.flatnonzero(counts >= _SPECKS * counts.max())
    columns = np.flatnonzero(foreground[y + rows[0] : y + rows[-1] + 1, x : x + width].any(axis=0))
    return x + int(columns[0]), y + int(rows[0]), int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1


def _with_margin(x: int, y: int, width: int, height: int, shape: tuple[int, ...]) -> Box:
    margin = _MARGIN * min(width, height)
    corners = np.array([(x - margin, y - margin), (x + width + margin, y + height + margin)])
    return Box.around(corners / (shape[1], shape[0]))


def _components(mask: Mask) -> NDArray[Any]:
    return np.asarray(cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2][1:, :4])


def _merge_adjacent(boxes: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    canvas = np.zeros(shape, np.uint8)
    for x, y, width, height in boxes.tolist():
        size = min(height, max(width, height / 2))  # a thin upright edge reaches no further than a digit
        side, stack = (int(np.ceil(size * gap / 2)) for gap in (_SIDE_GAP, _STACK_GAP))
        canvas[max(y - stack, 0) : y + height + stack, max(x - side, 0) : x + width + side] = 1
    groups = cv2.connectedComponents(canvas)[1][boxes[:, 1], boxes[:, 0]]
    merged = []
    for group in np.unique(groups):
        members = boxes[groups == group]
        start, end = members[:, :2].min(axis=0), (members[:, :2] + members[:, 2:]).max(axis=0)
        merged.append([*start, *(end - start)])
    return np.array(merged, int).reshape(-1, 4)
