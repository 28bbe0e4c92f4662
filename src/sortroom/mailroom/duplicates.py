"""Whether the same bytes have come before, and are still there."""

from pathlib import Path

from sortroom.errors import Unavailable
from sortroom.hashing import holds
from sortroom.index import Document
from sortroom.mailroom.room import Mailroom
from sortroom.names import visible_files
from sortroom.status import By, Status

PLACED = (Status.FILED, Status.REVIEW, Status.SPLIT)
"""A failed scan is no first copy: its duplicate gets its own try."""


def is_pass(document: Document) -> bool:
    return document.status == Status.WAITING and document.decided_by == By.COLLATING


def known(room: Mailroom, digest: str) -> tuple[Document | None, Document | None]:
    """The first copy, if one is still there; or else the document whose file has been taken out."""
    copies = room.index.copies(digest)
    for copy in copies:
        if copy.id in room.filer.stuck:
            raise Unavailable(room.filer.stuck[copy.id])
    gone = []
    for copy in (copy for copy in copies if copy.status in (*PLACED, Status.FAILED) or is_pass(copy)):
        if not (room.has_file(copy) or _was_renamed(room, copy)):
            gone.append(copy)
        elif copy.status != Status.FAILED:
            return copy, None
    return None, next(iter(gone), None)


def _was_renamed(room: Mailroom, document: Document) -> bool:
    """Staff who sort their mail within their own folder have not removed it."""

    def is_it(path: Path) -> bool:
        return path.is_file() and path.stat().st_size == document.size and holds(path, document.sha256)

    folder = room.config.departments / document.department if document.department else None
    return folder is not None and any(map(is_it, visible_files(folder)))
