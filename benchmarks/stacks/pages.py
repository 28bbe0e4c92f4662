"""The documents of a labelled set as a feeder would scan them. Their readings are kept in a cache."""

import pickle
import re
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import Image, ImageOps

from benchmarks.sets import labels
from sortroom import open_scan
from sortroom.cutting.sheet import Print

SIZE, DPI, INK = (1700, 2200), 200, 170
MOST_PAGES = 5


class Paper(NamedTuple):
    name: str
    sender: str
    """Empty if the labels do not say."""
    pages: list[Print]


def papers_of(folder: Path, cache: Path) -> list[Paper]:
    """A PDF is a document, and so are pictures named like `name_1.tif` and `name_2.tif`."""
    if not (stored := cache / f"{folder.name}-stacks.pickle").exists():
        found: dict[str, dict[int, tuple[dict[str, str], int]]] = {}
        for row in labels(folder):
            number = re.search(r"_(\d+)\.tif", row["file"])
            for index in range(int(row.get("pages", 1))):
                found.setdefault(row["file"][:8], {})[int(number[1]) if number else index + 1] = row, index
        whole = [[pages[n] for n in sorted(pages)] for pages in found.values() if max(pages) == len(pages)]
        with ProcessPoolExecutor() as pool:
            papers = list(pool.map(partial(_paper, folder), (p for p in whole if len(p) <= MOST_PAGES)))
        cache.mkdir(parents=True, exist_ok=True)
        stored.write_bytes(pickle.dumps([paper for paper in papers if paper.pages]))
    return pickle.loads(stored.read_bytes())


def _paper(folder: Path, pages: list[tuple[dict[str, str], int]]) -> Paper:
    read = []
    for row, index in pages:
        with tempfile.NamedTemporaryFile(suffix=".tif") as file:
            _scanned(folder / row["file"], index).save(file.name, compression="group4", dpi=(DPI, DPI))
            with open_scan(file.name) as scan:
                read += [] if scan.pages[0].is_blank else [Print.of(scan.pages[0])]
    return Paper(pages[0][0]["file"][:8], pages[0][0]["sender"], read)


def _scanned(source: Path, index: int) -> Image.Image:
    is_pdf = source.suffix == ".pdf"
    page = pypdfium2.PdfDocument(source)[index].render(DPI / 72).to_pil() if is_pdf else Image.open(source)
    page = page.convert("L").rotate(90 * (page.width > page.height), expand=True)
    return ImageOps.pad(page, SIZE, color=255).point(lambda grey: 255 * (grey > INK), "1")
