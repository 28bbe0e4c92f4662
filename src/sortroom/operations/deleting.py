"""Deleting documents: into the trash, or for good."""

import glob
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from sortroom.errors import Unavailable
from sortroom.filing import mirror
from sortroom.hashing import holds
from sortroom.index import Document, changes, recording
from sortroom.index.changes import Kind
from sortroom.index.documents import PARENTS, FileRole
from sortroom.index.recording import Outcome
from sortroom.index.schema import documents as table
from sortroom.mailroom import Mailroom, discovery, placing, upkeep
from sortroom.names import safe_name, split_suffix
from sortroom.operations.acting import Change, User, chosen, recorded, report
from sortroom.operations.correcting import MOVABLE
from sortroom.operations.rights import for_clerks
from sortroom.senders import editing
from sortroom.status import By, Status

DELETABLE = (*MOVABLE, Status.SPLIT)
BEYOND_REACH = "Backups, logs, and copies that staff or other programs have made."


@for_clerks
def delete(room: Mailroom, user: User, ids: int | Iterable[int]) -> Change:
    """Move documents to the trash. One whose file has been taken out has only its record changed."""
    with room.turn():
        documents = chosen(room, ids, DELETABLE)
        with recorded(room, user, Kind.DELETION) as change:
            deleted = [to_trash(room, user, change, each, "deleted by a person") for each in documents]
    return report(room, change, deleted)


def to_trash(room: Mailroom, user: User, change: int, document: Document, reason: str) -> Document:
    columns = {"status": Status.DELETED, "reason": reason, "decided_by": By.PERSON}
    name = document.original_name if document.status == Status.WAITING else document.path.name
    target = room.config.trash / safe_name(name) if room.has_file(document) else document.path
    return placing.put(room, document, target, Outcome("deleted", user.name, columns, change=change))


@dataclass(frozen=True)
class Erasure:
    documents: list[int]
    unreached: list[str]
    """What may still hold their pages or their names."""


@for_clerks
def erase(room: Mailroom, user: User, ids: int | Iterable[int]) -> Erasure:
    """Remove documents for good, with all that was kept of them or learnt from them alone."""
    with room.turn():
        documents = chosen(room, ids, (*DELETABLE, Status.DELETED))
        erased = [document.id for document in documents]
        for reason in filter(None, map(room.filer.stuck.get, erased)):
            raise Unavailable(reason)
        unreached = [note for document in documents for note in _unreached(room, document, erased)]
        _unlearn(room, documents)
        for document in documents:
            _remove_files(room, document)
        with (
            room.index.database.write() as connection
        ):  # last, so that an interrupted erasure can be repeated
            for document in documents:
                recording.erase(connection, document.id)
            if erased:
                changes.add(connection, user.name, Kind.ERASURE, None, {"documents": erased})
    try:
        scrubbed = upkeep.scrub(room)
    except Unavailable:
        scrubbed = False
    if not scrubbed:
        unreached.append(
            "The index's own files, which are in use or short of space. The daemon scrubs them later."
        )
    if not room.index.database.is_sqlite:
        unreached.append("The PostgreSQL server's write-ahead log, until the server reuses it.")
    return Erasure(erased, [*dict.fromkeys(unreached), BEYOND_REACH])


def _unreached(room: Mailroom, document: Document, erased: list[int]) -> Iterator[str]:
    if not room.has_file(document):
        yield f"The file of document {document.id}, which staff have taken out or altered."
    for copy in room.index.files(FileRole.SEARCHABLE, document.id):
        room.filer.mounts.require(copy.path.parent)
        if not holds(copy.path, copy.sha256):
            yield f"The searchable copy {room.config.relative(copy.path)}, which has been moved or altered."
    others = {
        each.id: "has the same bytes as" for each in room.index.where(table.c.sha256 == document.sha256)
    }
    for link in room.index.links(document.id):
        outward = link.document_id == document.id
        relation = f"is the {link.kind} of" if link.kind in PARENTS and outward else "holds pages of"
        others.setdefault(link.target_id if outward else link.document_id, relation)
    for id in sorted(others.keys() - erased):
        yield f"Document {id}, which {others[id]} document {document.id}."
    if sender := room.directory.named(document.sender or ""):
        for sample in sender.samples:
            if sample.path.name not in sender.record.sources:
                yield f"The sample {room.config.relative(sample.path)}, whose source is not known."


def _unlearn(room: Mailroom, documents: list[Document]) -> None:
    """A sender that nothing else speaks of goes too: its name may be the very thing to erase."""
    digests, erased = {document.sha256 for document in documents}, {document.id for document in documents}
    for sender in room.follow_senders().senders:
        if not editing.has_learnt_from(sender, digests):
            continue
        removed = editing.unlearn(sender, digests)
        shutil.rmtree(room.config.cache, ignore_errors=True)
        others = room.index.where(table.c.sender == sender.name, table.c.id.not_in(erased), limit=1)
        if not others and all(
            path.name in removed for path in (*sender.lessons, *(s.path for s in sender.samples))
        ):
            editing.remove(sender)
            with room.index.database.write() as connection:
                changes.remove_all_of(connection, sender.id)
    room.follow_senders()


def _remove_files(room: Mailroom, document: Document) -> None:
    config = room.config
    places = {document.path, *(config.root / event.path for event in room.index.history(document.id))}
    names = {document.original_name, *(path.name for path in places)}
    drawn = (f"{glob.escape(split_suffix(safe_name(name))[0])}-*.png" for name in names)
    pictures = [path for pattern in drawn for path in (config.root / "evidence").glob(pattern)]
    own = [document.path] if room.has_file(document) else []
    for copy in room.index.files(FileRole.SEARCHABLE, document.id):
        mirror.remove(room.index, copy)
    for path in (*own, *(file.path for file in room.index.files(FileRole.SOURCE, document.id)), *pictures):
        path.unlink(missing_ok=True)
    shutil.rmtree(discovery.pictures_folder(config), ignore_errors=True)
    for path in (path for path in places if path.is_relative_to(config.departments)):
        with suppress(OSError):  # a path template can name folders after what the document says
            for folder in path.relative_to(config.departments).parents[:-2]:
                (config.departments / folder).rmdir()
