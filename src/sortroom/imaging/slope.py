"""The slope of a page that lies too askew for its glyphs to chain into phrases."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_STEEPEST, _STEP = 24, 0.5  # degrees
_FEWEST_GLYPHS = 30
_CLEAR_LEAD = 1.25  # how much better the glyphs must line up than they do level


def steep_slope(glyphs: NDArray[Any]) -> float:
    """Degrees clockwise at which the glyphs line up best, along either side of the page. 0 if in doubt."""
    if len(glyphs) < _FEWEST_GLYPHS:
        return 0.0
    x, y = (glyphs[:, :2] + glyphs[:, 2:] / 2).T
    band = np.median(glyphs[:, 3]) / 2

    def alignment(degrees: float) -> int:
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        bands = (((each - each.min()) / band).astype(int) for each in (y * cos - x * sin, x * cos + y * sin))
        return max(int(np.square(np.diff(np.bincount(each))).sum()) for each in bands)

    best = max(np.arange(-_STEEPEST, _STEEPEST + _STEP, _STEP).tolist(), key=alignment)
    return float(best) if alignment(best) > _CLEAR_LEAD * alignment(0) else 0.0
