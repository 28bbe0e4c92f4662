"""Shahab et al.'s measures: Wolf and Jolion's object recall and precision, and character error."""

from collections.abc import Sequence

import numpy as np

from sortroom.findings import Box

AREA_RECALL, AREA_PRECISION = 0.8, 0.4
SPLIT_CREDIT = 0.8  # Wolf and Jolion's price for finding one line in several pieces


def match_boxes(truth: Box, found: Sequence[Box]) -> tuple[float, float]:
    """Return the credit that a picture's one true box earns, and the credit that the found boxes earn."""
    pieces = [box for box in found if _shared(truth, box) > AREA_PRECISION * _area(box)]
    covered = [_shared(truth, box) / _area(truth) for box in pieces]
    if any(share > AREA_RECALL for share in covered):
        return 1.0, 1.0
    return (SPLIT_CREDIT, SPLIT_CREDIT * len(pieces)) if sum(covered) > AREA_RECALL else (0.0, 0.0)


def character_errors(truth: str, read: str) -> tuple[int, int]:
    """Return the edit distance and the length of the truth, both without white space."""
    truth, read = ("".join(text.split()) for text in (truth, read))
    distances = np.arange(len(read) + 1)
    for row, wanted in enumerate(truth, 1):
        previous, distances = distances, np.full(len(read) + 1, row)
        for column, got in enumerate(read, 1):
            replaced = previous[column - 1] + (wanted != got)
            distances[column] = min(replaced, previous[column] + 1, distances[column - 1] + 1)
    return int(distances[-1]), len(truth)


def _area(box: Box) -> float:
    return box.width * box.height


def _shared(one: Box, other: Box) -> float:
    width = min(one.right, other.right) - max(one.x, other.x)
    height = min(one.bottom, other.bottom) - max(one.y, other.y)
    return max(width, 0) * max(height, 0)
