"""A page of print, turned upright, whose phrases are read only when asked for."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from sortroom import ocr
from sortroom.ocr import Pixels, Reading, Region
from sortroom.pages import Page
from sortroom_timestamp.paper.layout import Layout
from sortroom_timestamp.paper.phrases import DPI, Phrase, find_glyphs, find_ink, lies_sideways
from sortroom_timestamp.turning import turned

_GLANCE_STEP = 14  # pixels of strip for each character: the least at which doubled digits stay apart
_END_GLYPHS = 5  # a year and what stands before it
_END_LENGTHS = (3.0, 4.6)  # capital heights, for glyphs that are broken or touch
_END_WIDTH = 80  # pixels of strip
_USUAL_HEIGHTS = (9, 26)  # pixels of a glyph: outside these, the file misstates its resolution
_BEST_HEIGHT = 14  # pixels
_VOTERS = 8  # phrases offered to the vote on which way up the page is


class Sheet:
    """`spent` counts the pixels of strip read so far, which is what takes the time."""

    grey: Pixels
    layout: Layout
    turns: int
    """Clockwise quarter turns from the page as it lies to the sheet."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.spent = 0
        self._lay_out(DPI)
        usual = self.layout.glyph_height or _BEST_HEIGHT
        if usual > _USUAL_HEIGHTS[1] or (usual < _USUAL_HEIGHTS[0] and self.layout.is_slip):
            self._lay_out(DPI * _BEST_HEIGHT / usual)
        longest = sorted(self.layout.print, key=lambda phrase: len(phrase.glyphs), reverse=True)
        if ocr.is_upside_down(self.grey, [phrase.region for phrase in longest[:_VOTERS]]):
            self.turns += 2
            self.grey, self.layout = turned(self.grey, 2), self.layout.turned_over()

    def _lay_out(self, dpi: float) -> None:
        self._dpi, self._lying = dpi, self._page.grey(dpi=dpi)
        ink = find_ink(self._lying)
        self.turns = int(lies_sideways(ink))
        self.grey = turned(self._lying, self.turns)
        self.layout = Layout(find_glyphs(turned(ink, self.turns)), *self.grey.shape)

    @property
    def colour(self) -> Pixels | None:
        """The sheet in RGB, if the page has any colour."""
        return turned(self._page.colour(dpi=self._dpi), self.turns) if self._page.is_colour else None

    def glance(self, phrase: Phrase) -> Reading:
        """Read a phrase squeezed as far as it can bear."""
        return self._read_at_width(phrase.region, phrase.characters * _GLANCE_STEP)

    def ending(self, phrase: Phrase) -> str:
        """Read only the last few characters, where a date has its year."""
        length = np.clip(
            (phrase.right - phrase.glyphs[-_END_GLYPHS:][0, 0]) / phrase.size + 0.5, *_END_LENGTHS
        )
        share = min(float(length) * phrase.size / phrase.region.length, 1)
        return self._read_at_width(phrase.region.part(1 - share, 1), _END_WIDTH).text

    def study(self, region: Region, squeeze: float = 1.0) -> Reading:
        """Read a region from the finest pixels there are."""
        x, y, width, height = region.x, region.y, self.layout.width, self.layout.height
        for _ in range(self.turns):
            x, y, width, height = y, width - x, height, width
        lying = Region(x, y, region.length, region.height, region.angle - 90 * self.turns)
        return self._read(ocr.cut(self._fine, lying.scaled(len(self._fine) / len(self._lying)), squeeze))

    @cached_property
    def _fine(self) -> Pixels:
        return max(self._page.grey(), self._lying, key=len)

    def _read_at_width(self, region: Region, width: float) -> Reading:
        natural = region.length / region.height * ocr.STRIP_HEIGHT
        return self._read(ocr.cut(self.grey, region, min(width / natural, 1)))

    def _read(self, strip: Pixels) -> Reading:
        self.spent += strip.shape[1]
        return ocr.recognise(strip)
