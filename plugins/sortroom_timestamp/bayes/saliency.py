"""How likely each pixel is to belong to a stamp: equations 2 to 5."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sortroom_timestamp.bayes.prior import Prior
from sortroom_timestamp.bayes.pyramid import Floats, features

GAMMA = 0.05  # the weight of the picture against the prior (section II.C)
_RIDGE = 1e-3  # squared grey levels; a grey picture's three channels make the covariance singular
_RELATIVE_RIDGE = 1e-4  # of the mean variance; the same, at the precision of 32-bit floats
_BIN_COLOURS = ((0.03, (0, 0, 255)), (0.02, (0, 200, 0)), (0.01, (255, 255, 0)))  # figure 1


def rarity(image: NDArray[Any]) -> Floats:
    """Return -log p(L|G) for each pixel, under a Gaussian fitted to the picture (eq. 3 and 4)."""
    samples = features(image).reshape(-1, image.shape[0] * image.shape[1])
    samples -= samples.mean(axis=1, keepdims=True)
    covariance = (samples @ samples.T).astype(np.float64) / samples.shape[1]
    ridge = _RIDGE + _RELATIVE_RIDGE * covariance.diagonal().mean()
    factor = np.linalg.cholesky(covariance + ridge * np.eye(len(covariance)))
    whitened = np.linalg.inv(factor).astype(np.float32) @ samples
    distances: Floats = np.einsum("fp,fp->p", whitened, whitened)
    return distances.reshape(image.shape[:2]) / np.float32(2)


def log_saliency(rare: Floats, prior: Prior) -> Floats:
    """Return log S(X) of equation 5, from the map that `rarity` gives."""
    return np.asarray(GAMMA * rare + (1 - GAMMA) * np.log(prior.at_size(rare.shape)), np.float32)


def top(saliency: Floats, share: float) -> NDArray[np.bool_]:
    """Mark the most salient `share` of the pixels."""
    return np.asarray(saliency > np.quantile(saliency, 1 - share))


def painted(saliency: Floats) -> NDArray[np.uint8]:
    """Draw the map in grey, with the top 1% yellow, 2% green and 3% blue, as in figure 1."""
    low, high = np.quantile(saliency, (0, 0.99))
    grey = np.clip((saliency - low) / max(high - low, 1e-6) * 255, 0, 255).astype(np.uint8)
    picture = np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), dtype=np.uint8)
    for share, colour in _BIN_COLOURS:
        picture[top(saliency, share)] = colour
    return picture
