"""Bringing the index up to the folders: after staff have moved files, or after a restore."""

import shutil
from datetime import date
from pathlib import Path
from typing import Any

from sortroom.errors import SortroomError, Unavailable
from sortroom.filing import CLAIM_PREFIX, KEPT, disk, keeping, mirror
from sortroom.hashing import sha256
from sortroom.index import Document, recording
from sortroom.index.documents import FileRole
from sortroom.index.recording import Outcome
from sortroom.mailroom import audit, duplicates, watermark
from sortroom.mailroom.audit import Audit
from sortroom.mailroom.room import Mailroom
from sortroom.names import free_path, visible_files
from sortroom.routing.evidence import Origin
from sortroom.status import FOLDERS, By, Status
from sortroom.work import tasks

UNCHECKED = "-"
"""In place of the senders' fingerprint, so that the scan is looked at again."""


def relink(room: Mailroom, actor: str, change: int | None = None, *, by_hash: bool = True) -> Audit:
    """Follow the files that have been moved, and take in the scans that the index does not know."""
    with room.turn():
        behind = watermark.is_behind(room)
        room.filer.return_strays(
            claim for top in audit.output_folders(room.config) for claim in top.rglob(f"{CLAIM_PREFIX}*")
        )
        if behind:
            _show_unknown_parts(room)
    found = audit.compare(room, by_hash=by_hash)
    for id, name in found.moved.items():
        _follow(room, room.index.document(id), Path(name), actor, change)
    unknown = [Path(name) for name in found.unknown]
    copies = mirror.digests(room.index) if unknown else set()
    for path, pages in zip(unknown, room.each(lambda path: _pages(room, path), unknown), strict=True):
        if adopted := _adopt(room, path, pages, copies):
            found.recovered[adopted] = str(path)
    found.unknown = sorted(set(found.unknown).difference(found.recovered.values()))
    with room.turn():
        _watch_unknown_sources(room)
        watermark.caught_up(room)
    return found


def _place_of(room: Mailroom, path: Path) -> tuple[Status, str | None]:
    """The status and the department that a file's folder stands for."""
    holding = [
        (top, status)
        for status, key in FOLDERS.items()
        if path.is_relative_to(top := getattr(room.config, key))
    ]
    top, status = max(holding, key=lambda each: len(each[0].parts))
    inside = path.relative_to(top).parts
    return status, inside[0] if status == Status.FILED and len(inside) > 1 else None


def _follow(room: Mailroom, document: Document, path: Path, actor: str, change: int | None) -> None:
    status, department = _place_of(room, path)
    columns: dict[str, Any] = {}
    if (status, department) != (document.status, document.department) and (
        department or status != Status.FILED
    ):
        reason = f"moved to {department or FOLDERS[status]} by staff"
        columns = {"status": status, "department": department, "reason": reason, "decided_by": By.PERSON}
    with room.turn():
        if room.index.document(document.id).path == document.path:
            with room.index.database.write() as connection:
                outcome = Outcome("relinked", actor, columns, change=change)
                recording.conclude(connection, document.id, room.config.relative(path), outcome)


def _pages(room: Mailroom, path: Path) -> int | None:
    """None for a file that is no readable scan."""
    try:
        return room.workers.call(tasks.count_pages, path) if path.is_file() else None
    except Unavailable:
        raise
    except SortroomError:
        return None


def _adopt(room: Mailroom, path: Path, pages: int | None, copies: set[str]) -> int | None:
    """Give a scan a record where it lies. Staff's notes, their own copies and searchable ones get none."""
    status, department = _place_of(room, path)
    if (
        path.is_symlink()
        or not path.is_file()
        or not (pages or status == Status.FAILED)
        or (status == Status.FILED and not department)
    ):
        return None
    digest, file = sha256(path), path.stat()
    if digest in copies:
        return None
    columns = {
        "status": status,
        "department": department,
        "reason": "found in its folder, with no record in the index",
        "decided_by": By.LOGO if status == Status.REVIEW else By.RECOVERY,
        "senders_seen": UNCHECKED,
        "size": file.st_size,
        "pages": pages,
    }
    origin, stored = (
        Origin(path.name, day=date.fromtimestamp(file.st_mtime).isoformat()),
        room.config.relative(path),
    )
    with room.turn():
        first = duplicates.known(room, digest)[0]
        if room.index.at_path(path) or not path.exists() or (first and status != Status.DUPLICATE):
            return None
        columns |= {"original_id": first.id} if first else {}
        with room.index.database.write() as connection:
            id = recording.add_document(
                connection, recording.new_document(origin, stored, digest, Status.FILING)
            )
            recording.conclude(connection, id, stored, Outcome("recovered", By.RECOVERY, columns))
    return id


def _show_unknown_parts(room: Mailroom) -> None:
    """Parts that waited when the index was lost may be the only way that their letters reach anyone."""
    for part in list(visible_files(room.config.parts)):
        if not room.index.at_path(part):
            disk.make_folders(room.config.review, room.config)
            wanted = room.config.review / f"recovered-part{part.name}"
            shutil.move(part, free_path(wanted, lambda path: bool(room.index.at_path(path))))


def _watch_unknown_sources(room: Mailroom) -> None:
    known = {file.path for file in room.index.files(FileRole.SOURCE)}
    for kept in [path for inbox in room.config.inbox for path in inbox.path.rglob(f"{KEPT}/*")]:
        if kept not in known:
            digest, name = sha256(kept), kept.parent.with_name(f"recovered-{kept.name[:8]}")
            if copies := room.index.copies(digest):
                keeping.watch(room.config, room.index.database, copies[0].id, kept, name, digest)
            else:
                disk.put_back(kept, name)
