"""Telling marks of one shape apart by Jabber's colour features."""

import cv2
import numpy as np

from sortroom.imaging import channel_spread, darkest_channel
from sortroom_logo.ink import Array
from sortroom_logo.jabber.classifier import colour_features

# A mark has colour if this share of it has RGB channels this far apart, which fringes do not reach.
COLOURED_SHARE, COLOURED_SPREAD = 0.04, 36
# Degrees between two colourings. Printers and lamps shift a colour by less than the first; at the
# second, one of two twins is clearly the nearer.
OTHER_COLOUR, COLOUR_MARGIN = 50.0, 15.0


def colouring(rgb: Array) -> Array:
    """The colour features of a mark on white paper. Empty if it has no colour."""
    soft = cv2.blur(rgb, (3, 3))
    if np.mean(channel_spread(soft) > COLOURED_SPREAD) < COLOURED_SHARE:
        return np.empty(0, np.float32)
    return colour_features(soft)


def colour_distance(first: Array, second: Array) -> float | None:
    """The angle between two colourings, which paleness does not change. None unless both have colour."""
    if not (first.size and second.size):
        return None
    weights = np.repeat((1.0, 0.5), 8)  # a deviation has no sign, so it says less about the hue
    first, second = first * weights, second * weights
    cosine = first @ second / (np.linalg.norm(first) * np.linalg.norm(second))
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def on_white(rgb: Array, paper: Array) -> Array:
    """Take out the tint of the paper and the lamp, as seen in the lightest pixels of `paper`."""
    pixels = paper.reshape(-1, 3)
    lightness = darkest_channel(pixels)
    white = np.median(pixels[lightness >= np.percentile(lightness, 80)], axis=0)
    gains = 255 / np.maximum(white, 1)
    lightened = rgb * gains
    return np.asarray(np.minimum(lightened, 255), np.uint8)
