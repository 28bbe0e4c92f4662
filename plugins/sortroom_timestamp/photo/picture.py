"""Telling a photograph from paper, and finding a print on the scanner's glass."""

from itertools import pairwise

import cv2
import numpy as np

from sortroom import WHOLE, Box, Page

_SIDE = 400  # pixels: at this size, a window of five closes over print
_EVEN = 20  # grey levels from the paper's own
_PAPER_SHARE = 0.62  # of the page; the darkest receipt measured has 0.67
_PAPER_LEVEL = 150  # grey; recycled and thermal paper reach 200
_MID_TONES = 0.3  # of a print's area: black-and-white scans have next to none
_SMALLEST_PRINT = 0.08  # of the page: 9 by 13 cm is 0.19 of A4
_FILLED = 0.7  # of its box: a print's sky may be as white as the paper


def looks_like_paper(page: Page) -> bool:
    """Tell whether the page is mostly one light tone, apart from thin marks."""
    ground = _ground(page)
    level = np.median(ground[::2, ::2])
    return bool(
        level >= _PAPER_LEVEL
        and cv2.inRange(ground, level - _EVEN, level + _EVEN).mean() >= 255 * _PAPER_SHARE
    )


def lines_on_paper(page: Page, within: Box = WHOLE) -> int:
    """Count the rows of print on a pale, even ground. Grass and cloth chain into lines too."""
    ground, view = _ground(page), page.upright
    depths = sorted(
        (phrase.top, phrase.size)
        for phrase in view.layout.print
        if within.holds_middle_of(box := view.to_displayed(phrase.box))
        and (under := ground[box.slices(ground.shape)]).size
        and under.mean() >= _PAPER_LEVEL
        and under.std() <= _EVEN / 2
    )
    return bool(depths) + sum(lower - upper > size for (upper, size), (lower, _) in pairwise(depths))


def has_tones(page: Page) -> bool:
    """Tell whether there is more to the page than ink and white paper."""
    return bool(np.mean(_ground(page) < 255 - _EVEN / 2) >= _MID_TONES / 10)


def print_on(page: Page) -> Box | None:
    """Return where a photograph lies on a white page, if one does."""
    ground = _ground(page)
    solid = cv2.inRange(ground, 0, np.quantile(ground[::2, ::2], 0.9) - _EVEN)
    if solid.mean() < 255 * _SMALLEST_PRINT:
        return None
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    x, y, width, height = cv2.boundingRect(max(outlines, key=cv2.contourArea))
    inside = np.s_[y : y + height, x : x + width]
    toned = np.mean((ground[inside] > _EVEN) & (solid[inside] > 0))
    if (
        width * height < _SMALLEST_PRINT * ground.size
        or solid[inside].mean() < 255 * _FILLED
        or toned < _MID_TONES
    ):
        return None
    return Box(x / ground.shape[1], y / ground.shape[0], width / ground.shape[1], height / ground.shape[0])


def _ground(page: Page) -> cv2.typing.MatLike:
    return cv2.morphologyEx(page.grey(longest=_SIDE), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
