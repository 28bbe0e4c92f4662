"""Keeping a file that has been copied to its place, for as long as its writer may have it open.

Only a file's owner may ask the kernel who has it open, and nobody can ask about a share. Deleting such a
file would send its writer's later bytes nowhere. So it is hidden instead, and comes back if it changes.
"""

import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import delete, insert

from sortroom import posix
from sortroom.config import Config
from sortroom.filing import KEPT, disk
from sortroom.hashing import sha256
from sortroom.index.database import Database
from sortroom.index.documents import File, FileRole
from sortroom.index.schema import files

KEPT_FOR = timedelta(days=7)  # a scanner that has written nothing for so long has ended its job


def place_for(source: Path, token: str) -> Path:
    return source.parent / KEPT / token


def hide(claim: Path, kept: Path) -> None:
    kept.parent.mkdir(mode=0o700, exist_ok=True)
    os.rename(claim, kept)
    posix.sync(kept.parent)


def watch(config: Config, database: Database, document: int, kept: Path, source: Path, digest: str) -> None:
    """Enter a hidden file in the index, unless it has changed already. Safe to do twice."""
    status, path = kept.stat(), Path(config.relative(kept))
    if sha256(kept) != digest:
        return disk.put_back(kept, source)
    row = {"document_id": document, "at": datetime.now(UTC), "role": FileRole.SOURCE, "sha256": digest}
    row |= {
        "path": path,
        "name": Path(config.relative(source)),
        "size": status.st_size,
        "modified": status.st_mtime_ns,
    }
    with database.write(durable=False) as connection:
        connection.execute(delete(files).where(files.c.document_id == document, files.c.path == path))
        connection.execute(insert(files), row)
    return None


def is_due(file: File) -> bool:
    """Whether it has been written to, or has been kept long enough, or is known to be closed."""
    expired = abs(datetime.now(UTC) - file.at) > KEPT_FOR
    try:
        status = file.path.stat()
    except FileNotFoundError:  # perhaps with its share
        return expired
    if (status.st_size, status.st_mtime_ns) != (file.size, file.modified):
        return True
    writer = posix.has_writer(file.path)
    return expired if writer is None else not writer


def release(database: Database, file: File) -> None:
    """During a turn: delete a kept file, or let it arrive again if it has been written to."""
    with suppress(FileNotFoundError):
        if file.path.stat().st_mtime_ns == file.modified and sha256(file.path) == file.sha256:
            file.path.unlink()
        else:
            disk.put_back(file.path, file.name)
    with suppress(OSError):  # others are kept there
        file.path.parent.rmdir()
    with database.write() as connection:
        connection.execute(delete(files).where(files.c.id == file.id))
