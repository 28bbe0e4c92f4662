"""Whether a page has anything on it that someone would miss."""

import cv2
import numpy as np

from sortroom.imaging.evening import evened
from sortroom.imaging.pixels import Pixels
from sortroom.imaging.ppocr import cut, detect, recognise

DPI = 100  # lengths here are in its pixels
_EDGE = 0.02  # of each side, where a scanner leaves shadows
_CLEAR_INK, _FAINT_INK = 60, 15  # grey levels under the paper: above show-through, and above its grain
_LEAST_INK = 40  # pixels: less than one short word in small type
_MUCH_INK = 12_000  # pixels: more than holes and creases come to
_CREASE_WIDTH = 3  # on average: a line of the smallest type is thicker
_CREASE_SHAPE = 12  # length over breadth, of a crease or a piece of one
_CREASE_SHARE = 0.6  # of the page's shorter side: two that cross are no signature either
_HOLE_SIDES = (12, 35)  # 3 to 9 mm
_HOLE_MARGIN = 110  # from the nearest edge: holes are punched within an inch of it
_DETECTED_SIDE = 960  # pixels for PP-OCR's detector
_TRIED_LINES, _LEGIBLE, _SURE = 4, 4, 0.9  # show-through is mirrored, and reads as nothing so long and sure


def is_blank(grey: Pixels, dpi: float) -> bool:
    """Specks, punch holes, creases, shadows and show-through are nothing. Faint print is something."""
    rows, columns = (round(_EDGE * side) for side in grey.shape)
    inner = grey[rows : grey.shape[0] - rows, columns : grey.shape[1] - columns]
    depth = cv2.subtract(cv2.dilate(inner, np.ones((9, 9), np.uint8)), inner)
    clear = (depth > _CLEAR_INK).astype(np.uint8)
    if cv2.countNonZero(clear) > _MUCH_INK or _has_marks(clear):
        return False
    return not (_has_marks((depth > _FAINT_INK).astype(np.uint8)) and _is_legible(evened(inner, dpi)))


def _has_marks(ink: Pixels) -> bool:
    """Anything as large as a word that is neither a punch hole nor a crease."""
    words = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((4, 4), np.uint8))
    x, y, width, height, area = cv2.connectedComponentsWithStats(words)[2][1:].T
    shorter, longer = np.minimum(width, height), np.maximum(width, height)
    to_edge = np.min([x, y, ink.shape[1] - x - width, ink.shape[0] - y - height], axis=0)
    is_round = (longer - shorter <= 4) & (width >= _HOLE_SIDES[0]) & (width <= _HOLE_SIDES[1])
    is_hole = is_round & (to_edge + width <= _HOLE_MARGIN)
    is_straight = (longer >= _CREASE_SHAPE * shorter) | (longer >= _CREASE_SHARE * min(ink.shape))
    is_crease = is_straight & (area <= _CREASE_WIDTH * (width + height))
    return bool(area[(shorter >= 4) & (area >= 20) & ~(is_hole | is_crease)].sum() >= _LEAST_INK)


def _is_legible(even: Pixels) -> bool:
    longest = sorted(detect(even, _DETECTED_SIDE), key=lambda line: line.length, reverse=True)[:_TRIED_LINES]
    readings = (recognise(cut(even, line.turned(turns))) for turns in (0, 2) for line in longest)
    return any(reading.legibility >= _LEGIBLE and reading.confidence >= _SURE for reading in readings)
