"""Pictures of the Bayesian method at work, like its article's figures 1 to 3."""

import cv2
import numpy as np

from sortroom import Page
from sortroom.imaging import Pixels
from sortroom_timestamp.bayes.method import SIDE, segment
from sortroom_timestamp.bayes.prior import Prior
from sortroom_timestamp.bayes.saliency import painted

_RED = (255, 0, 0)
_CLEARANCE = 2  # pixels between a line and its box


def figures(page: Page, prior: Prior) -> dict[str, Pixels]:
    """Return the saliency map, the binary image, and the picture with the boxes of its text lines."""
    image = page.colour(longest=SIDE)
    segmented, boxed = segment(image, prior), np.array(image)
    for box in segmented.boxes:
        rows, columns = box.slices(image.shape)
        corner = (columns.start - _CLEARANCE, rows.start - _CLEARANCE)
        cv2.rectangle(boxed, corner, (columns.stop + _CLEARANCE, rows.stop + _CLEARANCE), _RED)
    return {"saliency": painted(segmented.saliency), "binary": segmented.binary, "boxes": boxed}
