"""A page's text, read when and where it is asked for, and only once."""

from collections.abc import Callable, Iterator
from typing import Protocol

from sortroom import imaging
from sortroom.engines.engine import Engine
from sortroom.findings import WHOLE, Box, Line, Word
from sortroom.imaging import Reading, Region, Upright
from sortroom.pages.reading import hyphens, spacing
from sortroom.pages.reading.notes import Band, Notebook, Strip
from sortroom.pages.reading.uncovered import Uncovered

OVERLAP = 0.4  # inches read beyond a band's edges, so that a line of 28-point type across one is seen whole
DECIMALS = 4  # of a box or a confidence: under a pixel, and more would only lengthen what is stored


class Readable(Protocol):
    @property
    def inches(self) -> tuple[float, float]: ...
    @property
    def layer(self) -> tuple[Line, ...]: ...
    @property
    def is_blank(self) -> bool: ...
    @property
    def upright(self) -> Upright: ...


class PageText:
    """The words of the text layer, and those that OCR finds outside it. `str()` gives them all."""

    def __init__(
        self, page: Readable, notebook: Notebook, ocr: Callable[[], Engine], uncovered: Uncovered
    ) -> None:
        self._page, self._notebook, self._ocr, self._uncovered = page, notebook, ocr, uncovered

    def __str__(self) -> str:
        return hyphens.running_text(self._lines(WHOLE))

    def lines(self, within: Box = WHOLE, *, upright: bool = False) -> list[Line]:
        """The lines that touch a box, in reading order.

        All boxes are on the page as displayed or, with `upright`, on `page.upright`.
        """
        if upright:
            return self._lines(within)
        view = self._page.upright
        lines = map(view.line_to_displayed, self._lines(view.from_displayed(within)))
        return [line for line in lines if line.box.touches(within)]

    def words(self, within: Box = WHOLE, *, upright: bool = False) -> list[Word]:
        """The same for the words whose middles lie in the box."""
        words = (word for line in self.lines(within, upright=upright) for word in line.words)
        return [word for word in words if within.holds_middle_of(word.box)]

    def layer(self) -> list[Line]:
        """Only the lines of the text layer, on `page.upright`. They cost no OCR."""
        return list(map(self._page.upright.line_from_displayed, self._page.layer))

    @property
    def is_all_in_layer(self) -> bool:
        """Whether the page has a text layer, and no picture or outline that could show more."""
        return bool(self._page.layer) and not self._uncovered.may_reach(WHOLE)

    def glance(self, within: Box) -> list[Line]:
        """`lines` on `page.upright`, or a rough reading if that is much quicker. That one is not stored."""
        if not self._page.layer and any(_unread(self._bands(), within.y, within.bottom)):
            rough = self._ocr().glance(self._page.upright, within)
            if rough is not None:
                return rough
        return self._lines(within)

    def reread(self, top: float, bottom: float) -> list[Line]:
        """PP-OCR's reading between two depths of `page.upright`, whatever the text layer says."""
        from sortroom.engines.ppocr import PpOcr

        for band in self._notebook.read().second_readings:
            if band[:2] == (top, bottom):
                return list(band.lines)
        lines = [_rounded(line) for line in PpOcr().read(self._page.upright, Box(0, top, 1, bottom - top))]
        self._notebook.edit().second_readings.append(Band(top, bottom, tuple(lines)))
        return lines

    def strip(self, region: Region, squeeze: float = 1.0, *, fine: bool = False) -> Reading:
        """PP-OCR's reading of one line, whichever engine reads the rest.

        `region` is in the pixels of `page.upright.layout`. It is read from those or, if `fine`, the finest.
        """
        strip = Strip(Region(*map(float, vars(region).values())), float(squeeze), fine)
        for known, reading in self._notebook.read().strips:
            if known == strip:
                return reading
        view = self._page.upright
        coarse = view.grey(dpi=view.layout.dpi)
        picture = max(view.grey(), coarse, key=len) if fine else coarse
        reading = imaging.recognise(imaging.cut(picture, region.scaled(len(picture) / len(coarse)), squeeze))
        self._notebook.edit().strips.append((strip, reading))
        return reading

    def _lines(self, within: Box) -> list[Line]:
        view = self._page.upright
        if self._page.layer:
            lines = [*self.layer(), *self._outside_layer(within)]
        else:
            lines = list(self._uncovered.with_typed(self._from_pixels(within), view))
        return [line for line in lines if line.box.touches(within)]

    def _outside_layer(self, within: Box) -> tuple[Line, ...]:
        """It is read all at once, and stored as the page's only band."""
        view = self._page.upright
        if not self._uncovered.may_reach(view.to_displayed(within)):
            return ()
        engine, notes = self._ocr(), self._notebook.read()
        name = f"{engine.name}, outside the layer"
        if notes.engine != name:
            lines = spacing.rejoined(self._uncovered.read(engine), self._page.inches)
            band = Band(0, 1, tuple(_rounded(view.line_from_displayed(line)) for line in lines))
            notes = self._notebook.edit()
            notes.engine, notes.bands = name, [band]
        return notes.bands[0].lines

    def _bands(self) -> list[Band]:
        notes = self._notebook.read()
        return notes.bands if notes.engine == self._ocr().name else []

    def _from_pixels(self, within: Box) -> tuple[Line, ...]:
        """OCR takes in the page's whole width, since a box's sides would cut through lines."""
        engine, bands = self._ocr(), self._bands()
        for top, bottom in list(_unread(bands, max(within.y, 0), min(within.bottom, 1))):
            bands = sorted([*bands, self._read(engine, top, bottom, bands)], key=lambda band: band.top)
            notes = self._notebook.edit()
            notes.engine, notes.bands = engine.name, bands
        return spacing.rejoined([line for band in bands for line in band.lines], self._page.upright.inches)

    def _read(self, engine: Engine, top: float, bottom: float, bands: list[Band]) -> Band:
        if self._page.is_blank:
            return Band(top, bottom, ())
        view, band = self._page.upright, Box(0, top, 1, bottom - top)
        overlap = OVERLAP / view.inches[1]
        lines = engine.read(view, Box.around([(0, top - overlap), (1, bottom + overlap)]), band)
        known = [word.box for other in bands for line in other.lines for word in line.words]
        new = (_without(known, line) for line in lines if line.box.touches(band))
        return Band(top, bottom, tuple(_rounded(line) for line in new if line))


def _unread(bands: list[Band], top: float, bottom: float) -> Iterator[tuple[float, float]]:
    """The stretches between two depths that no band covers."""
    for band in bands:
        if top < min(band.top, bottom):
            yield top, min(band.top, bottom)
        top = max(top, band.bottom)
    if top < bottom:
        yield top, bottom


def _without(known: list[Box], line: Line) -> Line | None:
    """A line on the edge between two bands is seen from both, and the first reading stands."""
    near = [box for box in known if box.touches(line.box)]
    new = [w for w in line.words if not any(box.holds_middle_of(w.box) for box in near)]
    if len(new) == len(line.words):
        return line
    return Line.of(new, line.turns) if new else None


def _rounded(line: Line) -> Line:
    def rounded(box: Box) -> Box:
        return Box(*(round(side, DECIMALS) for side in box))

    words = tuple(Word(word.text, rounded(word.box), round(word.confidence, DECIMALS)) for word in line.words)
    return Line(line.text, rounded(line.box), round(line.confidence, DECIMALS), words, line.turns)
