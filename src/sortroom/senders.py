"""The record of senders: plain pictures at logos/<department>/<sender>/."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

OWN = "_own"
"""The department of the user's own logos, which never name a sender."""
PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif")


@dataclass(frozen=True)
class Sample:
    path: Path
    department: str
    sender: str
    stamp: str
    """Changes when the picture does, and survives a rename."""

    @property
    def own(self) -> bool:
        return self.department == OWN


def _visible(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from sorted((e for e in entries if e.name[0] not in ".@"), key=lambda e: e.name)
    except (FileNotFoundError, NotADirectoryError):
        return


def samples(logos: Path) -> list[Sample]:
    """Every sample in the tree, in a fixed order."""
    found = []
    for department in _visible(logos):
        for sender in _visible(department.path):
            for picture in _visible(sender.path):
                if picture.name.lower().endswith(PICTURES) and picture.is_file():
                    status = picture.stat()
                    stamp = f"{status.st_size}-{status.st_mtime_ns}"
                    found.append(Sample(Path(picture.path), department.name, sender.name, stamp))
    return found


def fingerprint(taught: list[Sample]) -> str:
    """Equal for equal trees, wherever they are mounted."""
    described = [(s.department, s.sender, s.path.name, s.stamp) for s in taught]
    return hashlib.sha256(ascii(described).encode()).hexdigest()[:16]
