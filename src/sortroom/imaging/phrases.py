"""Find the runs of print on a page from its connected components.

This costs about as much as reading one short line, where PP-OCR's detector costs twenty, and it shows
enough of each run's shape to decide which are worth reading. Lengths are in pixels at `DPI`.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from sortroom.findings import Box
from sortroom.imaging.pixels import Pixels
from sortroom.imaging.region import Region

DPI = 150
_PAPER_WINDOW = 11  # wider than the stroke of a bold heading
_INK_CONTRAST = (25, 70)  # grey levels: Otsu's threshold is kept above paper grain and below faded print
_RULE_LENGTH = 45  # longer than any stroke of a letter
_GLYPH_HEIGHTS = (6, 44)  # from a 6-point x to a 28-point capital
_GLYPH_AREA = 2  # inside the outline: more than a hair
_REACH = 1.3  # glyph heights to each side: bridges a typewriter's comma and space, but not a tab
_CORE = 0.18  # glyph heights above and below the middle: neighbours in a line overlap there, lines do not
TALL = 0.8  # of the height of capitals: digits reach it, an x does not
_GLYPH_WIDTH = 0.75  # capital heights: a wider mark is taken for glyphs that touch
_WITH_SPACES = 1.2  # characters for each glyph
_FOOT_STEP = 0.13  # capital heights between the feet of neighbours in print
_REGULAR_SHARE = 0.55  # of glyphs; the rest are descenders, slashes and commas
_PROFILE_RUN = 48  # about a word
_SIDEWAYS_LEAD = 1.15  # ratio of variances: in doubt, a page is taken as it lies
_LEVEL_BELOW = 5  # glyphs: fewer give no reliable slope
_MARGINS = (0.5, 0.25)  # capital heights along and across, as the recogniser was trained


@dataclass(frozen=True, eq=False)
class Phrase:
    """A run of glyphs on one line. `glyphs` has a row of x, y, width, height for each, from the left."""

    glyphs: NDArray[Any]
    left: int
    top: int
    right: int
    bottom: int
    size: int
    """The height of its capitals and digits."""
    box: Box

    @property
    def length(self) -> float:
        """In capital heights, which is a little under one for each character."""
        return (self.right - self.left) / self.size

    @cached_property
    def tall(self) -> NDArray[np.bool_]:
        """Which glyphs are as high as a digit."""
        return np.asarray(self.glyphs[:, 3] >= TALL * self.size)

    @cached_property
    def tall_share(self) -> float:
        """About a half in lower case, and 1 in capitals and digits."""
        return int(np.count_nonzero(self.tall)) / len(self.tall)

    @cached_property
    def characters(self) -> float:
        """An estimate that allows for glyphs that touch, and for spaces and punctuation."""
        return float(np.maximum(self.glyphs[:, 2] / (_GLYPH_WIDTH * self.size), 1).sum() * _WITH_SPACES + 1)

    @cached_property
    def is_regular(self) -> bool:
        """Whether it sits on a line as print does, and specks, drawings and handwriting do not."""
        return self._lines_up(self.glyphs[:, 1] + self.glyphs[:, 3])

    @property
    def hangs(self) -> bool:
        """Whether it hangs from a line, as print does that is upside down."""
        return self._lines_up(self.glyphs[:, 1])

    @cached_property
    def region(self) -> Region:
        """The strip to read, following the slope of the line."""
        x, y, width, height = self.glyphs.T
        across = x + width / 2 - (self.left + self.right) / 2
        slope = _slope(across, y + height) if len(x) >= _LEVEL_BELOW else 0.0
        outliers = len(x) // 10
        top, bottom = (
            np.sort(y - slope * across)[outliers],
            np.sort(y + height - slope * across)[-1 - outliers],
        )
        length = float((self.right - self.left) * np.hypot(1, slope))
        middle = ((self.left + self.right) / 2, float(top + bottom) / 2)
        core = Region(*middle, length, float(bottom - top), float(np.degrees(np.arctan(slope))))
        return core.grown(_MARGINS[0] * self.size, _MARGINS[1] * self.size)

    def _lines_up(self, ends: NDArray[Any]) -> bool:
        steps = (ends[1:] - ends[:-1], ends - np.sort(ends)[len(ends) // 2])  # the first allows for a slope
        return any(
            np.count_nonzero(abs(s) <= _FOOT_STEP * self.size) >= _REGULAR_SHARE * len(s) for s in steps
        )


def find_ink(grey: Pixels) -> Pixels:
    """Mark what is darker than the paper round it, without ruled lines."""
    paper = cv2.dilate(grey, np.ones((_PAPER_WINDOW, _PAPER_WINDOW), np.uint8))
    depth = cv2.subtract(paper, grey)
    otsu, _ = cv2.threshold(depth[::4, ::4], 0, 255, cv2.THRESH_OTSU)
    _, ink = cv2.threshold(depth, float(np.clip(otsu, *_INK_CONTRAST)), 255, cv2.THRESH_BINARY)
    for shape in ((1, _RULE_LENGTH), (_RULE_LENGTH, 1)):
        ink = cv2.subtract(ink, cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)))
    return ink


def lies_sideways(ink: Pixels) -> bool:
    """Blurred along its lines, print keeps its stripes. Blurred across them, it turns an even grey."""
    small = cv2.pyrDown(ink)
    run = _PROFILE_RUN // 2
    along, across = (cv2.meanStdDev(cv2.blur(small, size))[1].item() for size in ((run, 1), (1, run)))
    return bool(across**2 > _SIDEWAYS_LEAD * along**2)


def find_glyphs(ink: Pixels) -> NDArray[Any]:
    """Return x, y, width and height of each mark that is the size of a character."""
    outlines, _ = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    low, high = _GLYPH_HEIGHTS
    marks = [
        mark
        for outline in outlines
        # Holes run the other way round, so their area is positive.
        if low <= (mark := cv2.boundingRect(outline))[3] <= high
        and cv2.contourArea(outline, True) <= -_GLYPH_AREA
    ]
    return np.array(marks, dtype=int).reshape(-1, 4)


def find_phrases(glyphs: NDArray[Any], shape: tuple[int, ...]) -> list[Phrase]:
    """Chain glyphs into runs, from the top of the page down."""
    if not len(glyphs):
        return []
    chains = _chains(glyphs)
    order = np.lexsort((glyphs[:, 0], chains))
    cuts = [0, *(np.flatnonzero(np.diff(chains[order])) + 1).tolist(), len(order)]
    chained = glyphs[order]
    phrases = (_phrase(chained[start:end], shape) for start, end in pairwise(cuts) if end - start > 1)
    return sorted(phrases, key=lambda phrase: phrase.top)


def _chains(glyphs: NDArray[Any]) -> NDArray[Any]:
    """Number the glyphs so that those whose stretched middles touch share a number."""
    x, y, width, height = glyphs.T
    usual = np.median(height)
    reach, core = _REACH * np.clip(height, usual, 1.5 * usual), _CORE * np.minimum(height, 1.5 * usual)
    middle = y + height / 2
    bars = np.column_stack(
        [np.maximum(x - reach, 0) / 4, middle - core, (x + width + reach) / 4, middle + core]
    )
    cells = bars.round().astype(int)
    canvas = np.zeros((cells[:, 3].max() + 1, cells[:, 2].max() + 1), np.uint8)
    for left, top, right, bottom in cells.tolist():
        canvas[top : bottom + 1, left:right] = 1
    return np.asarray(cv2.connectedComponents(canvas, connectivity=4)[1][cells[:, 1], cells[:, 0]])


def _phrase(run: NDArray[Any], shape: tuple[int, ...]) -> Phrase:
    left, top = run[:, :2].min(axis=0).tolist()
    right, bottom = (run[:, :2] + run[:, 2:]).max(axis=0).tolist()
    size = sorted(run[:, 3].tolist())[len(run) * 4 // 5]
    box = Box(left / shape[1], top / shape[0], (right - left) / shape[1], (bottom - top) / shape[0])
    return Phrase(run, left, top, right, bottom, size, box)


def _slope(across: NDArray[Any], baseline: NDArray[Any]) -> float:
    """The median slope between glyphs half a line apart, which descenders do not sway."""
    half = len(across) // 2
    runs, rises = (values[-half:] - values[:half] for values in (across, baseline))
    runs = np.maximum(runs, 1)
    slopes = rises / runs
    return float(median(slopes.tolist()))
