"""Comparing the folders with the index."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sortroom.config import OUTPUTS, Config
from sortroom.hashing import sha256
from sortroom.index import Document
from sortroom.index.schema import documents
from sortroom.mailroom.room import Mailroom
from sortroom.names import visible_files
from sortroom.status import Status
from sortroom.words import storable

BATCH = 2000  # documents read at a time


@dataclass
class Audit:
    intact: int = 0
    altered: list[int] = field(default_factory=list)
    taken_out: list[int] = field(default_factory=list)
    """Not in any output folder. Staff taking their mail is normal."""
    moved: dict[int, str] = field(default_factory=dict)
    """Found by hash under another name."""
    unknown: list[str] = field(default_factory=list)
    """Files that the index does not know."""
    recovered: dict[int, str] = field(default_factory=dict)
    """Scans that it did not know, and has now taken in."""


def output_folders(config: Config) -> list[Path]:
    shares = [folder for folder in config.departments.glob("*") if folder.is_symlink()]
    return [*(getattr(config, key) for key in OUTPUTS), *shares]


def _documents(room: Mailroom) -> Iterator[Document]:
    last = 0
    while room.index.where(documents.c.id > last, limit=1):
        yield from room.index.where(documents.c.id > last, documents.c.id <= last + BATCH)
        last += BATCH


def compare(room: Mailroom, *, by_hash: bool = True) -> Audit:
    """Changes nothing. Unless `by_hash`, a file at its recorded path is taken to be intact."""
    audit, missing = Audit(), dict[str, list[Document]]()
    # Listed first, so that a newly filed scan is no stray.
    strays = {path for top in output_folders(room.config) for path in visible_files(top)}
    for document in (each for each in _documents(room) if each.status != Status.FILING):
        strays.discard(document.path)
        room.filer.mounts.require(document.path.parent)
        digest = (sha256(document.path) if by_hash else document.sha256) if document.path.is_file() else None
        if digest == document.sha256:
            audit.intact += document.status != Status.WAITING
        elif digest and all(other.sha256 != digest for other in room.index.at_path(document.path)):
            audit.altered.append(document.id)
        else:
            missing.setdefault(document.sha256, []).append(document)
    sizes = {document.size for same in missing.values() for document in same}
    for path in filter(Path.exists, sorted(strays)):
        may_be_one = (path.stat().st_size in sizes or None in sizes) and storable(str(path)) == str(path)
        if may_be_one and (same := missing.get(sha256(path))):
            audit.moved[same.pop(0).id] = str(path)
        else:
            audit.unknown.append(storable(str(path)))
    audit.taken_out = sorted(d.id for same in missing.values() for d in same if d.status != Status.WAITING)
    return audit
