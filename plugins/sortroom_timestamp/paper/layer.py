"""A PDF's text layer, set upright."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from sortroom.findings import Line
from sortroom.pages import Page
from sortroom_timestamp.paper.sheet import Sheet
from sortroom_timestamp.turning import turned_box

_CLEAR_MAJORITY = 0.8  # of the steps from line to line: some programs write a page's blocks in any order
_FEWEST_STEPS = 3
_TYPE_SIZES = 8  # more than a typeset page has


def upright_layer(page: Page) -> tuple[list[Line], int]:
    """Return the lines of the layer turned so that they run level and downwards, and by how many turns."""
    width, height = page.inches
    standing = sum(
        len(line.text) * (1 if line.box.height * height > line.box.width * width else -1)
        for line in page.layer
    )
    # PDFium reorders text that runs up or down the page, so there the pixels must say which it is.
    turns = Sheet(page).turns if standing > 0 else 2 * _runs_upwards(page.layer)
    return [replace(line, box=turned_box(line.box, turns)) for line in page.layer], turns


def is_from_ocr(lines: list[Line]) -> bool:
    """Tell whether a layer was made by reading a scan: its lines are then of all sorts of heights."""
    heights = {round(line.box.height, 4) for line in lines}
    return len(heights) > max(_TYPE_SIZES, len(lines) / 3)


def _runs_upwards(lines: tuple[Line, ...]) -> bool:
    boxes = pairwise(line.box for line in lines)
    steps = [after.y - before.y for before, after in boxes if abs(after.y - before.y) > before.height / 2]
    return len(steps) >= _FEWEST_STEPS and sum(step < 0 for step in steps) > _CLEAR_MAJORITY * len(steps)
