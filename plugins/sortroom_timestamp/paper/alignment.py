"""Short lines of capitals at any angle, found by letting glyphs of one size vote on a direction."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sortroom.imaging import Region

_ANGLES = np.radians(np.arange(-45, 135, 3))
_SIZES = (11, 44)  # pixels at 150 dpi: rubber type is 2 to 7 mm high
_SAME_SIZE = 1.3  # ratio
_REACH = 5.0  # glyph sizes to each side: a date is about eight long
_OFF_LINE = 0.17  # glyph sizes that a middle may lie beside the line
_FEWEST = 6  # glyphs: 2 MAY 89 has no more
_MARGIN = 0.8  # of the page's width: where the right margin starts
_UPRIGHT = 5  # degrees
_SPACE = 1.4  # times the usual step between glyphs
_MOST_GLYPHS = 500  # beyond this the page is a picture or noise, and the vote would be slow
_MARGINS = (1.2, 0.75)  # glyph sizes along and across, from the line through the middles


def aligned(glyphs: NDArray[Any], width: int, most: int) -> list[Region]:
    """Return up to `most` lines, those with the most glyphs first. Which way they read is not known."""
    sizes = glyphs[:, 2:].max(axis=1)
    fitting = (sizes >= _SIZES[0]) & (sizes <= _SIZES[1])
    if not _FEWEST <= fitting.sum() <= _MOST_GLYPHS:
        return []
    sizes, middles = sizes[fitting], (glyphs[:, :2] + glyphs[:, 2:] / 2)[fitting]
    anchors, others, in_line = _votes(middles, sizes)
    votes = np.add.reduceat(in_line, np.flatnonzero(np.diff(anchors, prepend=-1)), dtype=int)
    lines: list[Region] = []
    while len(lines) < most and votes.max() >= _FEWEST:
        anchor, angle = np.unravel_index(votes.argmax(), votes.shape)
        members = others[(anchors == anchor) & in_line[:, angle]]
        line = _through(middles[members], float(np.median(sizes[members])))
        along, across = ((middles - (line.x, line.y)) @ line.axes.T).T
        votes[(abs(along) < line.length) & (abs(across) < line.height / 2)] = 0
        votes[members] = 0
        if line.x < _MARGIN * width or not _is_serial_number(line, along[members]):
            lines.append(line)
    return lines


def _is_serial_number(line: Region, along: NDArray[Any]) -> bool:
    """Archives stamp a number up the right margin of every page. Unlike a date, it has no spaces."""
    steps = np.diff(np.sort(along))
    return bool(abs(line.angle - 90) <= _UPRIGHT and steps.max() < _SPACE * np.median(steps))


def _votes(middles: NDArray[Any], sizes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """For each near pair of like glyphs, a glyph with itself too, the angles at which they are in line."""
    x, y = ((values[None] - values[:, None]) / sizes[:, None] for values in middles.T)
    ratios = sizes[None] / sizes[:, None]
    steps = np.log(ratios)
    alike = np.abs(steps) <= np.log(_SAME_SIZE)
    anchors, others = np.nonzero(alike & (x**2 + y**2 <= _REACH**2))
    beside = np.outer(y[anchors, others], np.cos(_ANGLES)) - np.outer(x[anchors, others], np.sin(_ANGLES))
    return anchors, others, np.abs(beside) <= _OFF_LINE


def _through(middles: NDArray[Any], size: float) -> Region:
    centre = middles.mean(axis=0)
    direction = np.linalg.svd(middles - centre, full_matrices=False)[2][0]
    along = (middles - centre) @ direction
    x, y = (centre + direction * (along.min() + along.max()) / 2).tolist()
    angle = (float(np.degrees(np.arctan2(direction[1], direction[0]))) + 45) % 180 - 45
    return Region(x, y, float(np.ptp(along)), 0, angle).grown(_MARGINS[0] * size, _MARGINS[1] * size)
