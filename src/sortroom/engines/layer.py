"""A PDF's text layer as an engine, which has nothing left to do but place its words."""

from dataclasses import dataclass

from sortroom.findings import Box, Line
from sortroom.imaging import Upright


@dataclass(frozen=True)
class Layer:
    lines: tuple[Line, ...]
    """On the page as displayed."""
    name = "layer"

    def read(self, page: Upright, within: Box) -> list[Line]:
        return [line for line in map(page.line_from_displayed, self.lines) if line.box.touches(within)]
