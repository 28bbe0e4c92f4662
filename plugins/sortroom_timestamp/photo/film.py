"""Reading the date that a film camera burns into the negative.

The imprint is red or orange light added to the scene, in seven-segment or dot-matrix digits. The
recogniser reads the digits but loses the spaces and the apostrophe, so those come from the pixels.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

import cv2
import numpy as np

from sortroom import ocr
from sortroom.ocr import Pixels, Reading, Region
from sortroom_timestamp.grammar.dates import Grammar, WrittenDate
from sortroom_timestamp.grammar.imprints import imprinted_date
from sortroom_timestamp.stamp import Stamp

_DIGITS = "0123456789"
_STROKE = 13  # pixels of strip: wider than any stroke, so that the scene's colour is taken off
_GLOW = 35  # levels of red over blue; the faintest imprint measured has 60
_GLOW_QUANTILES = (0.6, 0.985)  # most of a strip is scene, and a few hundredths are strokes
_GROUP_GAP = 1.2  # times the step between the two digits of one number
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
    """Read a region either way up. Upside down, segmented digits are still digits, so an apostrophe decides."""
    first = _read_one_way(image, region, grammar)
    if first and "'" in first.text:
        return first
    second = _read_one_way(image, region.turned(2), grammar)
    return second if second and "'" in second.text else first


def _read_one_way(image: Pixels, region: Region, grammar: Grammar) -> Stamp | None:
    """Read in colour and by the glow, and keep a date that the views agree on."""
    strip = ocr.cut(image, region)
    warm = glow(strip)
    if warm is None:
        return None
    support: defaultdict[str, float] = defaultdict(float)
    for view in (strip, warm, glow(strip, reddest=True)):
        reading = ocr.recognise(view, _DIGITS) if view is not None else Reading("")
        if text := _spelled(reading, warm):
            support[text] += min(reading.probabilities)
        if max(support.values(), default=0) >= _SUPPORT or (view is warm and not support):
            break
    ranked = sorted(support, key=support.__getitem__, reverse=True)
    lead = support[ranked[0]] - sum(support[text] for text in ranked[1:]) / 2 if ranked else 0
    written: WrittenDate | None = imprinted_date(ranked[0], grammar, glows=True) if lead >= _SUPPORT else None
    return (
        Stamp("film", written.text, written, None, region.box(image), min(lead / 1.5, 0.9))
        if written
        else None
    )


def _spelled(reading: Reading, warm: Pixels) -> str | None:
    """Part the digits into three numbers at the two widest gaps, and put back the apostrophe."""
    if not 4 <= len(reading.text) <= 6:
        return None
    steps = np.diff(reading.offsets)
    order = np.argsort(steps)
    pitch = float(steps[order[:-2]].mean())
    cuts = [0, *sorted((order[-2:] + 1).tolist()), len(reading.text)]
    numbers = [reading.text[start:end] for start, end in pairwise(cuts)]
    if steps[order[-2]] < _GROUP_GAP * pitch or max(map(len, numbers)) > 2:
        return None
    marks = {
        index: _apostrophe_before(warm, reading.offsets[cuts[index]], pitch)
        for index in (0, 2)
        if len(numbers[index]) == 2
    }
    year = max(marks, key=marks.__getitem__, default=None)
    if year is not None and marks[year] >= _APOSTROPHE:
        numbers[year] = "'" + numbers[year]
    return " ".join(numbers)


def _apostrophe_before(warm: Pixels, offset: float, pitch: float) -> float:
    """Measure the best column, left of a digit, that glows near its top and nowhere lower."""
    left, right = (max(round((offset - steps * pitch) * warm.shape[1]), 0) for steps in (1.1, 0.3))
    ink = 1 - warm / 255
    rows = np.flatnonzero(ink.mean(axis=1) > ink.mean(axis=1).max() / 3)
    if right <= left or not rows.size:
        return 0.0
    third = rows[0] + (rows[-1] - rows[0]) // 3 + 1
    high, low = ink[max(rows[0] - 2, 0) : third, left:right], ink[third + 1 : rows[-1] + 1, left:right]
    return float((high.mean(axis=0) - 2 * low.mean(axis=0)).max()) if low.size else 0.0
