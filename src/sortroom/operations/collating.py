"""Pairing the two passes of a one-sided feeder: the fronts, then the backs in reverse."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from sortroom.errors import SortroomError, Unavailable
from sortroom.index import Document
from sortroom.index.recording import Outcome
from sortroom.index.schema import documents
from sortroom.mailroom import Mailroom, duplicates, placing
from sortroom.operations.acting import User
from sortroom.operations.rearranging import collation, rearrange
from sortroom.routing.decision import Decision
from sortroom.status import By, Status


class Passes(NamedTuple):
    fronts: Document
    backs: Document | None
    """None if they have not come in time."""


def due(room: Mailroom, busy_inboxes: Callable[[], set[str]]) -> Iterator[Passes]:
    """The next passes of each inbox. One with files left waits: an earlier pass may be among them."""
    waiting = documents.c.status == Status.WAITING
    passes = room.index.where(waiting, documents.c.decided_by == By.COLLATING)
    for name in {document.inbox for document in passes} - busy_inboxes() if passes else ():
        if room.index.where(waiting, documents.c.inbox == name, documents.c.decided_by.is_(None), limit=1):
            continue
        inbox = room.config.inbox_named(name)
        seconds = 60 * inbox.collate_minutes if inbox and inbox.collate else 0
        first, *later = sorted((d for d in passes if d.inbox == name), key=lambda d: (_scanned_at(d), d.id))
        if later and _scanned_at(later[0]) - _scanned_at(first) <= seconds:
            yield Passes(first, later[0])
        elif later or abs((datetime.now(UTC) - first.received_at).total_seconds()) >= seconds:
            yield Passes(first, None)


def _scanned_at(document: Document) -> float:
    try:
        return document.path.stat().st_mtime
    except OSError:
        return document.received_at.timestamp()


def collate(room: Mailroom, passes: Passes) -> Document | None:
    """Leave the result waiting for its route, or send the passes to review and return the first."""
    fronts, backs = passes
    reason = "it seems to hold only one side of its sheets, and no second pass has followed"
    if backs:
        try:
            rearrange(room, User(By.COLLATING), By.COLLATING, [fronts, backs], *collation(fronts, backs))
            return None
        except Unavailable:
            raise
        except SortroomError as error:
            reason = f"it could not be collated. {error}"
    with room.turn():
        for document in (
            d for each in passes if each for d in room.index.find(each.id) if duplicates.is_pass(d)
        ):
            decision = Decision(Status.REVIEW, reason, By.COLLATING)
            columns = placing.placement(room, decision, placing.evidence_of(room, document)).columns
            placing.put(room, document, document.path, Outcome(Status.REVIEW, By.COLLATING, columns))
    return room.index.document(fronts.id)
