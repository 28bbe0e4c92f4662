"""Pages and photographs drawn for these tests, and a way to analyse them."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from sortroom import specimens
from sortroom.config import Config
from sortroom.findings import Finding
from sortroom.pages import open_scan
from sortroom.plugin import Analyzer
from sortroom_timestamp import Timestamp, TimestampSettings

DPI = 150
Placed = Sequence[tuple[float, float, str]]
"""Texts, each at so many inches from the left and from the top."""

SEGMENTS = ("abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg")
STROKES = {
    "a": (0, 0, 1, 0),
    "b": (1, 0, 1, 1),
    "c": (1, 1, 1, 2),
    "d": (0, 2, 1, 2),
    "e": (0, 1, 0, 2),
    "f": (0, 0, 0, 1),
    "g": (0, 1, 1, 1),
}


def findings(
    source: Image.Image | bytes,
    folder: Path,
    analyzer: type[Analyzer] = Timestamp,
    order: str | None = None,
    **settings: Any,
) -> list[Finding]:
    path = folder / "scan"
    if isinstance(source, bytes):
        path.write_bytes(source)
    else:
        source.save(path, "TIFF", dpi=source.info.get("dpi", (72, 72)))
    with open_scan(path) as scan:
        return list(
            analyzer(TimestampSettings(**settings), Config(root=folder, date_order=order)).analyze(scan)
        )


def letter() -> Image.Image:
    """A letter dated 14 March 2024."""
    return _letter().copy()


def scene() -> Image.Image:
    """A photograph with nothing laid over it."""
    return _scene().copy()


_letter = cache(partial(specimens.letter, "Fernhill Pumps"))
_scene = cache(partial(specimens.photo, ""))


def values(found: Sequence[Finding], key: str) -> list[str]:
    return [finding.value for finding in found if finding.key == key]


def write(page: Image.Image, texts: Placed, points: float = 11) -> Image.Image:
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(round(points / 72 * DPI))
    for x, y, text in texts:
        draw.text((x * DPI, y * DPI), text, "black", font)
    return page


def sheet(texts: Placed, inches: tuple[float, float] = (8.27, 11.69)) -> Image.Image:
    page = Image.new("RGB", (round(inches[0] * DPI), round(inches[1] * DPI)), "white")
    page.info["dpi"] = (DPI, DPI)
    return write(page, texts)


def pdf(texts: Placed, rotate: int = 0, unseen: Placed = (), width: int = 595) -> bytes:
    """A page as high as A4. `unseen` is in its text layer but not in its pixels, as OCR is."""
    stream = "\n".join(
        f"BT /F 11 Tf {mode} Tr {x * 72} {842 - y * 72} Td <{text.encode('cp1252').hex()}> Tj ET"
        for mode, placed in ((0, texts), (3, unseen))
        for x, y, text in placed
    )
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    objects = (
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} 842]/Rotate {rotate}/Contents 4 0 R"
        f"/Resources<</Font<</F {font}>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    )
    body, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def rubber_stamped(
    page: Image.Image, lines: Sequence[str], inches: tuple[float, float], angle: float, ink: str = "black"
) -> Image.Image:
    mask = Image.new("L", (300, 60 + 45 * len(lines)))
    draw = ImageDraw.Draw(mask)
    draw.rectangle((2, 2, mask.width - 3, mask.height - 3), outline=255, width=3)
    for index, line in enumerate(lines):
        draw.text((150, 52 + 45 * index), line, 255, ImageFont.load_default(32), anchor="mm")
    mask = mask.rotate(angle, Image.Resampling.BICUBIC, expand=True)
    page.paste(ink, (round(inches[0] * DPI), round(inches[1] * DPI)), mask)
    return page


def overlaid(photo: Image.Image, text: str, place: tuple[float, float], colour: str = "white") -> Image.Image:
    """Lay text over a photograph, with its middle at a place given in fractions."""
    middle = (place[0] * photo.width, place[1] * photo.height)
    ImageDraw.Draw(photo).text(middle, text, colour, ImageFont.load_default(28), anchor="mm", align="right")
    return photo


def imprinted(
    photo: Image.Image, text: str, *, dots: bool = False, light: Sequence[int] = (230, 90, 10)
) -> Image.Image:
    """Burn a date back's digits into the lower right of a photograph. Each character takes one cell."""
    unit = max(photo.size) / 80
    mask = Image.new("L", photo.size)
    draw, x, y = ImageDraw.Draw(mask), 0.72 * photo.width, 0.87 * photo.height
    for character in text:
        strokes = [STROKES[name] for name in SEGMENTS[int(character)]] if character.isdigit() else []
        for x0, y0, x1, y1 in [(0.9, -0.1, 0.8, 0.5)] if character == "'" else strokes:
            for step in np.linspace(0, 1, 4 if dots else 12):
                across, down = x0 + (x1 - x0) * step, y0 + (y1 - y0) * step
                draw.circle((x + unit * (across - 0.08 * down), y + unit * down), unit / 8, fill=255)
        x += 1.6 * unit
    exposure = np.asarray(mask.filter(ImageFilter.GaussianBlur(unit / 14)))[..., None] / 255 * light
    return Image.fromarray((255 - (255 - np.asarray(photo)) * (1 - exposure / 255)).astype(np.uint8))
