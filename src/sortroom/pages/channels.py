"""Comparing the channels of an RGB picture, which NumPy's `min` and `ptp` do twenty times as slowly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def darkest_channel(rgb: NDArray[Any]) -> NDArray[Any]:
    """Tones in which yellow is ink too."""
    return np.asarray(np.minimum(np.minimum(rgb[..., 0], rgb[..., 1]), rgb[..., 2]))


def channel_spread(rgb: NDArray[Any]) -> NDArray[Any]:
    """How far each pixel is from grey."""
    return np.asarray(np.maximum(np.maximum(rgb[..., 0], rgb[..., 1]), rgb[..., 2]) - darkest_channel(rgb))
