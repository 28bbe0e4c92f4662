"""A pose is the 3x3 matrix that takes a template's pixels to the page's."""

from math import atan2, pi, sqrt

import cv2
import numpy as np

from sortroom_logo.ink import Array, Rect


def similarity(zoom: complex, source: complex, target: complex) -> Array:
    """Scale and turn by `zoom`, with points as complex numbers, so that `source` lands on `target`."""
    shift = target - zoom * source
    return np.array([[zoom.real, -zoom.imag, shift.real], [zoom.imag, zoom.real, shift.imag], [0, 0, 1]])


def onto(source: Rect, target: Rect, turns: int = 0) -> Array:
    """Lay one rectangle on another, after so many quarter turns clockwise."""
    zoom = sqrt(target.area / source.area) * 1j**turns
    return similarity(zoom, complex(*source.centre), complex(*target.centre))


def reduction(factor: float) -> Array:
    """From the pixels of a picture that was made `factor` times smaller, to the original's."""
    return similarity(factor, -0.5 - 0.5j, -0.5 - 0.5j)


def scale_of(pose: Array) -> float:
    return sqrt(abs(pose[0, 0] * pose[1, 1] - pose[0, 1] * pose[1, 0]))


def turns_of(pose: Array) -> int:
    """The nearest number of quarter turns clockwise."""
    return round(atan2(pose[1, 0], pose[0, 0]) / (pi / 2)) % 4


def placed(rect: Rect, pose: Array) -> Rect:
    """The upright rectangle around where `rect` lands."""
    left, top, right, bottom = rect
    corners = np.array([[left, right, right, left], [top, top, bottom, bottom], [1.5] * 4]) - 0.5
    x, y, w = pose @ corners
    xs, ys = (x / w + 0.5).tolist(), (y / w + 0.5).tolist()
    return Rect(round(min(xs)), round(min(ys)), round(max(xs)), round(max(ys)))


def patch(picture: Array, pose: Array, shape: tuple[int, ...], paper: int = 0) -> Array:
    """What lies under a template of this shape. Large print is sampled finely and then averaged."""
    fineness = min(max(round(scale_of(pose)), 1), 4)
    height, width = shape[:2]
    fine = cv2.warpPerspective(
        picture,
        pose @ reduction(1 / fineness),
        (width * fineness, height * fineness),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(paper,) * 3,
    )
    return cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)
