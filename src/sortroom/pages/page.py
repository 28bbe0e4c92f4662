"""One page, with views that are decoded once and shared by all analyzers."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from sortroom.engines.engine import Engine
from sortroom.findings import Line
from sortroom.imaging import Pixels, Upright, blankness
from sortroom.pages.reading.notes import Notebook
from sortroom.pages.reading.text import PageText
from sortroom.pages.reading.uncovered import Overlaid, Uncovered

PIXEL_BUDGET = 12_000_000  # A4 and Legal at 300 dpi fit; larger pages are reduced
SAMPLED_DPI = 200
DRAWN_DPI, SKETCH_DPI = 200, 120  # for a page that is not a scan; and for the views that show only shapes
KEPT_LAYERS = 12  # of the first pages, since each analyzer goes through them anew
WRITTEN_LINES = 3  # in a text layer: more than a page number
PAPER_WIDTHS = (1.5, 13.0)  # inches: from a parking ticket to A3
A4_WIDTH, TILL_ROLL_WIDTH = 8.27, 3.15  # inches
TILL_ROLL_SHAPE = 1.85  # height over width: taller than Legal paper and than a 16:9 photo
COLOUR_SPREAD = 40  # between RGB channels, of 255: above JPEG fringes around black print
COLOUR_SHARE = 0.0005  # of the page: a logo 5 mm across


class Source(Overlaid, Protocol):
    """A decoder for one file. Pages count from 0."""

    kind: str

    def __len__(self) -> int: ...
    def inches(self, index: int) -> tuple[float, float]: ...
    def pixels(self, index: int, dpi: float | None = None) -> Pixels:
        """As fine as there are. A page that is not scanned can be drawn at `dpi` instead."""

    def layer(self, index: int) -> tuple[Line, ...]: ...
    def is_scanned(self, index: int) -> bool: ...
    def extract(self, indices: list[int]) -> bytes: ...
    def close(self) -> None: ...


def paper_size(width: float, height: float, *, trusted: bool = True) -> tuple[float, float]:
    """The stated size in inches or, where it is absurd, that of common paper with the same shape."""
    short = min(width, height)
    if trusted and PAPER_WIDTHS[0] <= short <= PAPER_WIDTHS[1]:
        return width, height
    scale = (TILL_ROLL_WIDTH if height > TILL_ROLL_SHAPE * width else A4_WIDTH) / short
    return width * scale, height * scale


class Page:
    """A page as a viewer would display it: rotation flags applied, pixels square, paper white.

    The arrays are shared and read-only. Copy one before drawing on it.
    """

    def __init__(
        self, source: Source, number: int, on_use: Callable[[Page], None], ocr: Callable[[], Engine]
    ) -> None:
        self.number = number
        """Counted from 1."""
        self.notebook = Notebook()
        self.text = PageText(self, self.notebook, ocr, Uncovered(self, source, number - 1))
        self._source = source
        self._on_use = on_use
        self._halvings: dict[tuple[bool, float | None], list[Pixels]] = {}
        self._views: dict[tuple[bool, int, int], Pixels] = {}
        self._layer: tuple[Line, ...] | None = None
        self._upright: Upright | None = None

    @cached_property
    def inches(self) -> tuple[float, float]:
        """Width and height. Estimated from the shape where the file's own figure is missing or absurd."""
        return self._source.inches(self.number - 1)

    @cached_property
    def dpi(self) -> float:
        """The finest resolution on offer."""
        if not self.is_scanned:
            return min(DRAWN_DPI, self._most_dpi)
        height, width = self._levels(True)[0].shape[:2]
        return float(max(width / self.inches[0], height / self.inches[1]))

    @property
    def layer(self) -> tuple[Line, ...]:
        """The PDF's text layer. Empty if it is missing, garbled, or only a line or two over a scan."""
        self._on_use(self)
        if self._layer is None:
            self._layer = self._source.layer(self.number - 1)
        return self._layer

    @cached_property
    def is_scanned(self) -> bool:
        """Whether it is a picture of paper, so that a text layer is only what some OCR made of it."""
        return self._source.is_scanned(self.number - 1)

    @property
    def is_typeset(self) -> bool:
        """Whether a program has made it, so that its text layer is exact."""
        return bool(self.layer) and not self.is_scanned

    @property
    def lines(self) -> tuple[Line, ...]:
        """All of `text`, as lines."""
        return tuple(self.text.lines())

    @property
    def upright(self) -> Upright:
        """The page turned so that its lines run level and from the top down."""
        if self._upright is None:
            if self.layer:
                self._upright = Upright.from_layer(self, self.layer)
            elif known := self.notebook.read().orientation:
                self._upright = Upright(self, known)
            else:
                self._upright = Upright.from_pixels(self)
                self.notebook.edit().orientation = self._upright.orientation
        return self._upright

    @cached_property
    def is_colour(self) -> bool:
        if self.is_scanned and self._levels(True)[0].ndim == 2:
            return False
        red, green, blue = cv2.split(self.colour(longest=400))
        spread = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
        return bool(np.mean(spread > COLOUR_SPREAD) > COLOUR_SHARE)

    @cached_property
    def is_blank(self) -> bool:
        """Whether there is nothing but specks, punch holes, creases and shadows."""
        if self.is_typeset and len(self.layer) >= WRITTEN_LINES:
            return False
        dpi = min(self.dpi, blankness.DPI)
        return blankness.is_blank(self.grey(dpi=dpi), dpi)

    def grey(self, *, dpi: float | None = None, longest: int | None = None) -> Pixels:
        """The page in grey at `dpi`, or reduced to `longest` pixels, or else as fine as it is."""
        return self._view(False, dpi, longest)

    def colour(self, *, dpi: float | None = None, longest: int | None = None) -> Pixels:
        """The same in RGB."""
        return self._view(True, dpi, longest)

    def forget(self) -> None:
        """Free the pixels and a later page's layer, which can be decoded again, and pack the notes."""
        self._halvings.clear()
        self._views.clear()
        self._upright = None
        if self.number > KEPT_LAYERS:
            self._layer = None
        self.notebook.close()

    @property
    def _most_dpi(self) -> float:
        return math.sqrt(PIXEL_BUDGET / math.prod(self.inches))

    def _levels(self, colour: bool, drawn: float | None = None) -> list[Pixels]:
        self._on_use(self)
        if (True, drawn) not in self._halvings:
            self._halvings[True, drawn] = [self._source.pixels(self.number - 1, drawn)]
        if (colour, drawn) not in self._halvings:
            levels = self._halvings[True, drawn]
            is_grey = levels[0].ndim == 2
            self._halvings[False, drawn] = (
                levels if is_grey else [_pixels(cv2.cvtColor(levels[0], cv2.COLOR_RGB2GRAY))]
            )
        return self._halvings[colour, drawn]

    def _view(self, colour: bool, dpi: float | None, longest: int | None) -> Pixels:
        across, down = self.inches
        dpi = min(dpi or self.dpi, self._most_dpi)
        if longest:
            dpi = min(dpi, longest / max(across, down))
        width, height = max(round(across * dpi), 1), max(round(down * dpi), 1)
        if (colour, width, height) not in self._views:
            drawn = None if self.is_scanned or dpi > SKETCH_DPI else SKETCH_DPI
            view = _resized(self._levels(colour, drawn), width, height, dpi)
            if colour and view.ndim == 2:
                view = _pixels(cv2.cvtColor(view, cv2.COLOR_GRAY2RGB))
            view.flags.writeable = False
            self._views[colour, width, height] = view
        return self._views[colour, width, height]


def _pixels(array: object) -> Pixels:
    return np.asarray(array, np.uint8)


def _resized(levels: list[Pixels], width: int, height: int, dpi: float) -> Pixels:
    """Resize from the nearest halving, since OpenCV halves twenty times faster than it shrinks freely."""
    while levels[-1].shape[0] >= 2 * height and levels[-1].shape[1] >= 2 * width:
        rows, columns = (side // 2 for side in levels[-1].shape[:2])
        even = levels[-1][: 2 * rows, : 2 * columns]
        levels.append(_pixels(cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)))
    fits = (level for level in reversed(levels) if level.shape[0] >= height and level.shape[1] >= width)
    level = next(fits, levels[0])
    if {level.shape[0] - height, level.shape[1] - width} <= {0, 1}:  # PDFium rounds up
        return np.ascontiguousarray(level[:height, :width])
    # Averaging takes ten times as long as sampling, and matters only where strokes get down to a pixel.
    shrinking = level.shape[1] > width and level.shape[0] > height
    method = cv2.INTER_AREA if shrinking and dpi < SAMPLED_DPI else cv2.INTER_LINEAR
    return _pixels(cv2.resize(level, (width, height), interpolation=method))
