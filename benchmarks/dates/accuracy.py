"""How often the analyzers give a folder's labelled dates, in one process and with no daemon.

    python -m benchmarks.dates.accuracy DATA/letters --order MDY [--turns 1]
    python -m benchmarks.dates.accuracy DATA/stamps --order MDY

`right` is a share of the dated scans, and `wrong` of all labelled ones. `--turns` also discards a PDF's text
layer, so `--turns 0` measures reading from pixels alone.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image

from benchmarks import sets
from benchmarks.stamps.labels import labels
from sortroom.config import Config
from sortroom.findings import Finding, best
from sortroom.imaging import turned
from sortroom.pages import open_scan
from sortroom_timestamp import PaperStamps, Timestamp, TimestampSettings

Analyse = Callable[[Path], list[Finding]]
Outcome = tuple[str, str, str, bool]
"""A file's name, its labelled date, the date found, and whether that is right."""


def value(findings: list[Finding], key: str) -> str:
    finding = best(findings, key)
    return finding.value if finding else ""


def document_outcomes(folder: Path, analyse: Analyse) -> Iterator[Outcome]:
    rows = [row for row in sets.labels(folder) if row["date"]]
    for row in rows:
        wanted, found = row["date"].replace("none", ""), value(analyse(folder / row["file"]), "document_date")
        yield row["file"], wanted, found, found == wanted


def stamp_outcomes(folder: Path, analyse: Analyse) -> Iterator[Outcome]:
    for label in labels(folder):
        findings = analyse(label.path)
        found = value(findings, "stamp_date")
        right = (
            label.matches(found, value(findings, "stamp_time"))
            if found and label.date
            else found == label.date
        )
        yield label.path.name, label.date, found, right


def turned_copy(path: Path, turns: int, folder: Path) -> Path:
    with open_scan(path) as scan:
        page = scan.pages[0]
        pixels = page.colour() if page.is_colour else page.grey()
        Image.fromarray(turned(pixels, turns)).save(folder / "turned.tif", dpi=(page.dpi, page.dpi))
    return folder / "turned.tif"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--order", choices=("DMY", "MDY", "YMD"), default="DMY")
    parser.add_argument("--turns", type=int, help="quarter turns given to each first page")
    options = parser.parse_args()
    of_stamps = "kind" in sets.labels(options.folder)[0]
    kinds = (Timestamp, PaperStamps) if of_stamps else (Timestamp,)
    analyzers = [kind(TimestampSettings(), Config(date_order=options.order)) for kind in kinds]

    def analyse(path: Path) -> list[Finding]:
        with tempfile.TemporaryDirectory() as scratch:
            source = path if options.turns is None else turned_copy(path, options.turns, Path(scratch))
            with open_scan(source) as scan:
                return [finding for analyzer in analyzers for finding in analyzer.analyze(scan)]

    outcomes = list((stamp_outcomes if of_stamps else document_outcomes)(options.folder, analyse))
    for name, wanted, found, is_right in outcomes:
        if not is_right:
            print(f"{name}: {wanted or 'none'} read as {found or 'none'}")
    dated = sum(bool(wanted) for _, wanted, _, _ in outcomes)
    right = sum(bool(found) and is_right for _, _, found, is_right in outcomes)
    wrong = sum(bool(found) and not is_right for _, _, found, is_right in outcomes)
    print(f"right: {right / dated:.3f} ({right} of {dated})")
    print(f"wrong: {wrong / len(outcomes):.3f} ({wrong} of {len(outcomes)})")


if __name__ == "__main__":
    main()
