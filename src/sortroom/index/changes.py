"""What users have done. The events of one change are undone together."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from sortroom.index.schema import LARGEST_ID, changes, history


class Kind(StrEnum):
    MOVE = "move"
    CORRECTION = "correction"
    DELETION = "deletion"
    REARRANGEMENT = "rearrangement"
    RETURN = "return"
    RETRY = "retry"
    REANALYSIS = "reanalysis"
    RELINKING = "relinking"
    LESSON = "lesson"
    ADDITION = "addition"
    RENAMING = "renaming"
    TRANSFER = "transfer"
    MERGER = "merger"
    REMOVAL = "removal"
    ERASURE = "erasure"
    UNDOING = "undoing"


OF_DOCUMENTS = (Kind.MOVE, Kind.CORRECTION)
"""These have a sender only if they taught it."""


@dataclass(frozen=True)
class ChangeRow:
    """A row of `changes`."""

    id: int
    at: datetime
    actor: str
    kind: str
    sender_id: str | None
    details: dict[str, Any]
    undone: bool


def add(
    connection: Connection, actor: str, kind: Kind, sender_id: str | None, details: dict[str, Any]
) -> int:
    row = {"at": datetime.now(UTC), "actor": actor, "kind": kind, "sender_id": sender_id, "details": details}
    result = connection.execute(insert(changes), row)
    assert result.inserted_primary_key
    return int(result.inserted_primary_key[0])


def get(connection: Connection, id: int) -> ChangeRow | None:
    row = (
        connection.execute(select(changes).where(changes.c.id == id)).first()
        if 0 < id <= LARGEST_ID
        else None
    )
    return ChangeRow(*row) if row else None


def last_by(connection: Connection, actor: str) -> ChangeRow | None:
    """That has not been undone, and is no undoing itself."""
    own = select(changes).where(changes.c.actor == actor, ~changes.c.undone, changes.c.kind != Kind.UNDOING)
    row = connection.execute(own.order_by(changes.c.id.desc()).limit(1)).first()
    return ChangeRow(*row) if row else None


def last_lesson(connection: Connection, sender_id: str, since: datetime) -> int | None:
    c = changes.c
    teaches = c.kind.in_((Kind.LESSON, *OF_DOCUMENTS))
    lessons = select(c.id).where(c.sender_id == sender_id, teaches, ~c.undone, c.at >= since)
    last: int | None = connection.scalar(lessons.order_by(c.id.desc()).limit(1))
    return last


def documents_of(connection: Connection, id: int) -> list[int]:
    events = select(history.c.document_id).where(history.c.change_id == id).order_by(history.c.id)
    return list(dict.fromkeys(connection.scalars(events)))


def mark_undone(connection: Connection, id: int) -> None:
    connection.execute(update(changes).where(changes.c.id == id).values(undone=True))


def remove(connection: Connection, id: int) -> None:
    connection.execute(delete(changes).where(changes.c.id == id))


def remove_all_of(connection: Connection, sender_id: str) -> None:
    connection.execute(delete(changes).where(changes.c.sender_id == sender_id))
