"""A labelled set is a folder of files with a labels.csv."""

import csv
from pathlib import Path


def labels(folder: Path) -> list[dict[str, str]]:
    with (folder / "labels.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
