"""Senders of real letters or receipts: python -m benchmarks.logo.filing DATA/letters [options]

`right` is the share of pages with a taught logo that get its sender. `misfiled` counts the pages,
strangers included, that get another.
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path

from PIL import Image

from benchmarks.logo import stationery
from benchmarks.logo.office import Document, Office
from benchmarks.sets import labels
from sortroom import specimens
from sortroom.errors import SortroomError
from sortroom.findings import Box, best

Row = dict[str, str]


def labelled_box(row: Row) -> Box | None:
    return Box(*map(float, row["box"].split(","))) if row["box"] else None


def draw_samples(rows: list[Row], draw: int) -> list[Row]:
    """One page of each design: the set's own choice for draw 0, and otherwise another page at random."""
    own = [row for row in rows if row["expect"] == "sample"]
    if not draw:
        return own
    others = defaultdict(list)
    for row in rows:
        if row["expect"] == "file":
            others[row["design"]].append(row)
    chance = random.Random(draw)
    return [chance.choice(others[row["design"]] or [row]) for row in own]


def teach(office: Office, folder: Path, samples: list[Row], *, whole_page: bool) -> None:
    for row in samples:
        try:
            office.learn(row["sender"], folder / row["file"], None if whole_page else labelled_box(row))
        except SortroomError as error:
            print("refused", error)


def add_distractors(office: Office, artwork: Path, count: int) -> None:
    real = {row["sender"]: Image.open(artwork / row["file"]) for row in labels(artwork)[:count]}
    names = map(stationery.company, range(count - len(real)))
    office.drop(real | {name: specimens.logo(name, height=120) for name in names}, "distractors")


def worn(office: Office, path: Path, wear: str | None, seed: int) -> Document:
    if wear is None:
        return path
    with office.open(path) as scan:
        return stationery.WEAR[wear](Image.fromarray(scan.pages[0].grey(dpi=stationery.DPI)), seed)


def measure(office: Office, folder: Path, rows: list[Row], wear: str | None) -> float:
    """Print the misses and the figures, and return the CPU seconds that analysis took."""
    right = known = misfiled = 0
    seconds = 0.0
    for seed, row in enumerate(rows):
        with office.open(worn(office, folder / row["file"], wear, seed)) as scan:
            scan.pages[0].grey()  # decoding is shared by all analyzers
            began = time.process_time()
            found = best(office.analyzer.analyze(scan), "sender")
            seconds += time.process_time() - began
        taught = row["expect"] in ("file", "sample")
        known += taught
        if found and found.value != row["sender"]:
            misfiled += 1
            print("  misfiled", row["file"], "as", found.value)
        elif found:
            right += taught
        elif taught:
            print("  missed", row["file"], row["design"])
    print(f"right {right}/{known} = {right / known:.3f}, misfiled {misfiled}/{len(rows)}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--whole-page", action="store_true", help="teach without a box")
    parser.add_argument("--draws", type=int, nargs="+", default=[0], help="other than 0: other samples")
    parser.add_argument("--wear", choices=stationery.WEAR, nargs="+", default=[None])
    parser.add_argument("--strangers", type=int, help="take only so many pages with no taught logo")
    parser.add_argument("--senders", type=int, help="measure again with distractors up to this many")
    parser.add_argument("--method", default="default")
    options = parser.parse_args()
    rows = labels(options.folder)
    strangers = [row for row in rows if row["expect"] in ("review", "either")]
    random.Random(0).shuffle(strangers)
    for draw in options.draws:
        samples = draw_samples(rows, draw)
        pages = [row for row in rows if row["expect"] in ("file", "sample") and row not in samples]
        pages += strangers[: options.strangers]
        with Office.scratch(options.method) as office:
            teach(office, options.folder, samples, whole_page=options.whole_page)
            for wear in options.wear:
                print(f"draw {draw}, {wear or 'as scanned'}")
                seconds = measure(office, options.folder, pages, wear)
            if options.senders:
                add_distractors(
                    office, options.folder.parent / "colour-logos", options.senders - len(samples)
                )
                print(f"with {options.senders} senders")
                ratio = measure(office, options.folder, pages, options.wear[-1]) / seconds
                print(f"time per page: {ratio:.2f} times that with {len(samples)} samples")


if __name__ == "__main__":
    main()
