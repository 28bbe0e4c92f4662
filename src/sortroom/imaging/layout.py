"""How the phrases of a page are arranged: paragraphs, white space, and the kind of paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sortroom.findings import Line
from sortroom.imaging.phrases import DPI, Phrase, find_glyphs, find_phrases
from sortroom.imaging.pixels import Pixels

_SLIP_INCHES = 4.5  # till rolls are at most 112 mm wide
_COLUMN_INCHES = 3.7  # the print on them
_SLIP_TALL = 0.7  # share of tall glyphs: tills print capitals and digits
_SLIP_LENGTH = 45  # capital heights: the widest roll, whatever resolution the file claims
_SLIP_LINES = 12  # fewer, in a narrow column, are the closing lines of a letter
_PROSE_LENGTH = 36  # capital heights: about fifty characters
_PROSE_TALL = 0.75  # the largest share of tall glyphs in lower-case text
_LINE_GAP = 1.5  # capital heights of paper between the lines of one paragraph, at most
_WORD_GLYPHS = 5  # shorter phrases may be specks
_BLOCK = 8  # capital heights above and below: about four lines
_HEAD = 0.25  # of the page's height: the least that a letterhead, a date and an address take up
_SMALL_PRINT = 0.85  # of the usual size: a letterhead's long lines are not running text
_SKEW_LINES = 7
_LEVEL_SPREAD = 1.7  # capital heights from the top to the bottom of a level phrase, with its descenders
_CLUTTER = 400  # glyphs: more than a signature, a logo and some specks
_USUAL_HEIGHTS = (9, 26)  # pixels of a glyph: outside these, the file misstates its resolution
_BEST_HEIGHT = 14  # pixels


@dataclass(frozen=True, eq=False)
class Layout:
    """The glyphs of a page whose lines run level, with its size in pixels at `dpi`."""

    glyphs: NDArray[Any]
    height: int
    width: int
    dpi: float

    @classmethod
    def of(cls, ink: Pixels, dpi: float) -> Layout:
        """Lay out what `find_ink` has marked."""
        return cls(find_glyphs(ink), ink.shape[0], ink.shape[1], dpi)

    @cached_property
    def phrases(self) -> list[Phrase]:
        return find_phrases(self.glyphs, (self.height, self.width))

    @cached_property
    def print(self) -> list[Phrase]:
        """The phrases that are surely print."""
        return [p for p in self.phrases if len(p.glyphs) >= _WORD_GLYPHS and p.is_regular]

    @cached_property
    def printed(self) -> int:
        """How many of the glyphs are in print."""
        return sum(len(phrase.glyphs) for phrase in self.print)

    @property
    def better_dpi(self) -> float | None:
        """The resolution at which to look again, if the glyphs' size shows that the stated one is wrong."""
        if not len(self.glyphs):
            return None
        _, _, widths, heights = self.glyphs.T
        weights = np.minimum(widths, heights)  # so that specks have little say
        usual = float(np.quantile(heights, 0.5, weights=weights, method="inverted_cdf"))
        is_odd = usual > _USUAL_HEIGHTS[1] or (usual < _USUAL_HEIGHTS[0] and self.is_slip)
        return self.dpi * _BEST_HEIGHT / usual if is_odd else None

    @cached_property
    def usual_size(self) -> float:
        """The height of capitals in most of the print."""
        phrases = self.print or self.phrases
        return float(np.median(np.repeat([p.size for p in phrases], [len(p.glyphs) for p in phrases])))

    @cached_property
    def is_slip(self) -> bool:
        """Whether it is a receipt or ticket: narrow paper, or a narrow column on the scanner's glass."""
        if self.width <= _SLIP_INCHES * DPI:
            return True
        if len(self.print) < _SLIP_LINES:
            return False
        width = max(p.right for p in self.print) - min(p.left for p in self.print)
        height = max(p.bottom for p in self.print) - min(p.top for p in self.print)
        is_narrow = width <= _COLUMN_INCHES * DPI or self.width <= _SLIP_LENGTH * self.usual_size
        tall = float(np.mean([p.tall_share for p in self.print]))
        return is_narrow and height >= width and tall >= _SLIP_TALL

    @property
    def kind(self) -> Literal["slip", "form", "letter", "continuation"]:
        """A form has no paragraphs. A letter's first page has a head above them, and a later one has not."""
        if self.is_slip:
            return "slip"
        if self._body_top == self.height:
            return "form"
        return "letter" if self._body_top >= _HEAD * self.height else "continuation"

    @cached_property
    def skew(self) -> float:
        """The slope of the longest lines, in degrees."""
        longest = sorted(self.print, key=lambda phrase: phrase.length)[-_SKEW_LINES:]
        return float(np.median([phrase.region.angle for phrase in longest])) if longest else 0.0

    def strays(self, also: list[Phrase]) -> NDArray[Any]:
        """Return the glyphs that are neither in level lines of print nor in the given phrases."""
        level = (
            p
            for p in self.print
            if p.bottom - p.top <= _LEVEL_SPREAD * p.size or p.length >= _PROSE_LENGTH / 2
        )
        taken = np.vstack([self.glyphs[:0], *(phrase.glyphs for phrase in chain(level, also))])
        places = (glyphs[:, 1] * self.width + glyphs[:, 0] for glyphs in (self.glyphs, taken))
        return self.glyphs[~np.isin(*places)]

    @property
    def is_cluttered(self) -> bool:
        """Whether so many marks are not print that phrases cannot be relied on."""
        return len(self.glyphs) - self.printed > max(self.printed, _CLUTTER)

    def is_in_body(self, phrase: Phrase) -> bool:
        """Tell whether a phrase lies below the start of the first paragraph."""
        return phrase.top > self._body_top

    def in_paragraph(self, phrase: Phrase) -> bool:
        """Tell whether a phrase follows closely on a line of running text."""
        return any(
            line.top < phrase.top - phrase.size / 2
            and phrase.top - line.bottom <= _LINE_GAP * line.size
            and phrase.left <= line.left + line.size < phrase.right
            for line in self._prose
        )

    def clearance(self, phrase: Phrase) -> tuple[float, float]:
        """Return the distance to the nearest phrase above and below, in capital heights."""
        left, top, right, bottom = self._edges
        in_line = (left < phrase.right) & (right > phrase.left)
        over = phrase.top - bottom[in_line & (top < phrase.top)].max(initial=-self.height)
        under = top[in_line & (bottom > phrase.bottom)].min(initial=2 * self.height) - phrase.bottom
        return float(over / phrase.size), float(under / phrase.size)

    def stacked(self, phrase: Phrase) -> int:
        """Count the phrases near this one that share its left edge, itself included."""
        left, top, _, _ = self._edges
        return int(
            np.sum((abs(left - phrase.left) < phrase.size) & (abs(top - phrase.top) < _BLOCK * phrase.size))
        )

    @cached_property
    def _body_top(self) -> int:
        return next((line.top for line in self._prose if self.in_paragraph(line)), self.height)

    @cached_property
    def _edges(self) -> NDArray[Any]:
        return np.array([(p.left, p.top, p.right, p.bottom) for p in self.phrases]).T

    @cached_property
    def _prose(self) -> list[Phrase]:
        long = (
            p for p in self.print if p.length >= _PROSE_LENGTH and p.size >= _SMALL_PRINT * self.usual_size
        )
        return [phrase for phrase in long if phrase.tall_share <= _PROSE_TALL]


def lines_make_slip(lines: Sequence[Line], width: float) -> bool:
    """`Layout.is_slip` for lines that are already read, on an upright page so many inches wide."""
    column = width * (max(line.box.right for line in lines) - min(line.box.x for line in lines))
    return width <= _SLIP_INCHES or (column <= _COLUMN_INCHES and len(lines) >= _SLIP_LINES)
