"""Fits the weights by which zones of a page are taken for logos, and tries them on logos set aside.

    python -m benchmarks.logo.fit DATA [--write]

Examples are the boxed logos of `letters` and `receipts`, and `colour-logos` printed on letters with none.
"""

import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageChops

import sortroom_logo.page
from benchmarks import fitting
from benchmarks.logo import stationery
from benchmarks.logo.office import Office
from benchmarks.sets import labels
from sortroom import Box
from sortroom_logo.ink import Rect
from sortroom_logo.page import zones
from sortroom_logo.page.inked import InkedPage

SAME, FOUND = 0.7, 0.5  # overlap with the labelled box at which a zone is the logo; is counted as found
PENALTY = 1e-5


class Sheet(NamedTuple):
    group: str
    """Its logo's design, or else its file."""
    has_logo: bool
    zones: list[tuple[dict[str, float], float]]
    """Each one's cues and its overlap with the logo."""


def _sheet(group: str, document: Path | Image.Image, box: Box | None) -> Sheet:
    with Office.scratch() as office, office.open(document) as scan:
        inked = InkedPage.of(page := scan.pages[0])
        rows, columns = page.upright.from_displayed(box or Box(0, 0, 0, 0)).slices(inked.ink.shape)
    logo, pieces = Rect(columns.start, rows.start, columns.stop, rows.stop), inked.pieces
    seen = [
        (
            zones.looks(r, pieces) | zones.place(r, pieces) | {"text": zones.is_text(r, pieces)},
            r.overlap(logo),
        )
        for r in zones.candidates(pieces)
    ]
    return Sheet(group, box is not None, seen)


def _real(folder: Path, row: dict[str, str]) -> Sheet:
    box = Box(*map(float, row["box"].split(","))) if row["box"] else None
    return _sheet(row["design"] or row["file"], folder / row["file"], box)


def _printed(artwork: Path, paper: Path) -> Sheet:
    """The mark takes the place of the page's own head, at the left, the middle or the right."""
    chance, mark = random.Random(artwork.name), Image.open(artwork)
    page = Image.open(paper).convert("L").resize((1275, 1650), Image.Resampling.BOX).convert("RGB")
    blank, size = Image.new("RGB", page.size, "white"), chance.uniform(0.5, 1.2)
    size = min(size, 3.2 * (mark.height / mark.width) ** 0.5)
    room = 8.5 - size * (mark.width / mark.height) ** 0.5
    at = (chance.choice((0.7, room / 2, room - 0.7)), chance.uniform(0.3, 0.8))
    left, top, right, bottom = (
        ImageChops.invert(stationery.printed(blank, mark, at, size)).getbbox() or (0,) * 4
    )
    page.paste("white", (left - 25, top - 25, right + 25, bottom + 25))
    page = stationery.printed(page, mark, at, size)
    page = chance.choice((page, page, stationery.faxed(page), stationery.faded(page)))
    return _sheet(artwork.name, page, Box.around([(left / 1275, top / 1650), (right / 1275, bottom / 1650)]))


def sheets(data: Path) -> dict[str, list[Sheet]]:
    letters, marks = labels(data / "letters"), labels(data / "colour-logos")
    plain = [data / "letters" / row["file"] for row in letters if not row["box"]]
    receipts = [row for row in labels(data / "receipts") if row["box"]]
    with ProcessPoolExecutor() as pool:
        real = [
            *pool.map(partial(_real, data / "letters"), letters),
            *pool.map(partial(_real, data / "receipts"), receipts),
        ]
        printed = pool.map(_printed, [data / "colour-logos" / row["file"] for row in marks], plain)
        return {"real": real, "printed": [*printed]}


def examples(every: list[Sheet]) -> list[fitting.Example]:
    fitted = [sheet for sheet in every if not fitting.is_set_aside(sheet.group)]
    sizes = Counter(sheet.group for sheet in fitted)
    return [
        (cues, overlap >= SAME, sizes[sheet.group] ** -0.5)
        for sheet in fitted
        for cues, overlap in sheet.zones
    ]


def report(every: list[Sheet], weights: dict[str, float]) -> str:
    marked = [sheet for sheet in every if sheet.has_logo and sheet.zones]
    best = (max(s.zones, key=lambda zone: sum(weights[n] * v for n, v in zone[0].items())) for s in marked)
    return (
        f"the first zone is the logo on {sum(overlap >= FOUND for _, overlap in best)} of {len(marked)} pages"
    )


def main() -> None:
    parser = fitting.parser(__doc__)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    sets = sheets(options.data)
    weights = fitting.logistic(fitting.balanced([examples(each) for each in sets.values()]), PENALTY)
    for name, each in sets.items():
        for part, aside in (("fitted", False), ("set aside", True)):
            print(
                f"{name}, {part}:",
                report([s for s in each if fitting.is_set_aside(s.group) == aside], weights),
            )
    if options.write:
        fitting.ship(weights, sortroom_logo.page, "zones.json")


if __name__ == "__main__":
    main()
