"""Discovery and logo search with nothing taught: python -m benchmarks.logo.retrieval DATA/letters

With --documents, searches run again among so many documents, made up by repeating those without a logo.
"""

import argparse
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from benchmarks.logo.filing import Row, labelled_box
from benchmarks.logo.office import Office
from benchmarks.sets import labels
from sortroom.plugin import Mark


def discover(office: Office, rows: list[Row], marks: list[Mark]) -> None:
    found = office.analyzer.group(marks)
    groups = [Counter(rows[mark.document]["sender"] for mark in group) for group in found]
    largest: Counter[str] = Counter()
    for group in found:
        largest |= Counter(rows[m.document]["design"] for m in group if rows[m.document]["design"])
    for group in groups:
        print("  group", {sender or "no sender": count for sender, count in group.most_common()})
    designs = Counter(row["design"] for row in rows if row["design"])
    recurring = [design for design, count in designs.items() if count > 1]
    gathered, total = (sum(counts[design] for design in recurring) for counts in (largest, designs))
    mixed = sum(len(group) > 1 for group in groups)
    print(
        f"{len(groups)} groups, {mixed} mixed; {gathered}/{total} pages are in their design's largest group"
    )


def search(office: Office, folder: Path, rows: list[Row], marks: list[Mark]) -> None:
    found = wanted = wrong = 0
    for sample in (row for row in rows if row["expect"] == "sample"):
        with office.open(folder / sample["file"]) as scan:
            hits = office.analyzer.find(scan, labelled_box(sample), marks)
        pages = [rows[document] for document, _ in hits if document < len(rows)]
        found += sum(row["design"] == sample["design"] and row is not sample for row in pages)
        wanted += sum(row["design"] == sample["design"] and row is not sample for row in rows)
        wrong += len(hits) - sum(row["sender"] == sample["sender"] for row in pages)
    print(f"search found {found}/{wanted} other pages with the logo, and {wrong} of other senders")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int)
    options = parser.parse_args()
    rows = labels(options.folder)
    with Office.scratch() as office:
        began = time.process_time()
        paths = [options.folder / row["file"] for row in rows]
        signed = [[f for f in office.findings(path) if f.key == "logo"] for path in paths]
        page = (time.process_time() - began) / len(rows)
        marks = [Mark(number, paths[number], f) for number, findings in enumerate(signed) for f in findings]
        print(f"{sum(len(mark.finding.data) for mark in marks) // len(rows)} bytes of signatures a document")
        began = time.process_time()
        discover(office, rows, marks)
        print(
            f"grouping took {(time.process_time() - began) / page / len(rows):.2f} times as long as analysis"
        )
        search(office, options.folder, rows, marks)
        if options.documents:
            bare = cycle(number for number, row in enumerate(rows) if not row["sender"])
            for document, number in enumerate(islice(bare, options.documents - len(rows)), len(rows)):
                marks += [Mark(document, paths[number], finding) for finding in signed[number]]
            began = time.process_time()
            search(office, options.folder, rows, marks)
            each = (time.process_time() - began) / sum(row["expect"] == "sample" for row in rows)
            print(f"one search of {options.documents} took as long as analysing {each / page:.0f} pages")


if __name__ == "__main__":
    main()
