"""From a page's tones to its ink, whatever the light, the paper or the panel behind the letterhead."""

import cv2
import numpy as np

from sortroom_logo.ink import Array, Rect, closed, opened, stretched

# Pixels of the working view in each cell of the coarse grid on which backgrounds are found.
CELL = 8
# Cells. Paper is the lightest tone within this reach, which has to exceed the thickest solid stroke
# of a logo (1.5 inches).
PAPER_REACH = 23
# Share of the lightest paper. Anything darker is a desk, whose grain must not become ink.
DARKEST_PAPER = 0.4
# Cells: a panel is longer than any solid logo (3.4 inches), and at least a third of an inch high.
PANEL_LENGTH, PANEL_HEIGHT = 51, 5
# Share of the paper's tone down to which a panel is a tint that dark print stands on.
DARKEST_TINT = 0.55
# Ink level of a dark panel, and the share of it that is not lettering.
DARK, DARK_SHARE = 200, 0.65


def page_ink(tones: Array) -> Array:
    """Divide a page by its own paper, which removes shadows and tints."""
    lightest = cv2.medianBlur(cv2.dilate(tones, np.ones((3, 3), np.uint8))[::CELL, ::CELL], 3)
    paper = closed(lightest, PAPER_REACH, PAPER_REACH)
    desk = max(1, round(DARKEST_PAPER * int(paper.max())))
    tint = np.minimum(
        closed(lightest, PANEL_LENGTH, PANEL_HEIGHT), closed(lightest, PANEL_HEIGHT, PANEL_LENGTH)
    )
    paper = np.where(tint > DARKEST_TINT * paper, np.minimum(tint, paper), paper)
    paper = cv2.resize(np.maximum(paper, desk), tones.shape[::-1], interpolation=cv2.INTER_LINEAR)
    on_paper = cv2.threshold(paper, desk, 1, cv2.THRESH_BINARY)[1]
    return stretched(255 - cv2.divide(tones, paper, scale=255), on_paper)


def reverse_dark_panels(ink: Array) -> list[Rect]:
    """Turn white print on dark bands into ink, in place. Returns the rectangles around those bands."""
    dark = (ink[CELL // 2 :: CELL, CELL // 2 :: CELL] > DARK).astype(np.uint8)
    if not dark.size:
        return []
    panels: Array = _dark_panels(dark) | _dark_panels(np.ascontiguousarray(dark.T)).T
    if not panels.any():
        return []
    rim = np.ones((3, 3), np.uint8)
    inside, around = (
        cv2.resize(cells, ink.shape[::-1], interpolation=cv2.INTER_NEAREST)
        for cells in (cv2.erode(panels, rim), cv2.dilate(panels, rim))
    )
    np.copyto(ink, ~ink * inside, where=around > 0)
    contours, _ = cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [Rect(x, y, x + width, y + height) for x, y, width, height in map(cv2.boundingRect, contours)]


def _dark_panels(dark: Array) -> Array:
    """Mostly dark cells between two long dark runs across the page."""
    between = opened(closed(opened(dark, PANEL_LENGTH, 1), 1, PAPER_REACH), 1, PANEL_HEIGHT)
    labels: Array = cv2.connectedComponents(between)[1]
    shares = np.bincount(labels.ravel(), dark.ravel()) / np.maximum(np.bincount(labels.ravel()), 1)
    return np.asarray(between & (shares > DARK_SHARE)[labels])
