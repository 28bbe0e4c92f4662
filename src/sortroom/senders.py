"""The record of senders: plain pictures at logos/<department>/<sender>/."""

import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sortroom.errors import SortroomError
from sortroom.names import free_path, require_folder_name
from sortroom.words import fold

OWN = "_own"
"""The department of the user's own logos, which never name a sender."""
LISTING_SHARE = 0.003  # of one core, at most, for noticing pictures that are dropped in by hand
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


class Tree:
    """The samples, listed again only as often as is cheap, and at once after a change through Sortroom."""

    def __init__(self, logos: Path) -> None:
        self._logos = logos
        self._listed: tuple[list[Sample], str] = ([], "")
        self._touched = -1
        self._stale_at = 0.0

    def current(self) -> tuple[list[Sample], str]:
        """The samples and their fingerprint."""
        touched = self._logos.stat().st_mtime_ns if self._logos.is_dir() else 0
        if touched != self._touched or time.monotonic() >= self._stale_at:
            began = time.thread_time()
            taught = samples(self._logos)
            self._listed, self._touched = (taught, fingerprint(taught)), touched
            self._stale_at = time.monotonic() + max(1, (time.thread_time() - began) / LISTING_SHARE)
        return self._listed


def _folders(logos: Path, sender: str) -> list[Path]:
    taught = samples(logos)
    folders = sorted({s.path.parent for s in taught if fold(s.sender) == fold(sender)})
    if not folders:
        raise SortroomError(f"No sender is called {sender!r}. `sortroom senders` lists them.")
    return folders


def _touch(logos: Path) -> None:
    """Change the root's time, which needs no more rights than making a file in it."""
    with tempfile.NamedTemporaryFile(dir=logos, prefix="."):
        pass


def _spelled(department: str, taught: list[Sample]) -> str:
    return next((s.department for s in taught if fold(s.department) == fold(department)), department)


def place_for(logos: Path, sender: str, department: str) -> Path:
    """The folder for a new sample. Names that differ from known ones only in case or accents mean those."""
    taught = samples(logos)
    department = _spelled(department, taught)
    for sample in taught:
        if fold(sample.sender) == fold(sender):
            if sample.department != department:
                raise SortroomError(
                    f"{sample.sender} belongs to {sample.department}. Teach it there, or move it first."
                )
            return sample.path.parent
    return logos / require_folder_name(department) / require_folder_name(sender)


def add(logos: Path, sender: str, department: str, png: bytes) -> Path:
    folder = place_for(logos, sender, department)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{hashlib.sha256(png).hexdigest()[:10]}.png"
    unfinished = folder / f".{path.name}"
    unfinished.write_bytes(png)
    unfinished.replace(path)
    _touch(logos)
    return path


def relocate(logos: Path, sender: str, *, name: str | None = None, department: str | None = None) -> str:
    """Rename a sender or move it to another department. Taking a known sender's name merges the two."""
    department = department and _spelled(department, samples(logos))
    for folder in _folders(logos, sender):
        target = logos / require_folder_name(department or folder.parent.name)
        target /= require_folder_name(name or folder.name)
        if name and fold(name) != fold(sender):
            target = place_for(logos, name, target.parent.name)
        target.mkdir(parents=True, exist_ok=True)
        if not target.samefile(folder):
            for file in list(folder.iterdir()):
                file.rename(free_path(target / file.name))
            folder.rmdir()
    _touch(logos)
    return target.name


def forget(logos: Path, sender: str, sample: str | None = None) -> None:
    """Delete a sender's samples, or the one with this file name."""
    folders = _folders(logos, sender)
    doomed = [s for s in samples(logos) if s.path.parent in folders and sample in (None, s.path.name)]
    if not doomed:
        raise SortroomError(f"{sender} has no sample called {sample!r}.")
    for each in doomed:
        each.path.unlink()
        with suppress(OSError):  # other files remain
            each.path.parent.rmdir()
    _touch(logos)
