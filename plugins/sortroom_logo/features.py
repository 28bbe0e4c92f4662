"""Two descriptions of a mark: keypoints for its detail and an outline for its overall shape."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from sortroom_logo.ink import Array, Rect, blurred, resized

# Pixels: coarse enough to forgive a box that is a few per cent off.
OUTLINE_SIDE = 12
# Natural logarithm of the factor by which two outlines may differ in width over height.
ELONGATION_TOLERANCE = 0.35
# In one view. More are only found in halftones and dirt.
MOST_KEYPOINTS = 150


@dataclass(frozen=True)
class Keypoints:
    frames: Array
    """One row each: x, y, size and angle in radians."""
    descriptors: Array
    """RootSIFT (Arandjelović and Zisserman, 2012), in bytes."""

    @classmethod
    def joined(cls, parts: list[Keypoints]) -> Keypoints:
        return cls(
            np.concatenate([np.empty((0, 4), np.float32), *(part.frames for part in parts)]),
            np.concatenate([np.empty((0, 128), np.uint8), *(part.descriptors for part in parts)]),
        )


@cache
def _sift() -> cv2.SIFT:
    return cv2.SIFT.create(nfeatures=MOST_KEYPOINTS, contrastThreshold=0.04, edgeThreshold=12)


def keypoints(ink: Array, rect: Rect, factor: float) -> Keypoints:
    """Describe `rect` as seen at `factor` times its size, in the coordinates of `ink`."""
    view = resized(rect.cut(ink), factor)
    points, descriptors = _sift().detectAndCompute(view, None)
    if not points:
        return Keypoints.joined([])
    frames = np.array([(*p.pt, p.size / factor, np.radians(p.angle)) for p in points], np.float32)
    # OpenCV reports keypoints a quarter of a pixel too far right and down.
    zoom = rect.width / view.shape[1], rect.height / view.shape[0]
    frames[:, :2] = (frames[:, :2] + 0.25) * zoom - 0.5 + (rect.left, rect.top)
    rooted = np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1))
    return Keypoints(frames, np.minimum(rooted * 512, 255).astype(np.uint8))


def outline(ink: Array) -> Array:
    """A tiny square picture of unit length, so that a dot product is a correlation."""
    small = cv2.resize(ink, (2 * OUTLINE_SIDE,) * 2, interpolation=cv2.INTER_AREA)
    soft = np.sqrt(blurred(small, 0.9))
    shape = cv2.resize(soft - 0.8 * blurred(soft, 4), (OUTLINE_SIDE,) * 2, interpolation=cv2.INTER_AREA)
    shape -= shape.mean()
    return np.asarray(shape / max(float(np.linalg.norm(shape)), 1.0))


def elongations(rects: Array) -> Array:
    """The natural logarithm of each rectangle's width over its height."""
    left, top, right, bottom = rects.T
    return np.asarray(np.log((right - left) / (bottom - top)), np.float32)


@dataclass(frozen=True)
class Outlines:
    shapes: Array
    """One flattened outline to a row."""
    elongations: Array

    @classmethod
    def turned(cls, ink: Array, rects: list[Rect]) -> Outlines:
        """Four rows for each rectangle: as it is after 0 to 3 quarter turns anticlockwise."""
        shapes = [outline(rect.cut(ink)) for rect in rects]
        rows = [np.rot90(shape, turns).ravel() for shape in shapes for turns in range(4)]
        return cls(np.stack(rows), np.outer(elongations(np.array(rects)), (1, -1, 1, -1)).ravel())

    def closest(self, others: Outlines) -> tuple[Array, Array]:
        """For each of these outlines, its best correlation with one of the others, and that one's row."""
        alike = self.shapes @ others.shapes.T
        alike *= abs(self.elongations[:, None] - others.elongations.astype(np.float32)) < ELONGATION_TOLERANCE
        return alike.max(axis=1), alike.argmax(axis=1)
