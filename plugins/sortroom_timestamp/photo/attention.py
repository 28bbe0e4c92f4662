"""The Bayesian saliency, put to two uses: proposing faint stamps, and judging what is an overlay."""

from functools import cached_property

import cv2
import numpy as np

from sortroom.imaging import Pixels, Region, turned_box
from sortroom_timestamp.bayes.prior import Prior
from sortroom_timestamp.bayes.pyramid import Floats
from sortroom_timestamp.bayes.saliency import log_saliency, rarity, top
from sortroom_timestamp.bayes.segmentation import REGION_SHARE

_SIDE = 208  # pixels: the pyramid's four scales then span the strokes and the body of a usual stamp
_LEVEL = 4.0  # degrees: a scanned print lies a little askew, a sign in the scene usually more
_EDGE = 0.2  # of the picture's height: every stamp measured is within 0.17 of the top or bottom
_CORNER = 0.1  # of the picture, from both edges
_KNOWN_PLACE = 0.02  # share of the prior's stamps that makes any other place a stamp's
_RARER_THAN = 0.6  # share of the picture: an overlay is made to stand out
_CLOSE_UP = 0.6  # of the picture's length: such a line is a stamp cut out of its photograph
_CLOSE_UP_SHAPE = 2.0  # long side over short side of such a cutting
_BLOB_SIZE = 8  # pixels on the map: the least length of a proposal
_PROPOSALS = 2


class Attention:
    """Where the eye goes in one picture."""

    def __init__(self, image: Pixels, prior: Prior) -> None:
        self._image, self._prior = image, prior

    @cached_property
    def saliency(self) -> Floats:
        return log_saliency(self._rarity, self._prior)

    @property
    def is_cutting(self) -> bool:
        """Whether the picture has the shape of a stamp cut out of its photograph."""
        return bool(max(self._image.shape[:2]) >= _CLOSE_UP_SHAPE * min(self._image.shape[:2]))

    def is_placed(self, region: Region) -> bool:
        """Tell whether a line is level, and along an edge or where the prior has seen stamps."""
        turns = round(region.angle / 90)
        box = turned_box(region.box(self._image), -turns)
        if self._fills_a_cutting(region):
            return True
        middle = box.y + box.height / 2
        placed = min(middle, 1 - middle) <= _EDGE or self._prior.share_at(box) >= _KNOWN_PLACE
        return placed and abs(region.angle - 90 * turns) <= _LEVEL

    def stands_out(self, region: Region) -> bool:
        """Tell whether a line is in a corner, or else rarer than most of the picture."""
        box = region.box(self._image)
        if (
            self._fills_a_cutting(region)
            or max(min(box.x, 1 - box.right), min(box.y, 1 - box.bottom)) <= _CORNER
        ):
            return True
        inside = self._rarity[region.box(self._image).slices(self._rarity.shape)]
        return bool(inside.size and np.mean(self._rarity < np.quantile(inside, 0.75)) >= _RARER_THAN)

    def score(self, region: Region) -> float:
        """Return the mean log saliency of a region."""
        inside = self.saliency[region.box(self._image).slices(self.saliency.shape)]
        return float(inside.mean()) if inside.size else -np.inf

    def proposals(self) -> list[Region]:
        """Return the most salient runs that lie where a stamp could."""
        mask = top(self.saliency, REGION_SHARE).astype(np.uint8)
        regions = []
        for shape, turns in (((1, _BLOB_SIZE), 0), ((_BLOB_SIZE, 1), 1)):
            joined = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones(shape, np.uint8))
            for x, y, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
                region = Region(x + width / 2, y + height / 2, width, height).turned(turns)
                if region.length >= max(_BLOB_SIZE, 1.5 * region.height):
                    regions.append(region.scaled(self._image.shape[1] / mask.shape[1]))
        placed = (region for region in regions if self.is_placed(region))
        return sorted(placed, key=self.score, reverse=True)[:_PROPOSALS]

    def _fills_a_cutting(self, region: Region) -> bool:
        return self.is_cutting and region.length >= _CLOSE_UP * max(self._image.shape[:2])

    @cached_property
    def _rarity(self) -> Floats:
        size = np.array(self._image.shape[1::-1])
        width, height = np.maximum(np.round(size * _SIDE / size.max()), 1).astype(int).tolist()
        step = max(size.max() // (3 * _SIDE), 1)
        return rarity(cv2.resize(self._image[::step, ::step], (width, height), interpolation=cv2.INTER_AREA))
