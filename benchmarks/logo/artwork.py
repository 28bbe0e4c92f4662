"""Clean artwork against worn print: python -m benchmarks.logo.artwork DATA/colour-logos

Every other logo is taught as it is, and the rest are strangers. Then come drawn marks that differ from a
taught one only in a word or in the initials inside a frame, and plain marks.
"""

import argparse
from pathlib import Path

from PIL import Image

from benchmarks.logo import stationery
from benchmarks.logo.office import Office
from benchmarks.logo.stationery import lettered_mark, plain_mark
from benchmarks.sets import labels

NEAR_MISSES = (
    ("First National Bank", "First Regional Bank", "none"),
    ("NORTH STAR", "SOUTH STAR", "none"),
    ("Harbour Insurance", "Harbour Logistics", "none"),
    ("Alder\nInsurance\nGroup", "Birch\nInsurance\nGroup", "none"),
    ("CITY\nWATER", "CITY\nPOWER", "none"),
    ("Miller & Sons", "Walker & Sons", "none"),
    ("AB", "KT", "ring"),
    ("HM", "RS", "ring"),
    ("JB", "JK", "disc"),
    ("N", "S", "disc"),
    ("NOVA", "LUNA", "box"),
    ("ACME", "APEX", "box"),
)
Marks = dict[str, Image.Image]


def measure(title: str, taught: Marks, strangers: Marks, pages: int, method: str) -> None:
    """Print `pages` letters of taught senders and as many of strangers, in each kind of wear."""
    print(f"{title}: {len(taught)} taught, {len(strangers)} strangers")
    with Office.scratch(method) as office:
        office.drop(taught)
        for turn, (name, wear) in enumerate({"clean": lambda page, _: page, **stationery.WEAR}.items()):
            missed, misfiled = [], []
            for marks in (taught, strangers):
                for seed in range(turn * pages, (turn + 1) * pages):
                    sender = list(marks)[seed % len(marks)]
                    found = office.sender(wear(stationery.letter(marks[sender], seed=seed), seed))
                    if found not in (None, sender):
                        misfiled.append(f"{sender} as {found}")
                    if found != sender and marks is taught:
                        missed.append(sender)
            print(f"  {name}: right {pages - len(missed)}/{pages} {missed}", end=", ")
            print(f"misfiled {len(misfiled)}/{2 * pages} {misfiled}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=50)
    parser.add_argument("--method", default="default")
    options = parser.parse_args()
    logos = [(row["sender"], Image.open(options.folder / row["file"])) for row in labels(options.folder)]
    measure("colour logos", dict(logos[::2]), dict(logos[1::2]), options.pages, options.method)
    pairs = [{" ".join(t[i].split()): lettered_mark(t[i], t[2]) for t in NEAR_MISSES} for i in (0, 1)]
    measure("near misses", *pairs, len(NEAR_MISSES), options.method)
    plain = [(name, plain_mark(name)) for name in stationery.PLAIN_MARKS]
    measure("plain marks", dict(plain[:4]), dict(plain[4:]), 4, options.method)


if __name__ == "__main__":
    main()
