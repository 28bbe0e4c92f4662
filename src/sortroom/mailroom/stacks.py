"""The parts of stacks, while they wait under .sortroom/. They can always be cut again from their stack."""

import shutil
import time
from dataclasses import replace
from typing import Any

from sortroom.config import Config
from sortroom.errors import NotFound, UnreadableScan
from sortroom.index import Document, recording
from sortroom.jobs import Analysis
from sortroom.mailroom.room import Mailroom
from sortroom.routing.evidence import Origin
from sortroom.status import By, Status
from sortroom.work import tasks

ABANDONED_SECONDS = 3600  # after which no worker is still writing a stack's parts


def waiting_parts(origin: Origin, analysis: Analysis) -> list[dict[str, Any]]:
    """For the stack's outcome."""
    return [
        recording.new_document(replace(origin, name=part.name), part.path, part.sha256, Status.WAITING)
        | {"stack_pages": list(part.pages)}
        for part in analysis.parts
    ]


def discard(config: Config, analysis: Analysis) -> None:
    """Remove the parts of an analysis that will not be filed."""
    for part in analysis.parts[:1]:
        shutil.rmtree((config.root / part.path).parent, ignore_errors=True)


def sweep(room: Mailroom) -> None:
    """Remove the parts that a killed worker or daemon left. Their stacks were never moved."""
    waiting = {document.path.parent for document in room.index.with_status(Status.WAITING)}
    for folder in room.config.parts.glob("*"):
        if folder not in waiting and abs(time.time() - folder.stat().st_mtime) > ABANDONED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def is_uncut(room: Mailroom, document: Document) -> bool:
    """Whether it is a part that never had a place of its own, and whose file is gone."""
    return document.path.is_relative_to(room.config.parts) and not room.has_file(document)


def cut_again(room: Mailroom, part: Document) -> Document:
    """Give a part a new file. If its stack is gone too, it fails until that comes again."""
    link, columns = room.index.stack_of(part.id), dict[str, Any]()
    try:
        if not (link and link.pages):
            raise NotFound("Its stack is no longer in the index.")
        stack = room.file_of(room.index.document(link.target_id))
        cut = room.workers.call(tasks.cut_part, stack, link.pages)
        columns = {"status": Status.WAITING, "reason": None, "path": cut.path, "sha256": cut.sha256}
    except (NotFound, UnreadableScan) as error:
        reason = f"this part is gone, and cannot be cut again until its stack is dropped again. {error}"
        columns = {"status": Status.FAILED, "reason": reason, "decided_by": By.SPLITTING}
    with room.turn(), room.index.database.write() as connection:
        if room.index.document(part.id).path == part.path:
            recording.change(connection, part.id, columns)
    return room.index.document(part.id)


def resume(room: Mailroom, stack: Document, analysis: Analysis) -> Analysis:
    """During the turn in which a stack comes back, let its lost parts wait again, in place of new ones."""
    parts = (room.index.document(link.document_id) for link in room.index.parts(stack.id))
    lost = [part for part in parts if part.status == Status.FAILED and is_uncut(room, part)]
    with room.index.database.write() as connection:
        for part in lost:
            recording.change(connection, part.id, {"status": Status.WAITING})
    discard(room.config, analysis)
    return replace(analysis, parts=())
