"""Fictional marks and pages, and what fax machines, copiers and phones do to a page.

The logo benchmarks and tests share these. Every picture follows from its seed.
"""

import io
import random
from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from sortroom import specimens

DPI = 150
SYLLABLES = ("al", "bor", "cen", "dra", "el", "fin", "gar", "hol", "is", "kor", "lum", "mer", "nov", "ost")
TRADES = ("Bank", "Freight", "Insurance", "Supplies", "Energy", "Clinic", "Foods", "Systems")
PLAIN_MARKS = {
    "triangle": [[(50, 5), (98, 90), (2, 90)]],
    "chevron": [[(5, 5), (50, 5), (95, 50), (50, 95), (5, 95), (50, 50)]],
    "cross": [[(35, 0), (65, 0), (65, 100), (35, 100)], [(0, 35), (100, 35), (100, 65), (0, 65)]],
    "bars": [[(x, 100), (x + 20, 100), (x + 20, 60 - x * 0.75), (x, 60 - x * 0.75)] for x in (0, 38, 76)],
    "flash": [[(60, 0), (10, 58), (45, 58), (35, 100), (90, 38), (54, 38)]],
    "hourglass": [[(10, 0), (90, 0), (55, 50), (90, 100), (10, 100), (45, 50)]],
}


def company(number: int) -> str:
    """A different name for each number."""
    digits = (number // len(SYLLABLES) ** place % len(SYLLABLES) for place in range(3))
    return "".join(SYLLABLES[digit] for digit in digits).title() + " " + TRADES[number % len(TRADES)]


def plain_mark(name: str, ink: str = "black") -> Image.Image:
    image = Image.new("RGBA", (401, 401))
    for polygon in PLAIN_MARKS[name]:
        ImageDraw.Draw(image).polygon([(4 * x, 4 * y) for x, y in polygon], fill=ink)
    return image.crop(image.getbbox())


def lettered_mark(text: str, frame: str = "none", ink: str = "black") -> Image.Image:
    """Words or initials: alone, in a `ring`, in a `box`, or cut out of a `disc`."""
    image = Image.new("RGBA", (1600, 600))
    draw = ImageDraw.Draw(image)
    if frame == "ring":
        draw.ellipse((600, 100, 1000, 500), outline=ink, width=20)
        draw.ellipse((635, 135, 965, 465), outline=ink, width=6)
    elif frame == "disc":
        draw.ellipse((600, 100, 1000, 500), fill=ink)
    elif frame == "box":
        draw.rounded_rectangle((500, 180, 1100, 420), 30, outline=ink, width=16)
    font, fill = ImageFont.load_default(140), "white" if frame == "disc" else ink
    draw.text((800, 300), text, fill, font, anchor="mm", align="center", stroke_width=4)
    return image.crop(image.getbbox())


def printed(page: Image.Image, mark: Image.Image, at: tuple[float, float], size: float = 1.1) -> Image.Image:
    """The page with a mark at `at` inches from its corner, as large as a square of `size` inches."""
    zoom = size * DPI / (mark.width * mark.height) ** 0.5
    mark = mark.convert("RGBA")
    mark = mark.resize((round(mark.width * zoom), round(mark.height * zoom)), Image.Resampling.LANCZOS)
    page = page.copy()
    page.paste(mark, (round(at[0] * DPI), round(at[1] * DPI)), mark)
    return page


def letter(mark: Image.Image | None, size: float = 1.1, seed: int = 0) -> Image.Image:
    """An A4 letter with a mark at its head."""
    return printed(_typed(seed), mark, (0.8, 0.3), size) if mark else _typed(seed).copy()


@lru_cache(maxsize=4)
def _typed(seed: int) -> Image.Image:
    return specimens.letter(None, seed=seed, dpi=DPI)


def faxed(page: Image.Image, seed: int = 0) -> Image.Image:
    """Black and white at 200 by 100 dpi, with streaks."""
    chance = np.random.default_rng(seed)
    lines = np.array(page.convert("L").resize((page.width * 4 // 3, page.height * 2 // 3)), float)
    lines += chance.normal(0, 18, lines.shape)
    lines[chance.integers(0, len(lines), 6)] = 255
    lines[:, chance.integers(0, lines.shape[1], 2)] = 0
    return Image.fromarray(lines > 165).convert("L").resize(page.size, Image.Resampling.BOX)


def photocopied(page: Image.Image, seed: int = 0) -> Image.Image:
    """A copy of a copy: black and white, too bold or too thin, dusty and a little askew."""
    chance = np.random.default_rng(seed)
    for _ in range(2):
        page = page.convert("L").rotate(chance.uniform(-1, 1), Image.Resampling.BICUBIC, fillcolor=255)
        tones = np.array(page.filter(ImageFilter.GaussianBlur(0.7)), float)
        tones += chance.normal(0, 12, tones.shape)
        tones[chance.random(tones.shape) < 0.001] = 0
        page = Image.fromarray(tones > chance.uniform(140, 185))
    return page.convert("L")


def faded(page: Image.Image, seed: int = 0) -> Image.Image:
    """Old thermal paper: pale, uneven, and with the dead dots of the print head."""
    chance = np.random.default_rng(seed)
    ink = 255 - np.array(page.convert("L"), np.float32)
    ink *= cv2.resize(chance.uniform(0.25, 0.6, (9, 7)), page.size, interpolation=cv2.INTER_CUBIC)
    ink[:, chance.integers(0, page.width, page.width // 60)] = 0
    return Image.fromarray(np.clip(240 - ink + chance.normal(0, 3, ink.shape), 0, 255).astype(np.uint8))


def photographed(page: Image.Image, seed: int = 0) -> Image.Image:
    """On a desk, in perspective, under a warm and uneven lamp, as a JPEG."""
    chance = np.random.default_rng(seed)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    seen = (0.08 + 0.84 * corners + chance.uniform(-0.05, 0.05, (4, 2))) * page.size
    view = cv2.getPerspectiveTransform(corners * np.float32(page.size), np.float32(seen))
    rgb = cv2.warpPerspective(np.array(page.convert("RGB")), view, page.size, borderValue=(95, 70, 50))
    light = cv2.resize(chance.uniform(0.6, 0.95, (3, 3)), page.size)[..., None] * (1, 0.95, 0.85)
    rgb = cv2.GaussianBlur(rgb, (0, 0), 0.8) * light + chance.normal(0, 4, rgb.shape[:2])[..., None]
    file = io.BytesIO()
    Image.fromarray(np.clip(rgb, 0, 255).astype(np.uint8)).save(file, "JPEG", quality=70)
    return Image.open(file)


def skewed(page: Image.Image, seed: int = 0) -> Image.Image:
    chance = random.Random(seed)
    angle = chance.choice((-1, 1)) * chance.uniform(3, 10)
    return page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def turned(page: Image.Image, seed: int = 0) -> Image.Image:
    """On one side or the other, or upside down."""
    return page.rotate(90 * (1 + seed % 3), expand=True)


def halved(page: Image.Image, seed: int = 0) -> Image.Image:
    """Printed at half its size on the same paper."""
    paper = Image.new(page.mode, page.size, "white")
    paper.paste(page.reduce(2), (page.width // 4, page.height // 16))
    return paper


def doubled(page: Image.Image, seed: int = 0) -> Image.Image:
    """Its upper half at twice the size."""
    top = page.crop((0, 0, page.width, page.height // 2))
    return top.resize((2 * top.width, 2 * top.height), Image.Resampling.BICUBIC)


WEAR: dict[str, Callable[[Image.Image, int], Image.Image]] = {
    wear.__name__: wear for wear in (faxed, photocopied, faded, photographed, skewed, turned, halved, doubled)
}
