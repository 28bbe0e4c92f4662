"""Scanners that save a valid file after each page, and so go on with a scan that has been placed already.

A later save that starts with all the earlier one's pages takes its place. Anything less sure goes to review.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import bindparam, select

from sortroom.errors import SortroomError, Unavailable
from sortroom.filing.keeping import KEPT_FOR
from sortroom.index import Document, recording
from sortroom.index.documents import LinkKind
from sortroom.index.recording import Outcome
from sortroom.index.schema import arrivals
from sortroom.jobs import Analysis
from sortroom.mailroom import placing
from sortroom.mailroom.duplicates import PLACED
from sortroom.mailroom.room import Mailroom
from sortroom.routing.decision import Decision
from sortroom.routing.evidence import Origin
from sortroom.status import By, Status
from sortroom.words import storable
from sortroom.work import tasks

_LATEST = (
    select(arrivals)
    .where(*(arrivals.c[name] == bindparam(name) for name in ("name", "inbox", "subfolder")))
    .order_by(arrivals.c.id.desc())
    .limit(1)
)


@dataclass(frozen=True)
class Earlier:
    document: int
    is_contained: bool
    """Whether the new file is known to hold all of its pages."""
    is_torn: bool = False
    """Whether the new file is only a tail, which was appended to a file that was no longer there."""


def earlier(room: Mailroom, source: Path, origin: Origin, analysis: Analysis) -> Earlier | None:
    """The last scan of this name, if the new file may be its continuation."""
    place = {"name": storable(origin.name), "inbox": origin.inbox, "subfolder": storable(origin.subfolder)}
    with room.index.database.read() as connection:
        last = connection.execute(_LATEST, place).first()
    if not last or datetime.now(UTC) - last.at > KEPT_FOR:
        return None
    document = room.index.document(last.document_id)
    if document.status not in PLACED or document.sha256 == analysis.sha256:
        return None
    if analysis.headless:
        return Earlier(document.id, is_contained=False, is_torn=True)
    if not analysis.pages or analysis.first_page != last.first_page or analysis.pages < (document.pages or 0):
        return None
    try:
        contained = room.workers.call(tasks.starts_with, source, room.file_of(document))
    except Unavailable:
        raise
    except SortroomError:
        return Earlier(document.id, is_contained=False)
    return Earlier(document.id, is_contained=True) if contained else None


def withdraw(room: Mailroom, earlier: Earlier) -> str | None:
    """During a turn, set the earlier save aside. Returns why the new file needs a person, if it does."""
    ids = [*(part.document_id for part in room.index.parts(earlier.document)), earlier.document]
    placed = [d for id in ids for d in room.index.find(id) if d.status in (*PLACED, Status.WAITING)]
    untouched = all(room.has_file(d) and not _was_handled(room, d) for d in placed)
    if earlier.is_torn:
        why = "the scanner added more to it after it had been taken, and that is in another file in review"
        for document in placed:
            if untouched and document.status != Status.SPLIT:
                _set_aside(room, document, Decision(Status.REVIEW, why, By.READING))
        return (
            f"it seems to be the rest of document {earlier.document}, which the scanner wrote after a pause"
        )
    if not (earlier.is_contained and untouched):
        return f"it seems to be a later save of document {earlier.document}, which staff have handled already"
    for document in placed:
        why = "the scanner saved it again, with all of these pages"
        _set_aside(room, document, Decision(Status.DUPLICATE, why, By.READING))
    return None


def _was_handled(room: Mailroom, document: Document) -> bool:
    return any(event.by_person for event in room.index.history(document.id))


def _set_aside(room: Mailroom, document: Document, decision: Decision) -> None:
    place = placing.placement(room, decision, placing.evidence_of(room, document))
    placing.put(room, document, place.target, Outcome(decision.status, decision.decided_by, place.columns))


def link(room: Mailroom, earlier: Earlier, whole: Document) -> None:
    for document in room.index.find(earlier.document):
        with room.index.database.write() as connection:
            recording.link(connection, document.id, LinkKind.FIRST_COPY, whole.id)
