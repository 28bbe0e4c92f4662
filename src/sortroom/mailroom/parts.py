"""Files made from stacks, messages and other documents, while they wait under .sortroom/."""

import shutil
import time
from dataclasses import replace
from typing import Any

from sortroom.config import Config
from sortroom.errors import NotFound, UnreadableScan
from sortroom.index import Document, recording
from sortroom.index.documents import REARRANGED, LinkKind
from sortroom.index.recording import Outcome, Parent
from sortroom.jobs import Analysis, Job, Part
from sortroom.mailroom import placing
from sortroom.mailroom.room import Mailroom
from sortroom.names import safe_name
from sortroom.routing.evidence import Origin
from sortroom.status import By, Status
from sortroom.work import tasks

ABANDONED_SECONDS = 3600  # after which no worker is still writing a stack's parts


def unknown(room: Mailroom, document: int | None, analysis: Analysis) -> list[Part]:
    """A message that is taken again must not pass on the same file twice."""
    links = room.index.parts(document) if document and analysis.parts else []
    known = {room.index.document(k.document_id).sha256 for k in links if k.kind == LinkKind.CONTAINER}
    return [part for part in analysis.parts if part.sha256 not in known]


def to_enter(
    room: Mailroom, document: int | None, origin: Origin, analysis: Analysis
) -> list[dict[str, Any]]:
    """For the outcome of a stack or a message."""

    def parent(part: Part) -> Parent:
        return (LinkKind.STACK, None, [*part.pages]) if part.pages else (LinkKind.CONTAINER, None, None)

    return [recording.new_part(origin, part, [parent(part)]) for part in unknown(room, document, analysis)]


def discard(config: Config, analysis: Analysis) -> None:
    """Remove the parts of an analysis that will not be filed."""
    for part in analysis.parts[:1]:
        shutil.rmtree((config.root / part.path).parent, ignore_errors=True)


def sweep(room: Mailroom) -> None:
    """Remove the parts that a killed worker or daemon left. What they were made from was never moved."""
    waiting = {document.path.parent for document in room.index.with_status(Status.WAITING)}
    for folder in room.config.parts.glob("*"):
        if folder not in waiting and abs(time.time() - folder.stat().st_mtime) > ABANDONED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def is_rearranged(room: Mailroom, document: Document) -> bool:
    return any(link.kind == LinkKind.SOURCE for link in room.index.parents(document.id))


def retire(room: Mailroom, source: Document, outcome: Outcome) -> Document:
    """During a turn, put a document whose pages live on in others among the originals."""
    columns = {**outcome.columns, "status": Status.SPLIT, "department": None}
    target = room.config.originals / safe_name(source.original_name)
    return placing.put(room, source, target, replace(outcome, columns=columns))


def retire_sources(room: Mailroom, part: Document) -> None:
    """During a turn, finish a merge. Its result was entered with the first source's move."""
    sources = [
        room.index.document(k.target_id) for k in room.index.parents(part.id) if k.kind == LinkKind.SOURCE
    ]
    if len(sources) < 2 or room.index.document(part.id).status != Status.WAITING:
        return
    first, *others = sources
    for event in [event for event in room.index.history(first.id) if event.event == REARRANGED][-1:]:
        columns = {"reason": event.reason, "decided_by": first.decided_by}
        for source in others:
            if source.status not in (Status.SPLIT, Status.DELETED) and room.has_file(source):
                retire(room, source, Outcome(REARRANGED, event.actor, columns, change=event.change_id))


def is_uncut(room: Mailroom, document: Document) -> bool:
    """Whether it is a part that never had a place of its own, and whose file is gone."""
    return document.path.is_relative_to(room.config.parts) and not room.has_file(document)


def cut_again(room: Mailroom, part: Document) -> Document:
    """Give a part a new file. If its stack is gone too, it fails until that comes again."""
    columns: dict[str, Any]
    try:
        made = _made_again(room, part)
        columns = {"status": Status.WAITING, "reason": None, "path": made.path, "sha256": made.sha256}
    except (NotFound, UnreadableScan) as error:
        remedy = (
            "the change that made it is undone" if is_rearranged(room, part) else "its stack is dropped again"
        )
        reason = f"this part is gone, and cannot be cut again until {remedy}. {error}"
        columns = {"status": Status.FAILED, "reason": reason, "decided_by": By.SPLITTING}
    with room.turn(), room.index.database.write() as connection:
        if room.index.document(part.id).path == part.path:
            recording.change(connection, part.id, columns)
    return room.index.document(part.id)


def _made_again(room: Mailroom, part: Document) -> Part:
    for link in room.index.parents(part.id):
        parent = room.file_of(room.index.document(link.target_id))
        if link.kind == LinkKind.STACK and link.pages:
            return room.workers.call(tasks.cut_part, parent, link.pages)
        if link.kind == LinkKind.CONTAINER:
            for made in room.workers.examine(Job(str(parent), Origin(parent.name), split=True)).parts:
                if made.sha256 == part.sha256:
                    return made
        raise NotFound(f"It was made from document {link.target_id}.")
    raise NotFound("Its stack is no longer in the index.")


def resume(room: Mailroom, stack: Document, analysis: Analysis) -> Analysis:
    """During the turn in which a stack comes back, let its lost parts wait again, in place of new ones."""
    parts = (room.index.document(link.document_id) for link in room.index.parts(stack.id))
    lost = [part for part in parts if part.status == Status.FAILED and is_uncut(room, part)]
    with room.index.database.write() as connection:
        for part in lost:
            recording.change(connection, part.id, {"status": Status.WAITING})
    discard(room.config, analysis)
    return replace(analysis, parts=())
