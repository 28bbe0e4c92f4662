"""Tesseract where it is sure, and PP-OCR for the rest. PP-OCR takes three times as long on a letter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from sortroom.engines import ppocr
from sortroom.engines.tesseract import Tesseract
from sortroom.findings import WHOLE, Box, Line, Word
from sortroom.imaging import Pixels, Region, Upright
from sortroom.imaging.phrases import find_phrases
from sortroom.imaging.ppocr import knows

ENGLISH = "eng"
LOWEST_DPI = 120  # below it Tesseract loses small print
SURE, DOUBTFUL = 0.8, 0.6  # Tesseract's confidence in a word
SURE_SHARE = 0.6  # of the characters: with less, mending would cost as much as reading anew
# Tesseract reads other languages as sure English, without their accents. Prose has a fifth of these words.
COMMON_WORDS = {"the", "and", "to", "for", "you", "your", "with", "that", "this", "are", "have", "will"}
COMMON_WORDS |= {"our", "from", "be", "by"}
COMMON_SHARE = 0.04
BETTER = 0.85  # PP-OCR's confidence from which its reading replaces a doubtful one, or is added
FEWEST_GLYPHS = 4  # of a phrase that was passed over; fewer are specks
LOWEST_INCHES = 0.06  # of such a phrase: anything lower is a broken rule, which is slow to read
MOST_STRIPS = 40  # to read again on one page, longest first: more are dirt
MARGINS = (0.3, 0.2)  # of a word's height, along and across, as the recogniser was trained


@dataclass(frozen=True)
class Combined:
    languages: str

    @property
    def name(self) -> str:
        return f"combined {self.languages}"

    def read(self, page: Upright, within: Box, wanted: Box = WHOLE) -> list[Line]:
        is_english, suits = self.languages == ENGLISH, _suits_tesseract(page)
        cheap = Tesseract(self.languages).read(page, within) if suits or not is_english else []
        if suits and _is_sure(cheap) and (not is_english or _is_english(cheap)):
            return _mended(cheap, page, within, wanted)
        strong = ppocr.PpOcr().read(page, within, wanted)
        # Another language may have a script that PP-OCR does not know.
        return strong if is_english else max(strong, cheap, key=_sure_characters)

    def glance(self, page: Upright, within: Box) -> list[Line] | None:
        return Tesseract(self.languages).glance(page, within) if _suits_tesseract(page) else None


def _suits_tesseract(page: Upright) -> bool:
    return page.dpi >= LOWEST_DPI and page.orientation.is_sure and not page.layout.is_slip


def _words(lines: list[Line]) -> list[Word]:
    return [word for line in lines for word in line.words]


def _sure_characters(lines: list[Line]) -> int:
    return sum(len(word.text) for word in _words(lines) if word.confidence >= SURE)


def _is_sure(lines: list[Line]) -> bool:
    return _sure_characters(lines) > SURE_SHARE * sum(len(word.text) for word in _words(lines))


def _is_english(lines: list[Line]) -> bool:
    words = [word.text.lower() for word in _words(lines)]
    return sum(word in COMMON_WORDS for word in words) > COMMON_SHARE * len(words)


def _mended(lines: list[Line], page: Upright, within: Box, wanted: Box) -> list[Line]:
    """With doubtful words read again, and with the print that was passed over."""
    picture = ppocr.picture_of(page)
    scale = len(picture) / page.layout.height
    phrases = (r for r in _passed_over(lines, page, within) if r.height >= LOWEST_INCHES * page.layout.dpi)
    missed = sorted(phrases, key=lambda region: -region.length)[:MOST_STRIPS]
    added = [line for region in missed if (line := _better(picture, region.scaled(scale)))]
    along_margins = [line.box for line in added if line.turns]
    kept = (_reread(line, picture, along_margins) for line in lines if line.box.touches(wanted))
    result = [line for line in kept if line]
    for line in added:  # before the first line that lies lower
        below = (n for n, other in enumerate(result) if other.box.y > line.box.y and not line.turns)
        result.insert(next(below, len(result)), line)
    return result


def _better(picture: Pixels, region: Region) -> Line | None:
    line = ppocr.read_line(picture, region)
    return line if line and line.confidence >= BETTER and any(map(str.isalnum, line.text)) else None


def _reread(line: Line, picture: Pixels, taken: list[Box]) -> Line | None:
    rows, columns = picture.shape[:2]
    words: list[Word] = []
    for is_doubtful, group in groupby(line.words, lambda word: word.confidence < DOUBTFUL):
        run = [word for word in group if not any(box.holds_middle_of(word.box) for box in taken)]
        if is_doubtful and sum(c.isalnum() for word in run for c in word.text) > 1 and knows(line.text):
            x, y, width, height = np.multiply(Line.of(run).box, (columns, rows, columns, rows)).tolist()
            region = Region(x + width / 2, y + height / 2, width, height)
            if better := _better(picture, region.grown(MARGINS[0] * height, MARGINS[1] * height)):
                run = list(better.words)
        words += run
    return Line.of(words) if words else None


def _passed_over(lines: list[Line], page: Upright, within: Box) -> Iterator[Region]:
    """Phrases outside all words; and those that run up or down, in which Tesseract sees only scraps."""
    layout = page.layout
    shape = layout.height, layout.width
    unread, unsure = np.zeros(shape, bool), np.zeros(shape, bool)
    unread[within.slices(shape)] = unsure[within.slices(shape)] = True
    for word in _words(lines):
        unread[word.box.slices(shape)] = False
        unsure[word.box.slices(shape)] &= word.confidence < SURE or len(word.text) < FEWEST_GLYPHS
    x, y = (layout.glyphs[:, :2] + layout.glyphs[:, 2:] // 2).T
    for phrase in find_phrases(layout.glyphs[unread[y, x]], shape):
        if len(phrase.glyphs) >= FEWEST_GLYPHS and phrase.is_regular:
            yield phrase.region
    in_print = {tuple(glyph[:2]) for phrase in layout.print for glyph in phrase.glyphs.tolist()}
    loose = [glyph for glyph in layout.glyphs[unsure[y, x]].tolist() if tuple(glyph[:2]) not in in_print]
    for phrase in find_phrases(np.array(loose, int).reshape(-1, 4)[:, [1, 0, 3, 2]], shape[::-1]):
        if len(phrase.glyphs) >= 2 * FEWEST_GLYPHS and (phrase.is_regular or phrase.hangs):
            across = phrase.region
            yield replace(across, x=across.y, y=across.x, angle=90 - across.angle)
