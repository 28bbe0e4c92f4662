"""The analyzers' CPU time as a ratio to RapidOCR's on the whole of each first page.

    python -m benchmarks.dates.speed DATA/stamps --photos
    python -m benchmarks.dates.speed DATA/letters --every 10

Both run on one thread with their models loaded, on a page that is already decoded. Use a quiet machine.
"""

import argparse
import os
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks import sets

os.environ.update(ORT_DISABLE_TELEMETRY="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import cv2
from rapidocr import RapidOCR

from benchmarks.stamps.labels import labels
from sortroom.config import Config
from sortroom.pages import Scan, open_scan
from sortroom_timestamp import PaperStamps, Timestamp, TimestampSettings

PEER = "RapidOCR"
PEER_SETTINGS = {
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
    "Global.log_level": "error",
}


def contestants() -> dict[str, Callable[[Scan], object]]:
    peer, settings, config = RapidOCR(params=PEER_SETTINGS), TimestampSettings(), Config()
    return {
        PEER: lambda scan: peer(cv2.cvtColor(scan.pages[0].colour(), cv2.COLOR_RGB2BGR)),
        "before filing": lambda scan: list(Timestamp(settings, config).analyze(scan)),
        "after filing": lambda scan: list(PaperStamps(settings, config).analyze(scan)),
    }


def seconds(run: Callable[[Scan], object], path: Path) -> float:
    with open_scan(path) as scan:
        scan.pages[0].grey()
        began = time.process_time()
        run(scan)
        return time.process_time() - began


def files(folder: Path, photos: bool) -> list[Path]:
    if photos:
        return [label.path for label in labels(folder) if not label.is_paper]
    return [folder / row["file"] for row in sets.labels(folder)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every so many files")
    parser.add_argument("--photos", action="store_true", help="leave out the paper in a stamps folder")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    paths, runs = files(options.folder, options.photos)[:: options.every], contestants()
    for run in runs.values():
        seconds(run, paths[0])
    total: Counter[str] = Counter()
    for path in paths:
        total.update({name: seconds(run, path) for name, run in runs.items()})
    for name in list(runs)[1:]:
        print(f"{name}: {total[name] / total[PEER]:.3f} of {PEER}'s time on {len(paths)} files")


if __name__ == "__main__":
    main()
