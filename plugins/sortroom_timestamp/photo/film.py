"""Reading the date that a film camera burns into the negative.

The imprint is red or orange light added to the scene, in seven-segment or dot-matrix digits. The
recogniser reads the digits but loses the spaces and the apostrophe, so those come from the pixels.
"""

import re
from collections import defaultdict
from itertools import pairwise

import cv2
import numpy as np

from sortroom import imaging
from sortroom.dates import Grammar
from sortroom.imaging import Pixels, Reading, Region
from sortroom_timestamp.imprints import imprinted_date
from sortroom_timestamp.stamp import Stamp

_DIGITS = "0123456789"
_STRETCH = 1.25  # at their own width, two narrow ones in a row are read as one
_STROKE = 13  # pixels of strip: wider than any stroke, so that the scene's colour is taken off
_GLOW = 35  # levels of red over blue: more than the colour noise of film or of a JPEG
_GLOW_QUANTILES = (0.6, 0.985)  # most of a strip is scene, and a few hundredths are strokes
_DIGIT_GAP = 2.0  # line heights: a one-digit month stands three cells from a one-digit day
_DIGIT_HEIGHTS = (18, 42)  # pixels of strip
_LONGEST = 9  # line heights: nine cells, with room to spare
_CELL = 26  # pixels of strip from one digit to the next
_GROUP_GAP = 1.35  # times the step between the two digits of one number
_SUPPORT = 0.95  # the probabilities of the least certain digit, summed over the views that agree
_APOSTROPHE = 0.2  # how much more glow there is high up than low down, from 0 to 1


def glow(picture: Pixels, *, reddest: bool = False) -> Pixels | None:
    """Show warm strokes as black on white, or return None if there are none."""
    red, green, blue = cv2.split(cv2.GaussianBlur(picture, (0, 0), 0.7).astype(np.float32))
    warmth = red - (np.maximum(green, blue) if reddest else blue)
    strokes = cv2.morphologyEx(warmth, cv2.MORPH_TOPHAT, np.ones((_STROKE, _STROKE), np.uint8))
    low, high = np.quantile(strokes, _GLOW_QUANTILES)
    if high < _GLOW or high <= low:
        return None
    return np.asarray(255 - 255 * np.clip((strokes - low) / (high - low), 0, 1), np.uint8)


def read_imprint(image: Pixels, region: Region, grammar: Grammar) -> Stamp | None:
    """Read a region either way up. Segmented digits read both ways, so its apostrophe or place decides."""
    if region.length > _LONGEST * region.height or glow(imaging.cut(image, region)) is None:
        return None
    region = _with_all_digits(image, region)
    first = _read_one_way(image, region, grammar)
    if first and "'" in first.text:
        return first
    second = _read_one_way(image, region.turned(2), grammar)
    if second and "'" in second.text:
        return second
    from_middle = region.x - image.shape[1] / 2, region.y - image.shape[0] / 2
    is_at_foot = region.axes[1] @ from_middle > 0  # where a date back prints
    return first if is_at_foot or not (first and second) or first.text == second.text else None


def _with_all_digits(image: Pixels, region: Region) -> Region:
    """Lengthen a region over glowing digits that stand too far off for the detector to join them."""
    wide = region.grown(_DIGIT_GAP * region.height, 0)
    warm = glow(imaging.cut(image, wide))
    if warm is None:
        return region
    x, _, width, height, _ = cv2.connectedComponentsWithStats((warm < 128).astype(np.uint8))[2][1:].T
    low, high = _DIGIT_HEIGHTS
    digits = (height >= low) & (height <= high) & (width <= high)
    own = _DIGIT_GAP * region.height / wide.length
    start = ((x[digits] - _STROKE) / warm.shape[1]).min(initial=own)
    end = ((x + width + _STROKE)[digits] / warm.shape[1]).max(initial=1 - own)
    return wide.part(float(start), float(end))


def _read_one_way(image: Pixels, region: Region, grammar: Grammar) -> Stamp | None:
    """Read in colour and by the glow, and keep a date that the views agree on."""
    strip = imaging.cut(image, region, _STRETCH)
    warm = glow(strip)
    if warm is None:
        return None
    support: defaultdict[str, float] = defaultdict(float)
    for view in (strip, warm, glow(strip, reddest=True)):
        reading = imaging.recognise(view, _DIGITS) if view is not None else Reading("")
        if text := _spelled(reading, warm):
            support[text] += min(reading.probabilities)
        if view is warm and (len(support) == 0 or max(support.values()) >= _SUPPORT * len(support)):
            break
    ranked = sorted(support, key=support.__getitem__, reverse=True)
    lead = support[ranked[0]] - sum(support[text] for text in ranked[1:]) / 2 if ranked else 0
    if lead < _SUPPORT or not (written := imprinted_date(ranked[0], grammar, glows=True)):
        return None
    return Stamp("film", written.text, written, None, region.box(image), min(lead / 2, 1))


def _spelled(reading: Reading, warm: Pixels) -> str | None:
    """Part the digits into three numbers at the two widest gaps, and put back the apostrophe."""
    if not 4 <= len(reading.text) <= 7:
        return None
    steps = np.diff(reading.offsets)
    order = np.argsort(steps)
    pitch = float(steps[order[:-2]].mean())
    cuts = [0, *sorted((order[-2:] + 1).tolist()), len(reading.text)]
    numbers = [reading.text[start:end] for start, end in pairwise(cuts)]
    if steps[order[-2]] < _GROUP_GAP * pitch:
        return None
    if max(map(len, numbers)) > 2:  # the apostrophe may have been read as a 1
        return re.sub(r"\b1(?=\d\d\b)", "'", " ".join(numbers))
    marks = {
        index: _apostrophe_before(warm, reading.offsets[: cuts[index] + 1])
        for index in (0, 2)
        if len(numbers[index]) == 2
    }
    year = max(marks, key=marks.__getitem__, default=None)
    if year is not None and marks[year] >= _APOSTROPHE:
        numbers[year] = "'" + numbers[year]
    return " ".join(numbers)


def _apostrophe_before(warm: Pixels, offsets: tuple[float, ...]) -> float:
    """Measure the best column, left of the last of these digits, that glows near its top and no lower."""
    *earlier, middle = (round(offset * warm.shape[1]) for offset in offsets)
    left = max(middle - 2 * _CELL, earlier[-1] + _CELL if earlier else 0)
    right = middle - _CELL // 3
    ink = 1 - warm / 255
    rows = np.flatnonzero(ink.mean(axis=1) > ink.mean(axis=1).max() / 3)
    if right <= left or not rows.size:
        return 0.0
    third = rows[0] + (rows[-1] - rows[0]) // 3 + 1
    high, low = ink[max(rows[0] - 2, 0) : third, left:right], ink[third + 1 : rows[-1] + 1, left:right]
    return float((high.mean(axis=0) - 2 * low.mean(axis=0)).max()) if low.size else 0.0
