"""The one place that finds which way up a page is, and the view of the page set upright and level."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from math import prod
from typing import Protocol

from sortroom.findings import Box, Line
from sortroom.imaging.evening import evened
from sortroom.imaging.layout import Layout
from sortroom.imaging.orientation import (
    Orientation,
    Size,
    tilted,
    tilted_box,
    tilted_size,
    turned,
    turned_box,
)
from sortroom.imaging.phrases import DPI, Phrase, find_ink, lies_sideways
from sortroom.imaging.pixels import Pixels
from sortroom.imaging.ppocr import is_upside_down
from sortroom.imaging.slope import steep_slope

_VOTERS = 8  # phrases offered to the vote on which way up the page is
_FEWEST_LINES = 3  # of print: specks and drawings make up fewer
_MOSTLY = 0.5  # of the glyphs in print: with fewer, the lines may run the other way
_WORD_GLYPHS, _LINE_GLYPHS = 5, 12  # in a voter: among many other marks, a word's worth line up by chance
_STEEP_GAIN = 1.5  # times as many glyphs in print, for a steep slope to be believed
_LEVEL_ENOUGH = 3.0  # degrees: readers follow a gentler slope, and tilting the pixels would blur them
_MOST_GROWTH = 2.0  # in area: A4 stays under it up to 30 degrees, and a very long roll would fill the memory


class Displayed(Protocol):
    """A page as it is displayed."""

    @property
    def inches(self) -> Size: ...
    @property
    def dpi(self) -> float: ...
    def grey(self, *, dpi: float | None = None) -> Pixels: ...
    def colour(self, *, dpi: float | None = None) -> Pixels: ...


class Upright:
    """A page turned so that its lines run level and from the top down. The arrays are read-only."""

    def __init__(self, page: Displayed, orientation: Orientation) -> None:
        self.orientation = orientation
        self._page = page
        self._views: dict[tuple[int, ...], Pixels] = {}
        self._evened: dict[float, Pixels] = {}
        self._is_moved = bool(orientation.turns or orientation.degrees)
        width, height = page.inches
        self._turned_inches = (height, width) if orientation.turns % 2 else (width, height)
        self.inches = tilted_size(self._turned_inches, orientation.degrees)

    @classmethod
    def from_layer(cls, page: Displayed, layer: Sequence[Line]) -> Upright:
        """Turned as most of its text layer runs, which takes no pixels."""
        characters = Counter[int]()
        for line in layer:
            characters[line.turns] += len(line.text) - 1  # a lone character runs no way
        return cls(page, Orientation(characters.most_common(1)[0][0], is_sure=True))

    @classmethod
    def from_pixels(cls, page: Displayed) -> Upright:
        """Turned as its longest lines of print read."""
        upright, layout = cls._by_phrases(page)
        if not _is_mostly_print(layout) and abs(slope := steep_slope(layout.glyphs)) > _LEVEL_ENOUGH:
            level, better = cls._by_phrases(cls(page, Orientation(0, -slope)))
            if level.orientation.is_sure and better.printed > _STEEP_GAIN * layout.printed:
                return cls(page, replace(level.orientation, degrees=level.orientation.degrees - slope))
        return upright

    @classmethod
    def _by_phrases(cls, page: Displayed) -> tuple[Upright, Layout]:
        layout, turns = _along_the_lines(page, DPI)
        if dpi := layout.better_dpi:
            layout, turns = _along_the_lines(page, dpi)
        voters = _voters(layout)
        if voters:
            grey, regions = turned(page.grey(dpi=layout.dpi), turns), [phrase.region for phrase in voters]
            hanging = sum(phrase.hangs for phrase in voters) > sum(phrase.is_regular for phrase in voters)
            turns += 2 * is_upside_down(grey, regions, suspected=hanging)
        elif turns:
            return cls(page, Orientation()), layout
        is_sure = len(voters) >= _FEWEST_LINES and not layout.is_cluttered
        upright = cls(page, Orientation(turns, _levelling(layout) if is_sure else 0.0, is_sure))
        if not upright._is_moved:
            upright.layout = layout
        return upright, layout

    @property
    def dpi(self) -> float:
        """The finest resolution on offer."""
        return self._page.dpi

    @cached_property
    def layout(self) -> Layout:
        """Its phrases, in the pixels of `grey(dpi=layout.dpi)`."""
        layout = Layout.of(find_ink(self.grey(dpi=DPI)), DPI)
        return Layout.of(find_ink(self.grey(dpi=dpi)), dpi) if (dpi := layout.better_dpi) else layout

    def grey(self, *, dpi: float | None = None) -> Pixels:
        """In grey at `dpi`, or else as fine as it is."""
        return self._view(self._page.grey(dpi=dpi))

    def colour(self, *, dpi: float | None = None) -> Pixels:
        """The same in RGB."""
        return self._view(self._page.colour(dpi=dpi))

    def evened(self, dpi: float) -> Pixels:
        """In grey, without its ground and with faint print made black."""
        if dpi not in self._evened:
            self._evened[dpi] = evened(self.grey(dpi=dpi), dpi)
        return self._evened[dpi]

    def to_displayed(self, box: Box) -> Box:
        """Where a box on this view lies on the page as displayed, as findings give it."""
        sloping = tilted_box(box, -self.orientation.degrees, self.inches, self._turned_inches)
        return turned_box(sloping, -self.orientation.turns)

    def from_displayed(self, box: Box) -> Box:
        """Where a box on the page as displayed lies on this view."""
        sloping = turned_box(box, self.orientation.turns)
        return tilted_box(sloping, self.orientation.degrees, self._turned_inches, self.inches)

    def line_to_displayed(self, line: Line) -> Line:
        return line.moved(self.to_displayed, -self.orientation.turns) if self._is_moved else line

    def line_from_displayed(self, line: Line) -> Line:
        return line.moved(self.from_displayed, self.orientation.turns) if self._is_moved else line

    def _view(self, displayed: Pixels) -> Pixels:
        if displayed.shape not in self._views:
            view = tilted(turned(displayed, self.orientation.turns), self.orientation.degrees)
            view.flags.writeable = False
            self._views[displayed.shape] = view
        return self._views[displayed.shape]


def _along_the_lines(page: Displayed, dpi: float) -> tuple[Layout, int]:
    """The layout after the turn, 0 or 1, that makes the lines run across. It may still be upside down."""
    ink = find_ink(page.grey(dpi=dpi))
    likely = int(lies_sideways(ink))
    layouts = {likely: Layout.of(turned(ink, likely), dpi)}
    if not _is_mostly_print(layouts[likely]):  # rules and specks mislead the blur
        layouts[1 - likely] = Layout.of(turned(ink, 1 - likely), dpi)
    turns = max(sorted(layouts), key=lambda turns: layouts[turns].printed)
    return layouts[turns], turns


def _voters(layout: Layout) -> list[Phrase]:
    """The longest phrases that are print, one way up or the other."""
    fewest = _WORD_GLYPHS if _is_mostly_print(layout) else _LINE_GLYPHS
    longest = sorted(layout.phrases, key=lambda phrase: len(phrase.glyphs), reverse=True)
    printed = (p for p in longest if len(p.glyphs) >= fewest and (p.is_regular or p.hangs))
    return list(islice(printed, _VOTERS))


def _levelling(layout: Layout) -> float:
    size = layout.width, layout.height
    growth = prod(tilted_size(size, layout.skew)) / prod(size)
    return round(-layout.skew, 2) if abs(layout.skew) > _LEVEL_ENOUGH and growth <= _MOST_GROWTH else 0.0


def _is_mostly_print(layout: Layout) -> bool:
    return layout.printed > _MOSTLY * len(layout.glyphs)
