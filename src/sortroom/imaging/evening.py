"""A page as print on white paper, whatever lay behind it, shaded it or faded it."""

import cv2
import numpy as np

from sortroom.findings import WHOLE, Box
from sortroom.imaging.pixels import Pixels

_GROUND_DPI = 50  # light and backing change slowly, so they are measured on a small copy
_GROUND_INCHES = 0.3  # wider than any stroke of print, so that closing over it leaves the paper
_WHITE = 240  # grey level from which a ground needs no evening
_DARKEST_GROUND = 25  # grey levels: dividing by less would make print of a black lid's noise
_FULL_INK, _FAINTEST_INK = 150, 30  # grey levels under the paper: print that needs no help, and grain
_INK_SHARE = 0.0003  # of the page: a few words, whose darkest pixels stand for its print
_PRINTED = 170  # grey level, once evened
_BORDER_INCHES = 0.15  # left round the print


def without_ground(grey: Pixels, dpi: float) -> Pixels:
    """Divided by its own paper. That turns shadows, a scanner's bed and a grey backing white."""
    step = max(round(dpi / _GROUND_DPI), 1)
    window = np.ones((round(_GROUND_INCHES * dpi / step) | 1,) * 2, np.uint8)
    ground = cv2.morphologyEx(cv2.blur(grey[::step, ::step], (3, 3)), cv2.MORPH_CLOSE, window)
    if ground.min() >= _WHITE:
        return grey
    ground = cv2.resize(ground, grey.shape[::-1])
    return np.asarray(np.where(ground > _DARKEST_GROUND, cv2.divide(grey, ground, scale=255), np.uint8(255)))


def evened(grey: Pixels, dpi: float) -> Pixels:
    """Without its ground, and with faint print made black."""
    plain = without_ground(grey, dpi)
    counts = np.cumsum(cv2.calcHist([plain[::2, ::2]], [0], None, [256], [0, 256]))
    darkest, paper = np.searchsorted(counts, (_INK_SHARE * counts[-1], counts[-1] / 2))
    if paper - darkest >= _FULL_INK:
        return plain
    levels = np.interp(np.arange(256), (paper - max(paper - darkest, _FAINTEST_INK), paper), (0, 255))
    return cv2.LUT(plain, levels.astype(np.uint8))


def printed_part(even: Pixels, dpi: float) -> Box:
    """What holds all the print of an evened page: the paper, cut out of whatever surrounds it."""
    ink: Pixels = (even < _PRINTED).astype(np.uint8)
    rule = round(dpi)  # an inch: the paper's own edges leave lines that long
    for shape in ((1, rule), (rule, 1)):
        ink = cv2.subtract(ink, cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)))
    left, top, width, height = cv2.boundingRect(ink)
    border, (rows, columns) = _BORDER_INCHES * dpi, even.shape
    corners = ((left - border, top - border), (left + width + border, top + height + border))
    return Box.around((x / columns, y / rows) for x, y in corners) if width else WHOLE
