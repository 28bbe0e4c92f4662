"""Putting a document in another department, and correcting what is known about it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any

from sortroom.errors import SortroomError
from sortroom.findings import DATE_KEYS, ORIGIN_KEYS, PERSON, PROBLEM
from sortroom.index import Document
from sortroom.index.changes import Kind
from sortroom.index.recording import Correction, Outcome, as_finding, entered
from sortroom.mailroom import Mailroom, learning, placing
from sortroom.mailroom.learning import Answer
from sortroom.names import require_folder_name
from sortroom.operations.acting import Change, User, chosen, department_named, recorded, report
from sortroom.quantities import number
from sortroom.routing.decision import Decision
from sortroom.routing.evidence import Evidence
from sortroom.status import By, Status
from sortroom.words import storable

MOVABLE = (Status.FILED, Status.REVIEW, Status.FAILED, Status.DUPLICATE)
FIXED_KEYS = (*ORIGIN_KEYS, PROBLEM, "text", "words", "logo")
"""What the file itself is or holds, which no correction changes."""
LONGEST_KEY, LONGEST_VALUE = 100, 10_000  # characters


def move(
    room: Mailroom, user: User, ids: int | Iterable[int], department: str, sender: str | None = None
) -> Change:
    """File documents in a department. If a `sender` is given they are from it, and teach it."""
    department, new = department_named(room, department)
    sender = room.directory.spelled(require_folder_name(sender)) if sender else None
    documents = chosen(room, ids, MOVABLE)
    named = [(d, name, department) for d in documents if (name := sender or _unplaced_sender(room, d))]
    answers = learning.confirmed(room, named)
    with room.turn():
        documents = chosen(room, [document.id for document in documents], MOVABLE)
        for document in documents:
            room.file_of(document)
        with _teaching(room, user, Kind.MOVE, answers, documents) as change:
            moved = [file_by_hand(room, user, change, document, department, sender) for document in documents]
    return report(room, change, moved, new_department=new)


def _unplaced_sender(room: Mailroom, document: Document) -> str | None:
    """A name that a person entered while the scan had no department to teach it under."""
    if document.status != Status.REVIEW or not document.sender or room.directory.named(document.sender):
        return None
    found = placing.evidence_of(room, document).best("sender")
    return document.sender if found and found.analyzer == PERSON else None


@contextmanager
def _teaching(
    room: Mailroom, user: User, kind: Kind, answers: list[Answer], documents: list[Document], **details: Any
) -> Iterator[int]:
    """The record of a change that, once it is made, keeps what its answers teach."""
    plan = learning.Plan.of(room, answers)
    if plan.answers:
        details |= plan.details | ({"sources": [documents[0].sha256]} if len(documents) == 1 else {})
    with recorded(room, user, kind, plan.sender_id, **details) as change:
        yield change
        plan.carry_out(room)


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
    [document] = chosen(room, id, MOVABLE)
    known = room.directory.named(value) if key == "sender" else None
    home = known.department if known else document.department
    answers = learning.confirmed(
        room, [(document, value, home)] if key == "sender" and value and home else []
    )
    if key != "sender":
        answers = learning.corrected(room, document, as_finding(key, entered(value, user.name)))
    with room.turn():
        [document] = chosen(room, id, MOVABLE)
        corrections, before = _entered(user, key, value), placing.evidence_of(room, document)
        after = _corrected(before, corrections)
        columns: dict[str, Any] = {"sender": value or None, "confidence": None} if key == "sender" else {}
        target = document.path
        if document.status == Status.FILED and document.decided_by != By.IMPORT and room.has_file(document):
            was = Decision(Status.FILED, "", "", document.department, document.sender)
            now = replace(was, sender=columns.get("sender", was.sender))
            old, new = placing.by_hand(room, was, before).target, placing.by_hand(room, now, after).target
            target = target if old == new else new  # a name that staff chose stays, if this is not in it
        if key in DATE_KEYS or target != document.path:
            columns["date"], columns["date_source"] = after.date()
        with _teaching(room, user, Kind.CORRECTION, answers, [document], key=key) as change:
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
    if value and key == "total":
        if (amount := number(value)) is None:
            raise SortroomError(f"{value!r} is not a clear amount. Write it as 1234.50.")
        value = f"{amount:.2f}"
    if value and key in (*DATE_KEYS, "due_date"):
        try:
            value = date.fromisoformat(value).isoformat()
        except ValueError:
            raise SortroomError(f"{value!r} is not a date. Write it as 2024-03-14.") from None
    return key, room.directory.spelled(require_folder_name(value)) if value and key == "sender" else value


def _entered(user: User, key: str, value: str) -> dict[str, Correction | None]:
    return {key: entered(value, user.name)}


def _corrected(evidence: Evidence, corrections: dict[str, Correction | None]) -> Evidence:
    kept = [f for f in evidence.findings if not (f.analyzer == PERSON and f.key in corrections)]
    return replace(evidence, findings=[*(as_finding(key, c) for key, c in corrections.items() if c), *kept])
