"""A set's first pages as black-and-white pixels: python -m benchmarks.letterhead.printing DATA/invoices TO"""

import csv
import sys
from pathlib import Path

import pypdfium2

from benchmarks.sets import labels

DPI, INK = 200, 160


def main() -> None:
    folder, target = map(Path, sys.argv[1:])
    target.mkdir(parents=True)
    rows = labels(folder)
    for row in rows:
        page = pypdfium2.PdfDocument(folder / row["file"])[0].render(DPI / 72).to_pil().convert("L")
        row["file"] = Path(row["file"]).with_suffix(".tif").name
        page.point(lambda grey: 255 * (grey > INK), "1").save(
            target / row["file"], compression="group4", dpi=(DPI, DPI)
        )
    with (target / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
