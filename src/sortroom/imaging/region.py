"""A rectangle at any angle, which is how a line of text lies in a picture."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sortroom.findings import Box
from sortroom.imaging.pixels import Pixels


@dataclass(frozen=True)
class Region:
    """A rectangle round one line of text, in pixels. It reads along `angle`, degrees clockwise."""

    x: float
    y: float
    length: float
    height: float
    angle: float = 0.0

    @classmethod
    def around(cls, points: NDArray[Any]) -> Region:
        """Return the smallest region that holds the points, reading along its long side."""
        (x, y), (length, height), angle = cv2.minAreaRect(points)
        if height > length:
            length, height, angle = height, length, angle + 90
        return cls(x, y, length, height, (angle + 45) % 180 - 45)

    @property
    def axes(self) -> NDArray[np.float64]:
        """Unit vectors along the line and down across it."""
        cos, sin = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        return np.array([[cos, sin], [-sin, cos]])

    @property
    def corners(self) -> NDArray[np.float64]:
        """The corners, clockwise from the top left of the text."""
        signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        offsets = (signs * (self.length / 2, self.height / 2)) @ self.axes
        return np.asarray(offsets + np.array([self.x, self.y]), dtype=np.float64)

    def grown(self, along: float, across: float) -> Region:
        """Return the region with a margin, in pixels, on each side."""
        length, height = self.length + 2 * along, self.height + 2 * across
        return Region(self.x, self.y, length, height, self.angle)

    def scaled(self, factor: float) -> Region:
        """Return the same place in a picture `factor` times as large."""
        sizes = (self.x, self.y, self.length, self.height)
        x, y, length, height = (size * factor for size in sizes)
        return Region(x, y, length, height, self.angle)

    def turned(self, turns: int) -> Region:
        """Return the same place, read in a direction some quarter turns further clockwise."""
        length, height = (self.height, self.length) if turns % 2 else (self.length, self.height)
        return Region(self.x, self.y, length, height, (self.angle + 90 * turns + 45) % 360 - 45)

    def part(self, start: float, end: float) -> Region:
        """Return the stretch between two fractions of the length."""
        x, y = self.axes[0] * self.length * ((start + end) / 2 - 0.5)
        return Region(self.x + x, self.y + y, self.length * (end - start), self.height, self.angle)

    def box(self, image: Pixels) -> Box:
        """Return the upright box round the region, in fractions of the picture."""
        return Box.around(self.corners / (image.shape[1], image.shape[0]))
