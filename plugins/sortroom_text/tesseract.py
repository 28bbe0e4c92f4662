"""Tesseract as a library, loaded once: as a program, it takes a sixth of a page's time to start."""

import os
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import cv2
import numpy as np
from tesserocr import OEM, PSM, LeptLogLevel, PyTessBaseAPI, set_leptonica_log_level

from sortroom.pages import Pixels
from sortroom_text import installation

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
class Reading:
    text: str
    confidence: float
    """The mean over its words, of 100."""
    pictured: float
    """The share of the page that was taken for pictures, and so not read."""


def read(pixels: Pixels, dpi: float, languages: str, *, sparse: bool = False) -> Reading:
    """Read a grey page. `sparse` looks for words everywhere, and not for columns and pictures."""
    narrow, engine = _narrowed(np.ascontiguousarray(pixels)), _engine(languages)
    height, width = narrow.shape
    engine.SetPageSegMode(PSM.SPARSE_TEXT if sparse else PSM.AUTO)
    engine.SetImageBytes(narrow.tobytes(), width, height, 1, width)
    engine.SetSourceResolution(round(max(dpi, LOWEST_DPI)))
    table = engine.GetTSVText(0)
    engine.Clear()
    # Columns 2 to 4 name the line; then come the number, the box, the confidence and the word itself.
    rows = [row for line in table.splitlines() if (row := line.split("\t"))[0] == WORD_LEVEL]
    words, pictures = [r for r in rows if r[11].strip()], [r for r in rows if not r[11].strip()]
    lines = (" ".join(row[11] for row in line) for _, line in groupby(words, key=lambda row: row[2:5]))
    return Reading(
        "\n".join(lines),
        sum(float(row[10]) for row in words) / max(len(words), 1),
        sum(int(row[8]) * int(row[9]) for row in pictures) / narrow.size,
    )


@cache
def _engine(languages: str) -> PyTessBaseAPI:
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
