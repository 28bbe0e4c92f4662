"""The print that a page's text layer does not cover: in pictures, outlines, stamps and notes."""

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Protocol

import numpy as np

from sortroom.engines.engine import Engine
from sortroom.findings import Box, Line
from sortroom.imaging import Pixels, Upright
from sortroom.imaging.upright import Displayed
from sortroom.pages.reading.merging import among, grown, unrepeated

MARGIN = 0.02  # inches round a line of the layer, and round a drawing: a scanner's boxes clip their letters
FEWEST_GLYPHS = 4  # in a phrase that is worth reading: shorter ones are mostly parts of a drawing
BAND_MARGIN = 0.15  # inches read above and below a phrase
BAND_GAP = 1.0  # inches: nearer phrases are read together, since each reading has a cost of its own
LEAST_CONFIDENCE = 0.7  # of a line: below it, OCR has mostly read a signature or an emblem
FEWEST_CHARACTERS = 3  # letters and digits in a line


class Overlaid(Protocol):
    """A decoder, for what a page has besides its text layer. Boxes are on the page as displayed."""

    def drawings(self, index: int) -> list[Box]:
        """Where pictures, outlines and stamps may show print."""

    def typed(self, index: int, *, comments_only: bool) -> list[Line]:
        """The values of fields, and notes. A comment is a note whose words are not drawn."""


class Layered(Displayed, Protocol):
    @property
    def layer(self) -> tuple[Line, ...]: ...


class Uncovered:
    """That of one page."""

    def __init__(self, page: Layered, source: Overlaid, index: int) -> None:
        self._page, self._source, self._index = page, source, index

    @cached_property
    def _extent(self) -> Box | None:
        drawings = self._source.drawings(self._index)
        return reduce(Box.union, drawings) if drawings else None

    @cached_property
    def _typed(self) -> list[Line]:
        return self._source.typed(self._index, comments_only=False)

    def may_reach(self, box: Box) -> bool:
        """Whether there may be any in this box. That takes no pixels."""
        return self._extent is not None and self._extent.touches(box)

    def read(self, engine: Engine) -> list[Line]:
        """OCR runs only on the bands that hold print. Boxes are on the page as displayed."""
        layer, comments = self._page.layer, self._source.typed(self._index, comments_only=True)
        covering = [line for line in layer if line not in comments]
        view = Upright.from_pixels(_Remainder(self._page, self._source.drawings(self._index), covering))
        phrases = [phrase.box for phrase in view.layout.print if len(phrase.glyphs) >= FEWEST_GLYPHS]
        lines = (line for band in _bands(phrases, view.inches[1]) for line in engine.read(view, band))
        return unrepeated([view.line_to_displayed(line) for line in lines if _is_print(line)], layer)

    def with_typed(self, read: Sequence[Line], view: Upright) -> Sequence[Line]:
        """For a page with no layer: what OCR has read on `view`, and what was typed, which is exact."""
        typed = [view.line_from_displayed(line) for line in self._typed]
        return among(unrepeated(read, typed, loosely=True), typed) if typed else read


class _Remainder:
    """A page that shows only some areas, and in those nothing of the known lines."""

    def __init__(self, page: Displayed, areas: Sequence[Box], known: Sequence[Line]) -> None:
        self._page, self.inches, self.dpi = page, page.inches, page.dpi
        across, down = (MARGIN / side for side in page.inches)
        self._areas = [grown(area, across, down) for area in areas]
        self._known = [grown(line.box, across, down) for line in known]

    def grey(self, *, dpi: float | None = None) -> Pixels:
        return self._masked(self._page.grey(dpi=dpi))

    def colour(self, *, dpi: float | None = None) -> Pixels:
        return self._masked(self._page.colour(dpi=dpi))

    def _masked(self, whole: Pixels) -> Pixels:
        rest = np.full_like(whole, 255)
        for area in self._areas:
            rest[area.slices(rest.shape)] = whole[area.slices(rest.shape)]
        for box in self._known:
            if (part := rest[box.slices(rest.shape)]).size:
                part[:] = part.max()  # the paper's own tone, since a white patch has edges that look like ink
        return rest


def _bands(phrases: list[Box], inches: float) -> list[Box]:
    bands: list[Box] = []
    for box in sorted(phrases, key=lambda box: box.y):
        band = grown(box, 1, BAND_MARGIN / inches)
        if bands and band.y - bands[-1].bottom < BAND_GAP / inches:
            band = bands.pop().union(band)
        bands.append(band)
    return bands


def _is_print(line: Line) -> bool:
    return line.confidence >= LEAST_CONFIDENCE and sum(c.isalnum() for c in line.text) >= FEWEST_CHARACTERS
