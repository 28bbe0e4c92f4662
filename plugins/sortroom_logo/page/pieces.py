"""An upright page taken apart into connected pieces of print."""

from functools import cached_property

import cv2
import numpy as np

from sortroom_logo.ink import PRINTED, Array, Rect, opened

# Pixels of the working view (120 dpi). A speck is smaller than a full stop, a letter larger than a comma.
SPECK_AREA, LETTER_AREA = 6, 18
# Pixels: the height of body text from about 6 to 14 points.
GLYPH_RANGE = (7.0, 18.0)
# Pixels: a rule is at least an inch long and under 1.5 mm thick.
RULE_LENGTH, RULE_THICKNESS = 120, 8
# Pixels: a punch hole is 5 to 9 mm across, and within 15 mm of an edge.
HOLE_SIZES, HOLE_MARGIN = (23, 43), 70
# A piece that is lower than this in glyphs, or fills less of its box, may as well be part of a worn logo.
FRAGMENT_HEIGHT, FRAGMENT_FILL = 0.6, 0.25
# Glyphs: up to the first height a piece is a letter, and from the second it is not.
LARGE_HEIGHTS = (1.3, 2.5)


class Pieces:
    """The print on a page, without its rules, frames and specks."""

    def __init__(self, ink: Array) -> None:
        printed = _without_rules(cv2.threshold(ink, PRINTED, 1, cv2.THRESH_BINARY)[1])
        where, owner, boxes, area = _connected(printed)
        sides = boxes[:, 2:] - boxes[:, :2]
        is_letter = area >= LETTER_AREA
        self._letters: Array = boxes[is_letter]
        heights = sides[:, 1]
        self.glyph = _usual(heights[is_letter])
        """The height of the usual letter, in pixels."""
        wanted = (area >= SPECK_AREA / 2) & ~_is_frame(sides, area, self.glyph, max(ink.shape))
        wanted &= ~_is_punch_hole(boxes, area, ink.shape)
        self.boxes: Array = boxes[wanted & (area >= SPECK_AREA)]
        """Left, top, right and bottom of each piece."""
        shades = np.interp(heights / self.glyph, LARGE_HEIGHTS, (1, 255))
        is_fragment = (heights < FRAGMENT_HEIGHT * self.glyph) | (area < FRAGMENT_FILL * sides.prod(axis=1))
        shades = np.maximum(shades, 160 * is_fragment) * wanted
        self.largeness: Array = np.zeros(ink.shape, np.uint8)
        """1 on letters, 160 on fragments, up to 255 on pieces that are much taller, and 0 on paper."""
        self.largeness.ravel()[where] = shades.astype(np.uint8)[owner]
        self.mask: Array = cv2.threshold(self.largeness, 0, 1, cv2.THRESH_BINARY)[1]
        self.half = _halved(self.mask)

    def depth(self, rect: Rect, turns: int = 0) -> float:
        """How far down `rect` lies, from 0 to 1, once the page is given so many quarter turns.

        It is the lesser of its depth on the page and in the print, since a receipt may lie anywhere
        on the glass.
        """
        axis = 1 - turns % 2
        position = rect.centre[axis]
        depths = [position / self.mask.shape[1 - axis]]
        if self._print_extent is not None:
            first, last = self._print_extent[:, axis]
            depths.append(min(max((position - first) / (last - first), 0), 1))
        return float(min(depths) if turns in (0, 1) else 1 - max(depths))

    @cached_property
    def _print_extent(self) -> Array | None:
        """The top left and bottom right corner of the print, but for stray marks."""
        if not len(self._letters):
            return None
        return np.asarray(np.percentile(self._letters.reshape(-1, 2), (1, 99), axis=0))


def _halved(mask: Array) -> Array:
    return np.ascontiguousarray(cv2.dilate(mask, np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2])


def _without_rules(mask: Array) -> Array:
    """Drop long thin lines, which tie a logo to the rest of a form."""
    half, length, thickness = _halved(mask), RULE_LENGTH / 2, RULE_THICKNESS / 2
    rules = opened(half, length, 1) & (1 - opened(half, 1, thickness))
    rules |= opened(half, 1, length) & (1 - opened(half, thickness, 1))
    doubled = cv2.resize(rules, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    return cv2.subtract(mask, doubled[: mask.shape[0], : mask.shape[1]])


def _connected(mask: Array) -> tuple[Array, Array, Array, Array]:
    """The printed pixels, the piece that each belongs to, and the pieces' boxes and areas.

    OpenCV's own statistics visit the blank pixels too, which takes several times as long.
    """
    count, labels = cv2.connectedComponents(mask)
    where = np.flatnonzero(mask.view(bool)).astype(np.int32)
    owner = labels.ravel()[where].astype(np.intp) - 1
    rows = where // mask.shape[1]
    edges = np.zeros((4, count - 1), np.int32)
    edges[:2] = max(mask.shape)
    for axis, positions in enumerate((where - rows * mask.shape[1], rows)):
        np.minimum.at(edges[axis], owner, positions)
        np.maximum.at(edges[axis + 2], owner, positions + 1)
    return where, owner, edges.T, np.bincount(owner, minlength=count - 1)


def _usual(lengths: Array) -> float:
    return float(np.clip(np.median(lengths) if len(lengths) else 0, *GLYPH_RANGE))


def _is_punch_hole(boxes: Array, area: Array, shape: tuple[int, ...]) -> Array:
    """Solid discs of the right size in a margin."""
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    round_ = (abs(width - height) <= 0.15 * width) & (abs(area / (width * height) - np.pi / 4) < 0.05)
    margin = np.minimum(boxes[:, :2], shape[::-1] - boxes[:, 2:]).min(axis=1) < HOLE_MARGIN
    return np.asarray(round_ & margin & (width >= HOLE_SIZES[0]) & (width <= HOLE_SIZES[1]))


def _is_frame(sides: Array, area: Array, glyph: float, page: int) -> Array:
    """Pieces that span half the page, are nearly hollow, or are slanted rules."""
    long, short = sides.max(axis=1), sides.min(axis=1)
    hollow = (long > 8 * glyph) & (area < 0.02 * long * short)
    return np.asarray(
        (long > max(0.5 * page, 40 * glyph)) | hollow | ((long > 6 * glyph) & (long > 14 * short))
    )
