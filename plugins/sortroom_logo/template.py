"""A mark at a standard size, ready to be laid over a page."""

from functools import cached_property
from math import sqrt

import cv2
import numpy as np

from sortroom_logo.ink import PRINTED, Array, Rect, band, blurred, resized

# Pixels: a template covers the area of a square with this side, at which halftone dots have merged.
SIZE = 76
# Pixels: a long name is enlarged towards this height, so that its letters stay apart.
LEAST_HEIGHT = 26
# Pixels of paper around it, so that its outer edges count as detail.
MARGIN = 6
# Sigmas in pixels: the band that holds a logo's strokes, but neither toner noise nor its silhouette.
DETAIL = (1.0, 2.5)
# Detail is evened out over this sigma in pixels, down to this strength in ink levels.
EVENING, FAINT_DETAIL = 4.0, 10.0
# The core is what lies deeper in the mark than this share of the greatest depth.
CORE_DEPTH = 0.3
# Length of all edges over SIZE. A triangle has 3, a ring with initials 9 and a coat of arms 20.
PLAIN, DISTINCTIVE = 7.0, 11.0
# Share of its box that a disc fills, less a little; and the deviation of an even tone, over its mean.
BOX_OR_DISC, EVEN_TONE = 0.76, 0.12
# Fine print takes this share of a mark's height, at most these pixels, and less than this share of its ink.
FOOT, FINE_PRINT_HEIGHT, FOOT_INK = 0.22, 11, 0.25


def detail(ink: Array) -> Array:
    """The strokes of a picture, with pale ones as strong as dark ones."""
    strokes = band(ink, *DETAIL)
    return np.asarray(strokes / np.sqrt(blurred(strokes * strokes, EVENING) + FAINT_DETAIL**2))


class Template:
    def __init__(self, ink: Array) -> None:
        self.ink = ink
        self.rect = Rect.of(ink).grown(-MARGIN)

    @classmethod
    def of(cls, ink: Array) -> Template:
        """From a mark of any size, cut close."""
        zoom = SIZE / sqrt(ink.size)
        return cls(np.pad(resized(ink, min(max(zoom, LEAST_HEIGHT / min(ink.shape)), 1.5 * zoom)), MARGIN))

    @cached_property
    def detail(self) -> Array:
        return detail(self.ink)

    @cached_property
    def body(self) -> Array:
        """A mask of the convex hull, and a rim around it. Print beyond it is not the logo's concern."""
        return cv2.dilate(self._hull, np.ones((5, 5), np.uint8)) > 0

    @cached_property
    def core(self) -> Array:
        """A mask of the inside, where two marks in the same frame differ."""
        return self._depth > CORE_DEPTH

    @cached_property
    def intricacy(self) -> float:
        """The length of all edges over SIZE. An empty frame counts as one line, however many it has."""
        is_empty = self.ink[self._depth > 2 * CORE_DEPTH].max(initial=0) < PRINTED / 2
        outlines, _ = cv2.findContours(self._printed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return _edge_length(self._hull if is_empty and len(outlines) == 1 else self._printed) / SIZE

    @property
    def is_plain(self) -> bool:
        return self.intricacy < PLAIN

    @cached_property
    def pieces(self) -> Array:
        """Each connected piece of print by its number, and 0 on paper."""
        return cv2.connectedComponents(self._printed)[1]

    @cached_property
    def fine_print(self) -> Array:
        """A mask of the foot, where a box drawn around a logo takes in an address line that varies."""
        line = self.rect.bottom - min(round(FOOT * self.rect.height), FINE_PRINT_HEIGHT)
        above, foot = self._printed[:line], self._printed[line:]
        mask = np.zeros(self.ink.shape, bool)
        mask[line:] = foot.sum() < FOOT_INK * self._printed.sum() and _edge_length(above) > PLAIN * SIZE
        return mask

    @cached_property
    def ornateness(self) -> float:
        """The intricacy of its largest piece, which is high for a crest and low for words or a frame."""
        areas = np.bincount(self.pieces.ravel())[1:]
        if not len(areas) or self.rect.width > 2 * self.rect.height:
            return 0.0
        return _edge_length((self.pieces == 1 + areas.argmax()).astype(np.uint8)) / SIZE

    @cached_property
    def is_featureless(self) -> bool:
        """Whether it is blank, a line, or a solid box or disc, as any redaction or punch hole is."""
        is_line = min(self.rect.width, self.rect.height) < 0.8 * LEAST_HEIGHT
        if is_line or cv2.countNonZero(self._printed) < SIZE:
            return True
        width, height = cv2.minAreaRect(cv2.findNonZero(self._hull))[1]
        is_box_or_disc = cv2.countNonZero(self._hull) > BOX_OR_DISC * (width + 1) * (height + 1)
        inside = blurred(self.ink, 1.5)[cv2.erode(self._hull, np.ones((9, 9), np.uint8)) > 0]
        return is_box_or_disc and (not inside.size or bool(inside.std() < EVEN_TONE * inside.mean()))

    @cached_property
    def _printed(self) -> Array:
        return (self.ink > PRINTED).astype(np.uint8)

    @cached_property
    def _depth(self) -> Array:
        """From 0 at the hull to 1 in the middle."""
        depth = cv2.distanceTransform(self._hull, cv2.DIST_L2, 3)
        return np.asarray(depth / depth.max())

    @cached_property
    def _hull(self) -> Array:
        points = cv2.findNonZero((blurred(self.ink, 1) > PRINTED * 0.75).astype(np.uint8))
        if points is None:
            return np.ones_like(self.ink)
        return cv2.fillConvexPoly(np.zeros_like(self.ink), cv2.convexHull(points), (1,))


def _edge_length(mask: Array) -> float:
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return sum(cv2.arcLength(contour, closed=True) for contour in contours)
