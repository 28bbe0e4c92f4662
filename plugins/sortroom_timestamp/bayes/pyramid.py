"""The steerable pyramid of Simoncelli and Freeman, built in the frequency domain."""

from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

ORIENTATIONS = 6
SCALES = 4
_MARGIN = 8  # pixels of mirrored border, so that opposite edges do not meet in the transform

Floats = NDArray[np.float32]


def features(image: NDArray[Any]) -> Floats:
    """Return the 6 x 4 x 3 = 72 filter amplitudes of an RGB picture, as (72, height, width)."""
    height, width = image.shape[:2]
    below, right = (_padded(side) - side - _MARGIN for side in (height, width))
    padded = cv2.copyMakeBorder(image, _MARGIN, below, _MARGIN, right, cv2.BORDER_REFLECT)
    bands = [band for channel in cv2.split(padded) for band in _amplitudes(channel)]
    return np.stack([band[_MARGIN:-below, _MARGIN:-right] for band in bands])


def _amplitudes(channel: NDArray[Any]) -> list[NDArray[Any]]:
    """Filter each scale at its own resolution, then bring it back to the channel's size."""
    spectrum = cv2.dft(channel.astype(np.float32), flags=cv2.DFT_COMPLEX_OUTPUT)
    bands = []
    for _ in range(SCALES):
        for response in _filters(*spectrum.shape[:2]):
            real, imaginary = cv2.split(cv2.idft(spectrum * response))
            amplitude = cv2.magnitude(real, imaginary) / channel.size
            bands.append(cv2.resize(amplitude, channel.shape[::-1]))
        spectrum = _lower_half(spectrum)
    return bands


@lru_cache(maxsize=2 * SCALES)
def _filters(height: int, width: int) -> Floats:
    """One octave-wide band, split by cos^5 of the angle. One-sided, so it has a quadrature pair."""
    down, across = np.meshgrid(np.fft.fftfreq(height), np.fft.fftfreq(width), indexing="ij")
    octaves = np.log2(np.maximum(np.hypot(down, across), 1e-9) / 0.25)
    radial = np.cos(np.pi / 2 * np.clip(octaves, -1, 1))
    directions = np.pi * np.arange(ORIENTATIONS)[:, None, None] / ORIENTATIONS
    angular = np.maximum(np.cos(np.arctan2(down, across) - directions), 0) ** (ORIENTATIONS - 1)
    return np.repeat((radial * angular)[..., None], 2, axis=-1).astype(np.float32)


def _lower_half(spectrum: NDArray[Any]) -> NDArray[Any]:
    """Keep the low frequencies: the spectrum of the picture at half its size."""
    rows, columns = (np.r_[: side // 4, -side // 4 : 0] for side in spectrum.shape[:2])
    return np.asarray(spectrum[rows][:, columns])


def _padded(side: int) -> int:
    """The least size with room for both margins that can be halved at every scale."""
    step = 1 << (SCALES + 1)
    return -(-(side + 2 * _MARGIN) // step) * step
