"""Reading one page: from its text layer where that is sound, else from its pixels."""

import shutil
from itertools import groupby

import cv2
import numpy as np
import pytesseract
from PIL import Image

from sortroom import Page, ocr
from sortroom.pages import Pixels

OCR_DPI = 200  # Tesseract gains little above this
# Its time goes with a line's width, so pages are narrowed until the usual letter is this many pixels wide.
LETTER_WIDTH = 9.5
NARROWING = (0.62, 0.85)  # below the first, digits in small print are lost
LETTER_HEIGHTS = (8, 40)  # pixels at OCR_DPI: from 6-point to 24-point print
SURE_CONFIDENCE = 60  # Tesseract's mean over words, of 100; upside-down print gets about 35
LONGEST_SIDE = 32_000  # pixels: Tesseract refuses more
GLANCE_SIDE = 640  # pixels: enough to see which way the lines run
OPTIONS = (
    "-c tessedit_create_tsv=1"
    " -c textord_tabfind_find_tables=0 -c textord_all_prop=1 -c paragraph_text_based=0"  # just the words
    " -c invert_threshold=0.3"  # only a hopeless line is read again as white on black
)
LAYOUT, SPARSE = 3, 11  # Tesseract's page segmentation modes


def read_page(page: Page, engine: str, languages: str) -> str:
    if page.layer:
        return "\n".join(line.text for line in page.layer)
    if page.is_blank:
        return ""
    if engine == "ppocr" or (engine == "auto" and not shutil.which("tesseract")):
        return "\n".join(line.text for line in page.lines)
    dpi = min(OCR_DPI, 2 * page.dpi, LONGEST_SIDE / max(page.inches))
    pixels = page.grey(dpi=dpi)
    text, confidence = _tesseract(pixels, dpi, languages, LAYOUT)
    if confidence >= SURE_CONFIDENCE:
        return text
    # Most pages are upright, so only a poor reading pays for finding out which way up this one is.
    regions = ocr.detect(pixels, GLANCE_SIDE)
    if turns := _turns_to_upright(pixels, regions):
        return _tesseract(np.rot90(pixels, turns), dpi, languages, LAYOUT)[0]
    if regions and not text:  # words that the layout step took for a picture
        return _tesseract(pixels, dpi, languages, SPARSE)[0]
    return text


def _turns_to_upright(pixels: Pixels, regions: list[ocr.Region]) -> int:
    """Quarter turns anticlockwise."""
    level, standing = ([r for r in regions if (r.angle >= 45) == stands] for stands in (False, True))
    on_its_side = sum(r.length for r in standing) > sum(r.length for r in level)
    return on_its_side + 2 * ocr.is_upside_down(pixels, standing if on_its_side else level)


def _narrowed(pixels: Pixels) -> Pixels:
    middle = pixels[len(pixels) // 8 : len(pixels) * 5 // 8 + 1]
    ink = cv2.threshold(middle, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    outlines, tree = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outlines = [each for n, each in enumerate(outlines) if tree[0, n, 3] < 0]  # without the holes
    widths, heights = np.array([cv2.boundingRect(each)[2:] for each in outlines], int).reshape(-1, 2).T
    letters = widths[(heights >= LETTER_HEIGHTS[0]) & (heights <= LETTER_HEIGHTS[1])]
    factor = np.clip(LETTER_WIDTH / np.median(letters), *NARROWING) if len(letters) else 1
    return np.asarray(cv2.resize(pixels, (max(round(factor * pixels.shape[1]), 1), len(pixels))), np.uint8)


def _tesseract(pixels: Pixels, dpi: float, languages: str, mode: int) -> tuple[str, float]:
    image = Image.fromarray(_narrowed(np.ascontiguousarray(pixels)))
    image.format = "PPM"  # pytesseract would spend its time compressing a PNG
    options = f"--dpi {max(dpi, 70):.0f} --psm {mode} {OPTIONS}"
    table = pytesseract.run_and_get_output(image, "tsv", languages, options)
    rows = (line.split("\t") for line in table.splitlines()[1:])
    words = [row for row in rows if len(row) == 12 and row[11].strip()]
    lines = (" ".join(row[11] for row in line) for _, line in groupby(words, key=lambda row: row[2:5]))
    return "\n".join(lines), sum(float(row[10]) for row in words) / max(len(words), 1)
