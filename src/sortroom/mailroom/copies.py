"""Making a document's searchable copy, and keeping the folder of copies in step with the departments."""

import logging
import os
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from io import BufferedReader

from sqlalchemy import LargeBinary, exists, insert, literal, select, type_coerce

from sortroom.errors import NotFound, SortroomError, Unavailable
from sortroom.filing import mirror
from sortroom.index import Document, recording
from sortroom.index.documents import FileRole
from sortroom.index.schema import Moment, chores, documents, files
from sortroom.jobs import Analysis
from sortroom.mailroom import revisiting
from sortroom.mailroom.room import Mailroom
from sortroom.names import visible_files
from sortroom.status import Status
from sortroom.work import tasks
from sortroom.work.pool import Pool

log = logging.getLogger("sortroom")
CHORE = "the searchable copy"
"""In place of an action's name."""
AFTER_ALL_OTHERS = datetime(9999, 1, 1, tzinfo=UTC)  # a new chore is due at once, in the order of this time


def make(room: Mailroom, document: Document, workers: Pool) -> BufferedReader:
    """The copy, as an open file that has no name. Whatever had still to be read for it is stored."""
    room.file_of(document)
    try:
        path, readings = workers.call(tasks.make_searchable, revisiting.job_for(room, document))
    except SortroomError:
        room.file_of(document)  # the likelier cause
        raise
    try:
        room.file_of(document)  # else the copy could be of another file
        if readings:
            with room.index.database.write(durable=False) as connection:
                recording.store_analysis(
                    connection, document.id, Analysis(document.sha256, readings=readings)
                )
        return path.open("rb")
    finally:
        shutil.rmtree(path.parent, ignore_errors=True)


def concerns(room: Mailroom, document: Document) -> bool:
    """Whether it has a copy in the folder, or is to have one."""
    return bool(mirror.place_for(room.config, document) or room.index.files(FileRole.SEARCHABLE, document.id))


def follow(room: Mailroom, id: int, workers: Pool) -> None:
    """Bring a document's copy into line with its scan. Safe to do twice. Raises Unavailable."""
    try:
        with room.turn():
            document = room.index.document(id)
            if mirror.withdraw(room.index, document) or not (
                place := mirror.place_for(room.config, document)
            ):
                return
        with make(room, document, workers) as content, room.turn():
            # A move in the meantime has queued another chore.
            if room.index.document(id).path == document.path and not mirror.withdraw(room.index, document):
                mirror.publish(room.index, document, place, content)
    except NotFound:  # erased, or taken out by staff
        return
    except OSError as error:
        raise Unavailable(f"{error.filename}: {error.strerror}") from error
    except Unavailable:
        raise
    except SortroomError as error:  # waiting would not help
        if workers.closed:
            raise
        log.warning("document %d gets no searchable copy: %s", id, error)


def renew(room: Mailroom, id: int) -> None:
    """Have a copy made again, since its document's text has been read again."""
    with room.turn():
        if mirror.place_for(room.config, room.index.document(id)):
            for copy in room.index.files(FileRole.SEARCHABLE, id):
                mirror.remove(room.index, copy)
            with room.index.database.write() as connection:
                recording.queue(connection, id, CHORE)


def queue_missing(room: Mailroom) -> None:
    """Add a chore for each filed scan with no recorded copy in the folder or, if that is empty, for all."""
    if not (folder := room.config.searchable):
        return
    with room.turn():
        mirror.make_folders(room.config, folder)
    d, path = documents.c, type_coerce(files.c.path, LargeBinary)
    start = os.fsencode(room.config.relative(folder))
    in_folder = path > start + b"/", path < start + b"0"  # the next byte
    has_copy = exists().where(files.c.document_id == d.id, files.c.role == FileRole.SEARCHABLE, *in_folder)
    will_get_one = exists().where(
        chores.c.document_id == d.id, chores.c.action.is_(None) | (chores.c.action == CHORE)
    )
    wanted = select(d.id, literal(CHORE), literal(AFTER_ALL_OTHERS, Moment))
    wanted = wanted.where(d.status == Status.FILED, ~will_get_one)
    if any(visible_files(folder)):
        wanted = wanted.where(~has_copy)
    with room.index.database.write() as connection:
        connection.execute(insert(chores).from_select(["document_id", "action", "due_at"], wanted))


def match_rights(room: Mailroom) -> None:
    """A department's folder may have been closed since its last copy was made."""
    if folder := room.config.searchable:
        for department in folder.glob("[!.@]*/"):
            with room.turn(), suppress(FileNotFoundError):  # it mirrors none
                mirror.make_folders(room.config, department)
