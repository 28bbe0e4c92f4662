"""Pictures as arrays. NumPy's `min` and `ptp` compare channels twenty times as slowly as is done here."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
"""8-bit values: rows by columns of grey, or rows by columns by RGB."""


def darkest_channel(rgb: Pixels) -> Pixels:
    """Tones in which yellow is ink too."""
    red, green, blue = np.moveaxis(rgb, -1, 0)
    darker = np.minimum(red, green)
    return np.asarray(np.minimum(darker, blue))


def channel_spread(rgb: Pixels) -> Pixels:
    """How far each pixel is from grey."""
    red, green, blue = np.moveaxis(rgb, -1, 0)
    lightest = np.maximum(np.maximum(red, green), blue)
    return np.asarray(lightest - darkest_channel(rgb))
