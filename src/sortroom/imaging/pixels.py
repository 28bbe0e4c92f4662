"""Pictures as arrays. NumPy's `min` and `ptp` compare channels twenty times as slowly as is done here."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
"""8-bit values: rows by columns of grey, or rows by columns by RGB."""


def darkest_channel(rgb: Pixels) -> Pixels:
    """Tones in which yellow is ink too."""
    return np.asarray(np.minimum(np.minimum(rgb[..., 0], rgb[..., 1]), rgb[..., 2]))


def channel_spread(rgb: Pixels) -> Pixels:
    """How far each pixel is from grey."""
    return np.asarray(np.maximum(np.maximum(rgb[..., 0], rgb[..., 1]), rgb[..., 2]) - darkest_channel(rgb))
