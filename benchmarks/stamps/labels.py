"""The labelled pictures of a `stamps` folder, and the prior learned from them.

python -m benchmarks.stamps.labels DATA/stamps    writes the prior that ships with the plugin
"""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from benchmarks import sets
from sortroom.findings import Box
from sortroom_timestamp.bayes.prior import BUILT_IN, Prior


@dataclass(frozen=True)
class Label:
    path: Path
    kind: str
    group: str
    text: str
    date: str
    time: str
    either_order: bool
    box: Box | None

    @property
    def is_paper(self) -> bool:
        return self.kind in ("fax", "received") or self.group == "neg-document"

    def matches(self, date: str, time: str) -> bool:
        def numbers(day: str) -> list[int]:
            return sorted(int(part) % 100 for part in day.split("-"))

        same_day = date == self.date or (self.either_order and numbers(date) == numbers(self.date))
        return same_day and time.startswith(self.time)


def labels(folder: Path) -> list[Label]:
    return [_label(folder / row["file"], row) for row in sets.labels(folder)]


def prior_from(examples: Iterable[Label]) -> Prior:
    """Learn from whole photographs. A stamp that has been cut out says nothing about where stamps are."""
    return Prior.learn([e.box for e in examples if e.box and not e.is_paper and "-crop-" not in e.group])


def _label(path: Path, row: dict[str, str]) -> Label:
    box = None
    if row["box"]:
        x, y, width, height = map(int, row["box"].split())
        with Image.open(path) as image:
            box = Box(x / image.width, y / image.height, width / image.width, height / image.height)
    return Label(
        path, row["kind"], row["group"], row["text"], row["date"], row["time"], row["ambiguous"] == "1", box
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    prior_from(labels(parser.parse_args().folder)).save(BUILT_IN)
