"""Reading one page: from its text layer where that is sound, else from its pixels."""

import numpy as np

from sortroom import Page, ocr
from sortroom.pages import Pixels
from sortroom_text import tesseract
from sortroom_text.installation import language_folder

OCR_DPI = 200  # Tesseract gains little above this
SURE_CONFIDENCE = 60  # Tesseract's mean over words, of 100; upside-down print gets about 35
MOST_PICTURED = 0.5  # of the page: more is a photograph, or print on a speckled ground
FEWEST_CHARACTERS = 2.0  # for each line height of detected line; a whole reading has 2.5 or more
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
    reading = tesseract.read(pixels, dpi, languages)
    is_sure = reading.confidence >= SURE_CONFIDENCE
    if is_sure and reading.pictured <= MOST_PICTURED:
        return reading.text
    # Most pages are upright and clean, so only a poor reading pays for a second look.
    regions = ocr.detect(pixels, GLANCE_SIDE)
    if not is_sure and (turns := _turns_to_upright(pixels, regions)):
        pixels = np.rot90(pixels, turns)
        reading = tesseract.read(pixels, dpi, languages)
    if len(reading.text) < FEWEST_CHARACTERS * sum(region.length / region.height for region in regions):
        return max(reading.text, tesseract.read(pixels, dpi, languages, sparse=True).text, key=len)
    return reading.text


def _turns_to_upright(pixels: Pixels, regions: list[ocr.Region]) -> int:
    """Quarter turns anticlockwise."""
    level, standing = ([r for r in regions if (r.angle >= 45) == stands] for stands in (False, True))
    on_its_side = sum(r.length for r in standing) > sum(r.length for r in level)
    return on_its_side + 2 * ocr.is_upside_down(pixels, standing if on_its_side else level)
