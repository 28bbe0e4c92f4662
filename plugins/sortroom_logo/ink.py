"""Pictures as ink: 0 is bare paper and 255 the darkest print, whatever the light or the toner."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

# Ink levels. Paper grain and JPEG noise stay below the first; faded thermal print reaches the second.
GRAIN = 16
FAINTEST_PRINT = 60
# Ink level above which a pixel is printed. Low, as reducing a scan pales its hairlines.
PRINTED = 80


class Rect(NamedTuple):
    """An upright rectangle in pixels; `right` and `bottom` are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        """The middle, where whole numbers are the centres of pixels."""
        return (self.left + self.right - 1) / 2, (self.top + self.bottom - 1) / 2

    @classmethod
    def of(cls, picture: Array) -> Rect:
        return cls(0, 0, picture.shape[1], picture.shape[0])

    def cut(self, picture: Array) -> Array:
        return picture[self.top : self.bottom, self.left : self.right]

    def grown(self, margin: int) -> Rect:
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, across: int, down: int) -> Rect:
        return Rect(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def within(self, other: Rect) -> Rect:
        """The part that lies in `other`, which may be empty."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(left, top, max(left, right), max(top, bottom))

    def share_in(self, other: Rect) -> float:
        return self.within(other).area / max(self.area, 1)

    def overlap(self, other: Rect) -> float:
        """Intersection over union."""
        shared = self.within(other).area
        return shared / max(self.area + other.area - shared, 1)


def stretched(ink: Array, where: Array | None = None) -> Array:
    """Bring faded print up to full ink, judging by the print that `where` marks."""
    counts = cv2.calcHist([ink], [0], where, [256], [0, 256]).ravel()[2 * GRAIN :].cumsum()
    darkest = max(FAINTEST_PRINT, 2 * GRAIN + int(np.searchsorted(counts, 0.9 * counts[-1])))
    levels = np.interp(np.arange(256), (GRAIN, darkest), (0, 255)).astype(np.uint8)
    return cv2.LUT(ink, levels)


def inked_area(ink: Array) -> Rect:
    """The smallest rectangle around everything printed."""
    left, top, width, height = cv2.boundingRect((ink > PRINTED).astype(np.uint8))
    return Rect(left, top, left + width, top + height)


def resized(picture: Array, factor: float) -> Array:
    height, width = picture.shape[:2]
    size = max(1, round(width * factor)), max(1, round(height * factor))
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR
    return cv2.resize(picture, size, interpolation=method)


def blurred(picture: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(np.asarray(picture, np.float32), (0, 0), sigma)


def band(picture: Array, fine: float, coarse: float) -> Array:
    """The detail between two sizes, given as the sigmas of a difference of Gaussians."""
    return cv2.subtract(blurred(picture, fine), blurred(picture, coarse))


def closed(mask: Array, width: float, height: float) -> Array:
    """Fill the gaps that are smaller than a rectangle."""
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _rectangle(width, height))


def opened(mask: Array, width: float, height: float) -> Array:
    """Keep what a rectangle fits into."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _rectangle(width, height))


def _rectangle(width: float, height: float) -> Array:
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)  # an even side would shift the result
