"""Reading one page: from its text layer where that is sound, else from its pixels."""

import numpy as np

from sortroom import Page, ocr
from sortroom.pages import Pixels
from sortroom_text import tesseract
from sortroom_text.installation import language_folder

OCR_DPI = 200  # Tesseract gains little above this
SURE_CONFIDENCE = 60  # Tesseract's mean over words, of 100; upside-down print gets about 35
LONGEST_SIDE = 32_000  # pixels: Tesseract refuses more
GLANCE_SIDE = 640  # pixels: enough to see which way the lines run


def read_page(page: Page, engine: str, languages: str) -> str:
    if page.layer:
        return "\n".join(line.text for line in page.layer)
    if page.is_blank:
        return ""
    if engine == "ppocr" or (engine == "auto" and not language_folder()):
        return "\n".join(line.text for line in page.lines)
    dpi = min(OCR_DPI, 2 * page.dpi, LONGEST_SIDE / max(page.inches))
    pixels = page.grey(dpi=dpi)
    text, confidence = tesseract.read(pixels, dpi, languages)
    if confidence >= SURE_CONFIDENCE:
        return text
    # Most pages are upright, so only a poor reading pays for finding out which way up this one is.
    regions = ocr.detect(pixels, GLANCE_SIDE)
    if turns := _turns_to_upright(pixels, regions):
        return tesseract.read(np.rot90(pixels, turns), dpi, languages)[0]
    if regions and not text:  # words that the layout step took for a picture
        return tesseract.read(pixels, dpi, languages, sparse=True)[0]
    return text


def _turns_to_upright(pixels: Pixels, regions: list[ocr.Region]) -> int:
    """Quarter turns anticlockwise."""
    level, standing = ([r for r in regions if (r.angle >= 45) == stands] for stands in (False, True))
    on_its_side = sum(r.length for r in standing) > sum(r.length for r in level)
    return on_its_side + 2 * ocr.is_upside_down(pixels, standing if on_its_side else level)
