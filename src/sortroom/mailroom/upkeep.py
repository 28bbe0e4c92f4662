"""Checking the folders against the index, and backing up."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from sortroom.config import OUTPUTS, Config
from sortroom.errors import SortroomError
from sortroom.findings import PERSON
from sortroom.hashing import sha256
from sortroom.index import Document, copying, recording
from sortroom.index.database import Database
from sortroom.index.recording import Outcome
from sortroom.index.schema import documents
from sortroom.mailroom.room import Mailroom
from sortroom.words import storable

BATCH = 2000  # documents read at a time
ABANDONED_SECONDS = 24 * 3600  # after which no worker can still be writing a stack's parts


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


def _files(config: Config) -> Iterator[Path]:
    tops = [getattr(config, key) for key in OUTPUTS]
    tops += [folder for folder in config.departments.glob("*") if folder.is_symlink()]  # a department's share
    for top in tops:
        for folder, folders, names in os.walk(top):
            folders[:] = [name for name in folders if name[0] not in ".@"]
            yield from (path for name in names if name[0] != "." and (path := Path(folder, name)).is_file())


def _documents(room: Mailroom) -> Iterator[Document]:
    last = 0
    while room.index.where(documents.c.id > last, limit=1):
        yield from room.index.where(documents.c.id > last, documents.c.id <= last + BATCH)
        last += BATCH


def verify(room: Mailroom, *, relink: bool = False) -> Audit:
    """Compare every file with its record. With `relink`, follow those that staff have moved."""
    audit, strays = Audit(), set(_files(room.config))  # listed first, so that a newly filed scan is no stray
    missing: dict[str, list[Document]] = {}
    for document in _documents(room):
        strays.discard(document.path)
        if document.status in ("filing", "waiting"):
            continue
        room.filer.mounts.require(document.path.parent)
        if not document.path.is_file():
            missing.setdefault(document.sha256, []).append(document)
        elif sha256(document.path) == document.sha256:
            audit.intact += 1
        else:
            audit.altered.append(document.id)
    sizes = {document.size for same in missing.values() for document in same}
    for path in filter(Path.exists, sorted(strays)):
        if (
            path.stat().st_size in sizes
            and storable(str(path)) == str(path)
            and (same := missing.get(sha256(path)))
        ):
            document = same.pop(0)
            audit.moved[document.id] = str(path)
            if relink:
                _relink(room, document, path)
        else:
            audit.unknown.append(storable(str(path)))
    audit.taken_out = sorted(document.id for same in missing.values() for document in same)
    return audit


def _relink(room: Mailroom, document: Document, path: Path) -> None:
    config = room.config
    columns: dict[str, object] = {}
    inside = path.relative_to(config.departments).parts if path.is_relative_to(config.departments) else ()
    if len(inside) > 1 and inside[0] != document.department:
        columns = {"status": "filed", "department": inside[0], "reason": f"moved to {inside[0]} by staff"}
    elif path.is_relative_to(config.review) and document.status != "review":
        columns = {"status": "review", "department": None, "reason": "moved to review by staff"}
    outcome = Outcome("relinked", PERSON, columns and {**columns, "decided_by": PERSON})
    with room.filer.turn():
        if room.index.document(document.id).path == document.path:
            with room.index.database.write() as connection:
                recording.conclude(connection, document.id, config.relative(path), outcome)


def backup(room: Mailroom, folder: Path) -> None:
    """Write `sortroom.db` and `logos/` into a new folder, which appears only once it is whole."""
    folder, database = folder.absolute(), room.index.database
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SortroomError(f"{folder} is not empty. Name a new folder.")
    if any(
        folder.is_relative_to(p) for p in (room.config.logos, *(inbox.path for inbox in room.config.inbox))
    ):
        raise SortroomError(f"{folder} lies in a folder that Sortroom watches. Name another.")
    draft = folder.with_name(f".{folder.name}.unfinished")
    shutil.rmtree(draft, ignore_errors=True)
    (draft / "logos").mkdir(parents=True)
    if database.is_sqlite:
        database.snapshot(draft / "sortroom.db")
    else:
        with closing(Database(room.config, f"sqlite:///{draft / 'sortroom.db'}")) as target:
            copying.copy(database, target)
    if room.config.logos.is_dir():
        shutil.copytree(room.config.logos, draft / "logos", dirs_exist_ok=True)
    draft.replace(folder)


def sweep_parts(room: Mailroom) -> None:
    """Remove the parts of stacks whose analysis was cut short. Their originals were never moved."""
    waiting = {document.path.parent for document in room.index.where(documents.c.status == "waiting")}
    for folder in room.config.parts.glob("*"):
        if folder not in waiting and time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
