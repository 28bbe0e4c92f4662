"""How many of a folder's labelled words are read, in one process and with no daemon.

    python -m benchmarks.words DATA/sroie [--engine ppocr]

A third of the senders, or of the files where there are none, is set aside from tuning and reported apart.
"""

import argparse
import re
import zlib
from collections import Counter
from pathlib import Path

from benchmarks import sets
from sortroom.config import Config
from sortroom.pages import open_scan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--engine", default="auto")
    options = parser.parse_args()
    config = Config(settings={"text": {"engine": options.engine}})
    found, printed = Counter[str](), Counter[str]()
    for row in sets.labels(options.folder):
        with open_scan(options.folder / row["file"], config) as scan:
            text = " ".join(str(page.text) for page in scan.pages)
        wanted = set(row["words"].split("|"))
        is_set_aside = zlib.crc32((row.get("sender") or row["file"]).encode()) % 3 == 0
        for part in ("all", "set aside" if is_set_aside else "for tuning"):
            found[part] += len(wanted.intersection(re.findall("[a-z0-9]+", text.lower())))
            printed[part] += len(wanted)
    for part in sorted(printed):
        print(f"{part}: {found[part] / printed[part]:.3f} ({found[part]} of {printed[part]})")


if __name__ == "__main__":
    main()
