"""How well stamps on photographs are found and read, with the prior cross-validated by group.

    python -m benchmarks.stamps.accuracy DATA/stamps [--method bayesian] [--kind camera] [--turns 1]

Each picture is read with a prior learned from the other groups only. Boxes and characters are counted on
the stamped pictures, as Shahab et al. do. Dates are counted on all, so a date on an unstamped one is wrong.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.stamps.labels import Label, labels, prior_from
from benchmarks.stamps.measures import character_errors, match_boxes
from sortroom.dates import Grammar, settle
from sortroom.findings import Line
from sortroom.imaging import Pixels, Region, cut, recognise, turned, turned_box
from sortroom.pages import open_scan
from sortroom_timestamp import TimestampSettings
from sortroom_timestamp.bayes import method
from sortroom_timestamp.bayes.prior import Prior
from sortroom_timestamp.photo import reader
from sortroom_timestamp.stamp import Stamp

GRAMMAR = Grammar(TimestampSettings().languages, "MDY")


def ppocr(line: Pixels) -> tuple[str, float]:
    """A stronger reader than Tesseract, as the article's OmniPage was."""
    height, width = line.shape
    region = Region(width / 2, height / 2, width + height / 2, 1.15 * height)
    reading = recognise(cut(np.ascontiguousarray(line), region))
    return reading.text, reading.confidence


def read(label: Label, prior: Prior, how: str, turns: int) -> tuple[list[Line], Stamp | None]:
    """Return every line that the method reports, and the stamp among them."""
    with open_scan(label.path) as scan:
        image = turned(scan.pages[0].colour(longest=reader.SIDE), turns)
    if how != "default":
        lines = method.read(image, method.segment(image, prior), ppocr if how == "bayesian-ppocr" else None)
        stamp = method.overlays_in(lines, GRAMMAR).stamp
    else:
        stamp = reader.read_photo(image, GRAMMAR, prior).stamp
        lines = [Line(stamp.text, stamp.box)] if stamp else []
    return [replace(line, box=turned_box(line.box, -turns)) for line in lines], stamp


def tally(label: Label, lines: list[Line], stamp: Stamp | None) -> dict[str, float]:
    settled = stamp and settle(stamp.written, GRAMMAR.order)
    right = stamp and settled and label.date and label.matches(str(settled.day), str(stamp.time or ""))
    counts: dict[str, float] = {"dates": bool(settled), "right": bool(right)}
    if label.box is None:
        return counts | {"unstamped": 1, "stray": len(lines)}
    recalled, precise = match_boxes(label.box, [line.box for line in lines])
    text = " ".join(line.text for line in sorted(lines, key=lambda line: line.box.x))
    errors, characters = character_errors(label.text, text)
    found = {"boxes": len(lines), "recalled": recalled, "precise": precise}
    return counts | found | {"stamped": 1, "errors": errors, "characters": characters}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", choices=("default", "bayesian", "bayesian-ppocr"), default="default")
    parser.add_argument("--turns", type=int, default=0, help="quarter turns given to each picture first")
    parser.add_argument("--kind", help="score only this kind of stamp, such as camera")
    options = parser.parse_args()
    photos = [label for label in labels(options.folder) if not label.is_paper]
    total: Counter[str] = Counter()
    for label in (label for label in photos if options.kind in (None, label.kind)):
        prior = prior_from(other for other in photos if other.group != label.group)
        lines, stamp = read(label, prior, options.method, options.turns)
        counts = tally(label, lines, stamp)
        total.update(counts)
        if counts.get("recalled", 1) < 1 or counts.get("errors") or counts.get("stray"):
            print(f"{label.path.name}: {label.text!r} read as {[line.text for line in lines]}")
    for name, part, whole in (
        ("box recall", "recalled", "stamped"),
        ("box precision", "precise", "boxes"),
        ("character error", "errors", "characters"),
        ("date recall", "right", "stamped"),
        ("date precision", "right", "dates"),
        ("boxes per unstamped picture", "stray", "unstamped"),
    ):
        print(f"{name}: {total[part] / max(total[whole], 1):.3f} ({total[part]:g} of {total[whole]:g})")


if __name__ == "__main__":
    main()
