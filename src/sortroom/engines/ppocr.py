"""PP-OCR as an engine: detect the lines, point each the way it runs, and read them."""

import re

from sortroom import imaging
from sortroom.findings import WHOLE, Box, Line, Word
from sortroom.imaging import Pixels, Reading, Region, Upright

DPI = 200  # strips are 48 pixels high, which body text nears at this resolution
PAGE_SIDE = 1120  # pixels for the detector: about 100 dpi on a letter, where 8-point print is still found
LINE_CONFIDENCE = 0.5  # PP-OCR's published least probability for a line


class PpOcr:
    name = "ppocr"

    def read(self, page: Upright, within: Box, wanted: Box = WHOLE) -> list[Line]:
        whole, dpi = picture_of(page), min(page.dpi, DPI)
        within = within.place(imaging.printed_part(whole[within.slices(whole.shape)], dpi))
        part = whole[within.slices(whole.shape)]
        found = imaging.detect(part, round(min(PAGE_SIDE / max(whole.shape), 2) * max(part.shape)))
        regions = (r for r in _in_reading_order(found) if within.place(r.box(part)).touches(wanted))
        lines = (read_line(part, region) for region in regions)
        return [line.moved(within.place) for line in lines if line]

    def glance(self, page: Upright, within: Box) -> None:
        return None


def picture_of(page: Upright) -> Pixels:
    return page.evened(min(page.dpi, DPI))


def read_line(picture: Pixels, region: Region) -> Line | None:
    region = _facing_forward(picture, region)
    reading = imaging.recognise(imaging.cut(picture, region))
    is_text = reading.text.strip() and reading.confidence >= LINE_CONFIDENCE
    return _line(reading, region, picture) if is_text else None


def _line(reading: Reading, region: Region, picture: Pixels) -> Line:
    def word(start: int, end: int) -> Word:
        confidence = sum(reading.probabilities[start:end]) / (end - start)
        return Word(reading.text[start:end], reading.place(region, start, end).box(picture), confidence)

    words = tuple(word(*match.span()) for match in re.finditer(r"\S+", reading.text))
    turns = round(-region.angle / 90) % 4
    return Line(reading.text.strip(), region.box(picture), reading.confidence, words, turns)


def _facing_forward(picture: Pixels, region: Region) -> Region:
    """A line that stands on end, as along a margin, may run up or down."""
    if region.angle < 45:
        return region
    if region.length < 2 * region.height:  # a lone character, taller than it is wide
        return region.turned(-1)
    return region.turned(2 * imaging.is_upside_down(picture, [region], suspected=True))


def _in_reading_order(regions: list[Region]) -> list[Region]:
    """Row by row, along the slope of the longest level line."""
    level = [region for region in regions if abs(region.angle) < 45]
    leader = max(level, key=lambda region: region.length, default=Region(0, 0, 1, 1))
    along, down = ({r: float(axis @ (r.x, r.y)) for r in regions} for axis in leader.axes)
    rows: list[list[Region]] = []
    for region in sorted(regions, key=down.__getitem__):
        if rows and down[region] - down[rows[-1][0]] < min(region.height, rows[-1][0].height) / 2:
            rows[-1].append(region)
        else:
            rows.append([region])
    return [region for row in rows for region in sorted(row, key=along.__getitem__)]
