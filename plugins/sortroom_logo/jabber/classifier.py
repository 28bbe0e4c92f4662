"""Logo classification by colour and texture with naive Bayes.

M. S. Jabber, "Documents Image Classification and Retrieval Based on Logo Recognition". The steps are
those of its algorithm in section 8.2. docs/logo-method.md lists where we depart from it.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from sortroom_logo.ink import Array, closed
from sortroom_logo.jabber.runlength import run_length_features, run_length_matrix

# Pixels: section 7.A.
SIDE = 128
# The article does not say. With 256 levels, the least noise would end every run.
GREY_LEVELS = 8
# Altered copies of the one sample, from which its variances are estimated.
COPIES = 24
# Smallest deviation of a colour feature (Lab units) and of a texture feature (natural logarithms).
LEAST_DEVIATION = np.repeat((1.5, 0.15), (16, 14))


def colour_features(rgb: Array) -> Array:
    """Step 3.1: the mean of a and b in each of four parts, then their deviations. 16 numbers.

    scikit-image stands in for equations 1 to 4, since 1 and 4 are misprinted.
    """
    from skimage.color import rgb2lab  # slow to import, and black-and-white mail never needs it

    half = SIDE // 2
    chroma = rgb2lab(_standard(rgb).astype(np.float32) / 255)[..., 1:]
    parts = chroma.reshape(2, half, 2, half, 2).transpose(0, 2, 4, 1, 3).reshape(8, -1)
    return np.concatenate([parts.mean(axis=1), parts.std(axis=1)])


def texture_features(rgb: Array) -> Array:
    """Step 3.2: seven run-length features at 0 and at 45 degrees. 14 numbers."""
    grey = cv2.cvtColor(_standard(rgb), cv2.COLOR_RGB2GRAY) // (256 // GREY_LEVELS) + 1
    return np.concatenate([run_length_features(run_length_matrix(grey, GREY_LEVELS, d)) for d in (0, 45)])


def features(rgb: Array) -> Array:
    """Steps 2 and 3. Texture varies by factors, so its logarithm is what a Gaussian fits."""
    standard = _cleaned(_standard(rgb))
    return np.concatenate([colour_features(standard), np.log(texture_features(standard))])


def describe(rgb: Array) -> Array:
    """The mean and the deviation of each feature for the class that this one sample stands for."""
    chance = np.random.default_rng(0)
    seen = np.array([features(rgb), *(features(_altered(rgb, chance)) for _ in range(COPIES))])
    return np.stack([seen.mean(axis=0), np.hypot(seen.std(axis=0), LEAST_DEVIATION)])


@dataclass(frozen=True)
class NaiveBayes:
    classes: Array
    """What `describe` returns, for each class."""

    def posteriors(self, rgb: Array) -> Array:
        """Step 4: equation 5 with equal priors and one Gaussian for each feature."""
        means, deviations = self.classes[:, 0], self.classes[:, 1]
        logs = -(0.5 * ((features(rgb) - means) / deviations) ** 2 + np.log(deviations)).sum(axis=1)
        likelihoods = np.exp(logs - logs.max())
        return np.asarray(likelihoods / likelihoods.sum())


def _standard(rgb: Array) -> Array:
    """Step 2."""
    return cv2.resize(rgb, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _cleaned(rgb: Array) -> Array:
    """Not in the article: remove specks, which cut runs short, and divide by the light on the paper."""
    rgb = cv2.medianBlur(rgb, 3)
    light = cv2.blur(closed(rgb.max(axis=2), SIDE / 3, SIDE / 3), (9, 9))
    return cv2.divide(rgb, cv2.merge([light] * 3), scale=255)


def _altered(rgb: Array, chance: np.random.Generator) -> Array:
    """The sample as another scanner might see it: blurred, tinted, brighter or darker, and grainy."""
    picture = cv2.GaussianBlur(_standard(rgb).astype(np.float32), (0, 0), chance.uniform(0.2, 1.0))
    picture = picture * chance.uniform(0.65, 1.15) * chance.normal(1, 0.02, 3) + chance.uniform(-15, 25)
    picture += chance.normal(0, chance.uniform(0, 12), picture.shape)
    return np.asarray(np.clip(picture, 0, 255), np.uint8)
