"""A PDF's text layer, set upright."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from sortroom.findings import Line
from sortroom.pages import Page
from sortroom_timestamp.turning import turned_box


def upright_layer(page: Page) -> tuple[list[Line], int]:
    """Return the lines of the layer turned so that they run level and downwards, and by how many turns."""
    width, height = page.inches
    standing = sum(
        len(line.text) * (1 if line.box.height * height > line.box.width * width else -1)
        for line in page.layer
    )
    turns = int(standing > 0)
    tops = [turned_box(line.box, turns) for line in page.layer]
    steps = [
        after.y - before.y for before, after in pairwise(tops) if abs(after.y - before.y) > before.height / 2
    ]
    # Some programs write a page's blocks in any order, so only a clear majority turns a level page over.
    if sum(step < 0 for step in steps) > len(steps) * (0.5 if turns else 0.8) and (turns or len(steps) >= 3):
        turns += 2
    return [replace(line, box=turned_box(line.box, turns)) for line in page.layer], turns
