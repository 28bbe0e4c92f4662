"""Reading the senders from their folders, which people may also arrange by hand."""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from sortroom.errors import NotFound
from sortroom.words import name_key

OWN = "_own"
"""The department of the user's own logos, which never name a sender."""
SHARED = "a shared mark"
"""The sender of a sample that is a heading, or that several senders show."""
RECORD, LESSON = "sender.json", ".lesson"
LISTING_SHARE = 0.003  # of one core, at most, for noticing pictures that are dropped in by hand
PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif")


class Record(BaseModel):
    """What a folder's name and place cannot say about its sender."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    id: str
    names: tuple[str, ...] = ()
    """All that it has had, the latest last."""
    merged: tuple[str, ...] = ()
    """The ids of senders that have become this one."""
    sources: dict[str, tuple[str, ...]] = {}
    """For a sample's file name, the hashes of the files that it was cut from."""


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

    @property
    def shared(self) -> bool:
        return self.own and self.sender == SHARED

    def as_shared(self) -> Sample:
        """Like the user's own logo, it is then recognised and names nobody."""
        return replace(self, department=OWN, sender=SHARED)


@dataclass(frozen=True)
class Folder:
    path: Path
    record: Record | None
    pictures: tuple[tuple[Path, str], ...]
    """With their stamps."""
    lessons: tuple[Path, ...] = ()

    @property
    def teaches(self) -> bool:
        return bool(self.pictures or self.lessons)


@dataclass(frozen=True)
class Sender:
    record: Record
    folders: tuple[Folder, ...]
    """The first gives its name. Others are left from a merge that was cut short, or were made by hand."""

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def home(self) -> Path:
        return self.folders[0].path

    @property
    def name(self) -> str:
        return self.home.name

    @property
    def department(self) -> str:
        return self.home.parent.name

    @property
    def departments(self) -> list[str]:
        """More than one only if its pictures have been spread by hand."""
        taught = [folder.path.parent.name for folder in self.folders if folder.teaches] or [self.department]
        return list({name_key(name): name for name in taught if name != OWN}.values())

    def afresh(self) -> Sender:
        """With what its folders now hold."""
        folders = tuple(_folder(folder.path) for folder in self.folders)
        stored = folders[0].record
        return Sender(stored if stored and stored.id == self.id else self.record, folders)

    @cached_property
    def samples(self) -> list[Sample]:
        return [
            Sample(path, f.path.parent.name, self.name, stamp)
            for f in self.folders
            for path, stamp in f.pictures
        ]

    @cached_property
    def lessons(self) -> list[Path]:
        """Oldest first."""
        return sorted((path for folder in self.folders for path in folder.lessons), key=lambda p: p.name)


class Directory:
    """The senders at one moment."""

    def __init__(self, senders: Iterable[Sender] = ()) -> None:
        self.senders = sorted(senders, key=lambda sender: (sender.department, sender.name))
        self.samples = [sample for sender in self.senders for sample in sender.samples]
        self._ids = {id: s for s in self.senders for id in (s.id, *s.record.merged)}
        self._names = {name_key(name): s for s in self.senders for name in s.record.names}
        self._names |= {name_key(sender.name): sender for sender in self.senders}

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal trees, wherever they are mounted."""
        described = [(s.department, s.sender, s.path.name, s.stamp) for s in self.samples]
        described += [(s.department, s.name, "", "") for s in self.senders if not s.samples]
        described += [(s.department, s.name, path.name, "") for s in self.senders for path in s.lessons]
        return hashlib.sha256(ascii(described).encode()).hexdigest()[:16]

    def by_id(self, id: str | None) -> Sender | None:
        return self._ids.get(id or "")

    def named(self, name: str) -> Sender | None:
        """The sender of this name or, if there is none, one that used to have it."""
        return self._names.get(name_key(name))

    def require(self, name: str) -> Sender:
        if sender := self.named(name):
            return sender
        raise NotFound(f"No sender is called {name!r}. `sortroom senders` lists them.")

    def spelled(self, name: str) -> str:
        sender = self.named(name)
        return sender.name if sender else name

    def names_of(self, name: str) -> list[str]:
        """A sender's name, and then its former ones that no other has taken since."""
        sender = self.named(name)
        return (
            [sender.name, *(n for n in sender.record.names if self.named(n) is sender)] if sender else [name]
        )


def _visible(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from sorted((e for e in entries if e.name[0] not in ".@"), key=lambda e: e.name)
    except FileNotFoundError, NotADirectoryError:
        return


def _folder(path: Path) -> Folder:
    record, pictures, lessons = None, [], []
    for entry in _visible(path):
        try:
            if entry.name == RECORD:
                record = Record.model_validate_json(Path(entry.path).read_bytes())
            elif entry.name.endswith(LESSON):
                lessons.append(Path(entry.path))
            elif entry.name.lower().endswith(PICTURES) and entry.is_file():
                status = entry.stat()
                pictures.append((Path(entry.path), f"{status.st_size}-{status.st_mtime_ns}"))
        except FileNotFoundError, ValidationError:  # moved just now, or spoilt by an editor
            continue
    return Folder(path, record, tuple(pictures), tuple(lessons))


def read(logos: Path) -> Directory:
    found = (
        _folder(Path(entry.path)) for department in _visible(logos) for entry in _visible(department.path)
    )
    folders = [folder for folder in found if folder.teaches or folder.record]
    heirs = {id: name_key(f.path.name) for f in folders if f.record for id in f.record.merged}
    groups: dict[str, list[Folder]] = {}
    for folder in sorted(folders, key=lambda f: (bool(f.record and f.record.id in heirs), not f.teaches)):
        key = heirs.get(folder.record.id if folder.record else "", name_key(folder.path.name))
        groups.setdefault(key, []).append(folder)
    return Directory(_identified(groups))


def _identified(groups: dict[str, list[Folder]]) -> Iterator[Sender]:
    """A folder without a record, or with the copy of another's, gets the same new id on every machine."""
    records = {key: next((f.record for f in group if f.record), None) for key, group in groups.items()}
    owners: dict[str, str] = {}
    for key, record in records.items():
        if record and (record.id not in owners or key in map(name_key, record.names[-1:])):
            owners |= dict.fromkeys((record.id, *record.merged), key)
    for key, record in records.items():
        if not (record and owners[record.id] == key):
            id = ascii(key)
            while (id := hashlib.sha256(id.encode()).hexdigest()[:12]) in owners:
                pass
            record = Record(id=id, sources=record.sources if record else {})
        yield Sender(record, tuple(groups[key]))


class Tree:
    """The directory, read again only as often as is cheap, and at once after a change through Sortroom."""

    def __init__(self, logos: Path) -> None:
        self._logos = logos
        self._directory = Directory()
        self._touched = -1
        self._stale_at = 0.0

    def current(self, *, fresh: bool = False) -> Directory:
        touched = self._logos.stat().st_mtime_ns if self._logos.is_dir() else 0
        if fresh or touched != self._touched or time.monotonic() >= self._stale_at:
            began = time.thread_time()
            self._directory, self._touched = read(self._logos), touched
            self._stale_at = time.monotonic() + max(1, (time.thread_time() - began) / LISTING_SHARE)
        return self._directory
