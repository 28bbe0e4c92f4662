"""Reading single phrases of a page, as cheaply as each purpose allows."""

import numpy as np

from sortroom import Page
from sortroom.imaging import STRIP_HEIGHT, Phrase, Reading, Region, strip_width

_GLANCE_STEP = 14  # pixels of strip for each character: the least at which doubled digits stay apart
_END_GLYPHS = 5  # a year and what stands before it
_END_LENGTHS = (3.0, 4.6)  # capital heights, for glyphs that are broken or touch
_END_WIDTH = 80  # pixels of strip


class Skim:
    """Regions are in the pixels of `grey`, the upright page that `layout` describes."""

    def __init__(self, page: Page) -> None:
        self._text = page.text
        self.layout = page.upright.layout
        self.grey = page.upright.grey(dpi=self.layout.dpi)
        self.spent = 0
        """Pixels of strip asked for so far, which is what takes the time."""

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
        return self._read(region, squeeze, fine=True)

    def _read_at_width(self, region: Region, width: float) -> Reading:
        return self._read(region, min(width / (region.length / region.height * STRIP_HEIGHT), 1))

    def _read(self, region: Region, squeeze: float, *, fine: bool = False) -> Reading:
        self.spent += strip_width(
            region, squeeze
        )  # also if it is remembered, so that a search repeats itself
        return self._text.strip(region, squeeze, fine=fine)
