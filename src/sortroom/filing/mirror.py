"""The folder of searchable copies, in which each lies as its scan does under the departments.

A copy is entered in the index before its first byte is written, and leaves it after its last is gone. So
whatever a kill leaves behind has a record. A file is ours only while it has the recorded hash.
All changes are made during a turn.
"""

import hashlib
import os
import shutil
import stat
from contextlib import suppress
from datetime import UTC, datetime
from io import BufferedReader
from pathlib import Path

from sqlalchemy import delete, insert, select

from sortroom import posix
from sortroom.config import Config
from sortroom.errors import Unavailable
from sortroom.filing import disk
from sortroom.filing.mounts import Mounts
from sortroom.hashing import holds
from sortroom.index import Document, Index
from sortroom.index.documents import File, FileRole
from sortroom.index.schema import files
from sortroom.names import free_path, is_named, pdf_name
from sortroom.posix import Rights
from sortroom.status import Status


def place_for(config: Config, document: Document) -> Path | None:
    """None if it is to have no copy."""
    is_filed = document.status == Status.FILED and document.path.is_relative_to(config.departments)
    if not (config.searchable and is_filed):
        return None
    inside = document.path.relative_to(config.departments)
    return config.searchable / inside.with_name(pdf_name(inside.name))


def digests(index: Index) -> set[str]:
    with index.database.read() as connection:
        return set(connection.scalars(select(files.c.sha256).where(files.c.role == FileRole.SEARCHABLE)))


def withdraw(index: Index, document: Document) -> bool:
    """Remove a copy that no longer lies as its scan does. Returns whether a current one is there."""
    place, is_current = place_for(index.config, document), False
    for copy in index.files(FileRole.SEARCHABLE, document.id):
        in_place = is_named(copy.path, place) if place else document.status == Status.FILED
        if in_place and copy.name == document.path and copy.path.exists() and not _draft(copy).exists():
            is_current = True
        else:
            remove(index, copy)
    return is_current


def remove(index: Index, copy: File) -> None:
    Mounts(index.config).require(copy.path.parent)
    _draft(copy).unlink(missing_ok=True)
    if holds(copy.path, copy.sha256):
        copy.path.unlink()
        posix.sync(copy.path.parent)
    with suppress(OSError, ValueError):  # a path template can name folders after what the document says
        for folder in copy.path.parents[: len(copy.name.relative_to(index.config.departments).parts[2:])]:
            folder.rmdir()
    with index.database.write() as connection:
        connection.execute(delete(files).where(files.c.id == copy.id))


def publish(index: Index, document: Document, place: Path, content: BufferedReader) -> None:
    """A file with these very bytes is taken over, as after the index has been restored."""
    config, digest = index.config, hashlib.file_digest(content, "sha256").hexdigest()
    make_folders(config, place.parent)
    target = place if holds(place, digest) else free_path(place)
    row = {"document_id": document.id, "at": datetime.now(UTC), "role": FileRole.SEARCHABLE, "sha256": digest}
    row |= {"path": Path(config.relative(target)), "name": Path(config.relative(document.path))}
    with index.database.write() as connection:
        connection.execute(insert(files), {**row, "size": content.tell(), "modified": 0})
    if not holds(target, digest):
        [copy] = index.files(FileRole.SEARCHABLE, document.id)
        content.seek(0)
        with open(os.open(_draft(copy), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            shutil.copyfileobj(content, file)
        Rights.of(document.path).give(_draft(copy))
        posix.sync(_draft(copy))
        disk.rename_new(_draft(copy), target)
        posix.sync(target.parent)


def _draft(copy: File) -> Path:
    return copy.path.with_name(f".sortroom-draft-{copy.document_id}-{copy.sha256[:16]}")


def make_folders(config: Config, folder: Path) -> None:
    """Give a folder of copies, and each above it, the rights of the one that it mirrors."""
    assert config.searchable
    Mounts(config).require(folder)
    if not config.searchable.is_dir():
        config.searchable.parent.mkdir(parents=True, exist_ok=True)
        config.searchable.mkdir(0o700)
        Rights.of(config.departments).give(config.searchable)
    inside = folder.relative_to(config.searchable)
    for each in [*reversed(inside.parents), inside][1:]:
        ours, theirs = config.searchable / each, config.departments / each
        if ours.is_symlink():
            raise Unavailable(f"{ours} is a link, and would lead copies out of their folder: remove it")
        ours.mkdir(0o700, exist_ok=True)
        _behind_gates(theirs, ours).give(ours)


def _behind_gates(theirs: Path, ours: Path) -> Rights:
    """A folder's rights, without those whom a folder above it keeps out and none above its mirror does."""
    rights, passed = Rights.of(theirs), [Rights.of(folder) for folder in ours.resolve().parents]
    mode, gates = rights.mode, map(Rights.of, {*theirs.parents, *theirs.resolve().parents})
    for gate in (gate for gate in gates if gate not in passed and not gate.mode & stat.S_IXOTH):
        lets_group_in = gate.group == rights.group and gate.mode & stat.S_IXGRP and not rights.acls
        mode &= ~stat.S_IRWXO if lets_group_in else ~(stat.S_IRWXG | stat.S_IRWXO)
    return rights if mode == rights.mode else Rights(mode, rights.group, {})
