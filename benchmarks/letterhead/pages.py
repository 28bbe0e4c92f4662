"""The first pages of labelled sets as the letterhead analyzer reads them, kept in a cache between runs."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.fitting import is_set_aside
from benchmarks.sets import labels
from sortroom import Line, open_scan
from sortroom_letterhead.reading import readings


class Known(NamedTuple):
    file: str
    sender: str
    """Empty for a stranger."""
    readings: list[list[Line]]
    inches: tuple[float, float]
    is_slip: bool = False

    @property
    def is_set_aside(self) -> bool:
        return is_set_aside(self.sender or self.file)


def pages_of(folder: Path, cache: Path) -> list[Known]:
    stored = cache / f"{folder.parent.name}-{folder.name}.pickle"
    if not stored.exists():
        rows = labels(folder)
        with ProcessPoolExecutor() as pool:
            pages = list(pool.map(_read, [folder / r["file"] for r in rows], [r["sender"] for r in rows]))
        cache.mkdir(parents=True, exist_ok=True)
        stored.write_bytes(pickle.dumps(pages))
    return pickle.loads(stored.read_bytes())


def _read(path: Path, sender: str) -> Known:
    with open_scan(path) as scan:
        page = scan.pages[0]
        return Known(
            path.name,
            sender,
            [each.lines() for each in readings(page)],
            page.upright.inches,
            page.upright.layout.is_slip,
        )
