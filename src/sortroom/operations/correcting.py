"""Putting a document in another department, and correcting what is known about it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

from sortroom.errors import SortroomError
from sortroom.findings import DATE_KEYS, PERSON, PROBLEM
from sortroom.index import Document
from sortroom.index.changes import Kind
from sortroom.index.recording import Correction, Outcome, as_finding
from sortroom.mailroom import Mailroom, placing
from sortroom.names import require_folder_name
from sortroom.operations.acting import Change, User, chosen, department_named, recorded, report
from sortroom.routing.decision import Decision
from sortroom.routing.evidence import ORIGIN_KEYS, Evidence
from sortroom.status import By, Status
from sortroom.words import storable

MOVABLE = (Status.FILED, Status.REVIEW, Status.FAILED, Status.DUPLICATE)
FIXED_KEYS = (*ORIGIN_KEYS, PROBLEM, "text", "words", "logo")
"""What the file itself is or holds, which no correction changes."""
LONGEST_KEY, LONGEST_VALUE = 100, 10_000  # characters


def move(
    room: Mailroom, user: User, ids: int | Iterable[int], department: str, sender: str | None = None
) -> Change:
    """File documents in a department, as from `sender` if one is given."""
    with room.turn():
        department, new = department_named(room, department)
        sender = room.directory.spelled(require_folder_name(sender)) if sender else None
        documents = chosen(room, ids, MOVABLE)
        for document in documents:
            room.file_of(document)
        with recorded(room, user, Kind.MOVE) as change:
            moved = [file_by_hand(room, user, change, document, department, sender) for document in documents]
    return report(room, change, moved, new_department=new)


def file_by_hand(
    room: Mailroom, user: User, change: int, document: Document, department: str, sender: str | None
) -> Document:
    corrections = _entered(user, "sender", sender) if sender and sender != document.sender else {}
    confidence = None if corrections else document.confidence
    reason = f"moved to {department} by a person"
    decision = Decision(Status.FILED, reason, By.PERSON, department, sender or document.sender, confidence)
    place = placing.by_hand(room, decision, _corrected(placing.evidence_of(room, document), corrections))
    outcome = Outcome("moved", user.name, place.columns, change=change, corrections=corrections)
    return placing.put(room, document, place.target, outcome)


def set_value(room: Mailroom, user: User, id: int, key: str, value: str) -> Change:
    """Correct or add a value; an empty one says that there is none. A filed scan is renamed to match."""
    key, value = _checked(room, key, value)
    if key == "department":
        return move(room, user, id, value)
    with room.turn():
        [document] = chosen(room, id, MOVABLE)
        corrections, before = _entered(user, key, value), placing.evidence_of(room, document)
        after = _corrected(before, corrections)
        columns: dict[str, Any] = {"sender": value or None, "confidence": None} if key == "sender" else {}
        target = document.path
        if document.status == Status.FILED and room.has_file(document):
            was = Decision(Status.FILED, "", "", document.department, document.sender)
            now = replace(was, sender=columns.get("sender", was.sender))
            old, new = placing.by_hand(room, was, before).target, placing.by_hand(room, now, after).target
            target = target if old == new else new  # a name that staff chose stays, if this is not in it
        if key in DATE_KEYS or target != document.path:
            columns["date"], columns["date_source"] = after.date()
        with recorded(room, user, Kind.CORRECTION, key=key) as change:
            event = "dated" if key == "document_date" else "corrected"
            outcome = Outcome(event, user.name, columns, change=change, corrections=corrections)
            corrected = placing.put(room, document, target, outcome)
    return report(room, change, [corrected])


def _checked(room: Mailroom, key: str, value: str) -> tuple[str, str]:
    key, value = storable(key).strip(), storable(value).strip()
    key = "document_date" if key == "date" else key
    if key in FIXED_KEYS:
        raise SortroomError(f"`{key}` belongs to the file itself, and cannot be set.")
    if not 0 < len(key) <= LONGEST_KEY or "=" in key or len(value) > LONGEST_VALUE:
        raise SortroomError(
            f"A key has 1 to {LONGEST_KEY} characters and no `=`, and a value at most {LONGEST_VALUE:,}."
        )
    if value and key in DATE_KEYS:
        try:
            value = date.fromisoformat(value).isoformat()
        except ValueError:
            raise SortroomError(f"{value!r} is not a date. Write it as 2024-03-14.") from None
    return key, room.directory.spelled(require_folder_name(value)) if value and key == "sender" else value


def _entered(user: User, key: str, value: str) -> dict[str, Correction | None]:
    return {key: {"value": value, "by": user.name, "at": datetime.now(UTC).isoformat(timespec="seconds")}}


def _corrected(evidence: Evidence, corrections: dict[str, Correction | None]) -> Evidence:
    kept = [f for f in evidence.findings if not (f.analyzer == PERSON and f.key in corrections)]
    return replace(evidence, findings=[*(as_finding(key, c) for key, c in corrections.items() if c), *kept])
