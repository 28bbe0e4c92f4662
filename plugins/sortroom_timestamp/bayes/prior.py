"""Where stamps are put: the location prior p(X|O=1) of section II.B."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sortroom import Box, ConfigError

BUILT_IN = Path(__file__).with_name("prior.json")
CELLS = 40  # along each side: a cell is about as high as a small stamp
_SMOOTHING = 1.0  # cells: a new camera puts its stamp near, not on, those already seen
_FLOOR = 1e-5  # share of stamps in a cell where none was seen; keeps the log finite


@dataclass(frozen=True, eq=False)
class Prior:
    """For each cell of a grid over the picture, how many of `stamps` marked stamps touch it."""

    counts: NDArray[Any]
    stamps: int

    @classmethod
    def learn(cls, boxes: Sequence[Box]) -> Prior:
        """Count boxes given in fractions of their pictures."""
        counts = np.zeros((CELLS, CELLS), int)
        for box in boxes:
            top, left = (int(max(start, 0) * CELLS) for start in (box.y, box.x))
            counts[top : int(np.ceil(box.bottom * CELLS)), left : int(np.ceil(box.right * CELLS))] += 1
        return cls(counts, len(boxes))

    @classmethod
    def load(cls, path: Path = BUILT_IN) -> Prior:
        try:
            stored = json.loads(path.read_text(encoding="utf-8"))
            prior = cls(np.array(stored["counts"], int).reshape(CELLS, CELLS), int(stored["stamps"]))
            if prior.stamps < 1 or prior.counts.min() < 0:
                raise ValueError("its counts are negative or of no stamps")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ConfigError(
                f"{path} is not a stamp prior ({error}). Make one with `sortroom learn-stamps`, "
                "or remove settings.timestamp.prior."
            ) from error
        return prior

    def save(self, path: Path) -> None:
        rows = ",\n".join(json.dumps(row, separators=(",", ":")) for row in self.counts.tolist())
        path.write_text(f'{{"stamps": {self.stamps}, "counts": [\n{rows}\n]}}\n', encoding="utf-8")

    def at_size(self, shape: tuple[int, ...]) -> NDArray[Any]:
        """Return the share of stamps that cover each pixel of a picture of this shape."""
        shares = cv2.GaussianBlur((self.counts / self.stamps).astype(np.float32), (0, 0), _SMOOTHING)
        return np.asarray(cv2.resize(shares, (shape[1], shape[0])) + _FLOOR)

    def share_at(self, box: Box) -> float:
        """Return the mean share of stamps over a box."""
        cells = self.counts[box.slices(self.counts.shape)]
        return float(cells.sum() / max(cells.size, 1) / self.stamps)
