"""Tesseract as a library, loaded once: as a program, it takes a sixth of a page's time to start."""

import os
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from statistics import fmean

import cv2
import numpy as np
from tesserocr import OEM, PSM, LeptLogLevel, PyTessBaseAPI, set_leptonica_log_level

from sortroom import imaging
from sortroom.engines import installation
from sortroom.findings import WHOLE, Box, Line, Word
from sortroom.imaging import Pixels, Upright

DPI = 200  # Tesseract gains little above this
LONGEST_SIDE = 32_000  # pixels: it refuses more
SURE_CONFIDENCE = 0.6  # the mean over words; upside-down print gets about 0.35
MOST_PICTURED = 0.5  # of the page: more is a photograph, or print on a speckled ground
FEWEST_CHARACTERS = 2.0  # for each line height of detected line; a whole reading has 2.5 or more
GLANCE_SIDE = 640  # pixels of page for the detector: enough to see how much print there is
# Its time goes with a line's width, so pages are narrowed until the usual letter is this many pixels wide.
LETTER_WIDTH = 10.5  # any less, and the words of tightly set type run together
NARROWEST = 0.62  # of the width: below it, digits in small print are lost
LETTER_HEIGHTS = (8, 40)  # pixels at 200 dpi: from 6-point to 24-point print
LOWEST_DPI = 70  # that Tesseract believes
WORD_LEVEL = "5"  # of a row in its table. A picture is listed as a blank word
VARIABLES = {
    "textord_tabfind_find_tables": "0",  # these three: just the words
    "textord_all_prop": "1",
    "paragraph_text_based": "0",
    "invert_threshold": "0.3",  # only a hopeless line is read again as white on black
    "debug_file": os.devnull,
}


@dataclass(frozen=True)
class _Attempt:
    lines: list[Line]
    pictured: float
    """The share of the picture that was taken for illustrations, and so not read."""

    @property
    def is_good(self) -> bool:
        confidences = [word.confidence for line in self.lines for word in line.words]
        return fmean(confidences or [0]) >= SURE_CONFIDENCE and self.pictured <= MOST_PICTURED

    @property
    def characters(self) -> int:
        return sum(len(line.text) + 1 for line in self.lines)


@dataclass(frozen=True)
class Tesseract:
    languages: str

    @property
    def name(self) -> str:
        return f"tesseract {self.languages}"

    def read(self, page: Upright, within: Box, wanted: Box = WHOLE) -> list[Line]:
        whole = page.evened(dpi := _resolution(page))
        part = whole[within.slices(whole.shape)]
        attempt = _attempt(part, dpi, self.languages)
        if not attempt.is_good:  # most pages are clean, so only a poor reading pays for a second look
            found = imaging.detect(part, round(GLANCE_SIDE * max(part.shape) / max(whole.shape)))
            if attempt.characters < FEWEST_CHARACTERS * sum(line.length / line.height for line in found):
                sparse = _attempt(part, dpi, self.languages, sparse=True)
                attempt = max(attempt, sparse, key=lambda each: each.characters)
        return [line.moved(within.place) for line in attempt.lines]

    def glance(self, page: Upright, within: Box) -> list[Line]:
        whole = page.grey(dpi=(dpi := _resolution(page)))
        attempt = _attempt(imaging.evened(whole[within.slices(whole.shape)], dpi), dpi, self.languages)
        return [line.moved(within.place) for line in attempt.lines]


def _resolution(page: Upright) -> float:
    return min(DPI, 2 * page.dpi, LONGEST_SIDE / max(page.inches))


def _attempt(pixels: Pixels, dpi: float, languages: str, *, sparse: bool = False) -> _Attempt:
    """Read a grey picture. `sparse` looks for words everywhere, and not for columns and illustrations."""
    narrow, library = _narrowed(np.ascontiguousarray(pixels)), _library(languages)
    height, width = narrow.shape
    library.SetPageSegMode(PSM.SPARSE_TEXT if sparse else PSM.AUTO)
    library.SetImageBytes(narrow.tobytes(), width, height, 1, width)
    library.SetSourceResolution(round(max(dpi, LOWEST_DPI)))
    table = library.GetTSVText(0)
    library.Clear()
    # Columns 2 to 4 name the line; then come the number, the box, the confidence and the word itself.
    rows = [row for line in table.splitlines() if (row := line.split("\t"))[0] == WORD_LEVEL]
    words, pictures = [r for r in rows if r[11].strip()], [r for r in rows if not r[11].strip()]
    lines = (line for _, line in groupby(words, key=lambda row: row[2:5]))
    return _Attempt(
        [Line.of([_word(row, width, height) for row in line]) for line in lines],
        sum(int(row[8]) * int(row[9]) for row in pictures) / narrow.size,
    )


def _word(row: list[str], width: int, height: int) -> Word:
    left, top, across, down, confidence = map(float, row[6:11])
    return Word(row[11], Box(left / width, top / height, across / width, down / height), confidence / 100)


@cache
def _library(languages: str) -> PyTessBaseAPI:
    installation.require(languages)
    set_leptonica_log_level(LeptLogLevel.NONE)  # it reports harmless layout guesses as errors
    return PyTessBaseAPI(
        str(installation.language_folder()), languages, oem=OEM.LSTM_ONLY, variables=VARIABLES
    )


def _narrowed(pixels: Pixels) -> Pixels:
    middle = pixels[len(pixels) // 8 : len(pixels) * 5 // 8 + 1]
    ink = cv2.threshold(middle, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    outlines, tree = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outlines = [each for n, each in enumerate(outlines) if tree[0, n, 3] < 0]  # without the holes
    widths, heights = np.array([cv2.boundingRect(each)[2:] for each in outlines], int).reshape(-1, 2).T
    letters = widths[(heights >= LETTER_HEIGHTS[0]) & (heights <= LETTER_HEIGHTS[1])]
    factor = np.clip(LETTER_WIDTH / np.median(letters), NARROWEST, 1) if len(letters) else 1
    return np.asarray(cv2.resize(pixels, (max(round(factor * pixels.shape[1]), 1), len(pixels))), np.uint8)
