"""Putting a document in another department, and correcting what is known about it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sortroom.errors import SortroomError
from sortroom.findings import DATE_KEYS, PERSON
from sortroom.index import Document
from sortroom.index.changes import Kind
from sortroom.index.recording import Correction, Outcome, as_finding, entered
from sortroom.mailroom import Mailroom, learning, placing, revisiting
from sortroom.mailroom.learning import Answer
from sortroom.names import require_folder_name
from sortroom.operations.acting import Change, User, chosen, department_named, recorded, report
from sortroom.operations.rights import ROUTING_KEYS, Sight, for_clerks, require_clerk
from sortroom.operations.values import LONGEST_VALUE, checked
from sortroom.routing.decision import Decision
from sortroom.routing.evidence import Evidence
from sortroom.status import By, Status
from sortroom.words import printable

MOVABLE = (Status.FILED, Status.REVIEW, Status.FAILED, Status.DUPLICATE)


@for_clerks
def move(
    room: Mailroom, user: User, ids: int | Iterable[int], department: str, sender: str | None = None
) -> Change:
    """File documents in a department. If a `sender` is given they are from it, and teach it."""
    department, new = department_named(room, department)
    sender = room.directory.spelled(require_folder_name(sender)) if sender else None
    documents = chosen(room, ids, MOVABLE)
    list(room.each(lambda document: revisiting.read_date(room, document), documents))
    named = [(d, name, department) for d in documents if (name := sender or _unplaced_sender(room, d))]
    answers = learning.confirmed(room, named)
    with room.turn():
        documents = chosen(room, [document.id for document in documents], MOVABLE)
        for document in documents:
            room.file_of(document)
        with teaching(room, user, Kind.MOVE, answers, documents) as change:
            moved = [file_by_hand(room, user, change, document, department, sender) for document in documents]
    return report(room, change, moved, new_department=new)


def _unplaced_sender(room: Mailroom, document: Document) -> str | None:
    """A name that a person entered while the scan had no department to teach it under."""
    if document.status != Status.REVIEW or not document.sender or room.directory.named(document.sender):
        return None
    found = placing.evidence_of(room, document).best("sender")
    return document.sender if found and found.analyzer == PERSON else None


@contextmanager
def teaching(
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
    room: Mailroom,
    user: User,
    change: int,
    document: Document,
    department: str,
    sender: str | None,
    values: Mapping[str, str] | None = None,
) -> Document:
    """`values` are further corrections, for the same step."""
    values = {**(values or {}), **({"sender": sender} if sender and sender != document.sender else {})}
    corrections, confidence = _entered(user, values), None if "sender" in values else document.confidence
    reason, sender = f"moved to {department} by a person", values.get("sender", document.sender) or None
    decision = Decision(Status.FILED, reason, By.PERSON, department, sender, confidence)
    place = placing.by_hand(room, decision, _corrected(placing.evidence_of(room, document), corrections))
    outcome = Outcome("moved", user.name, place.columns, change=change, corrections=corrections)
    return placing.put(room, document, place.target, outcome)


def hand_back(room: Mailroom, user: User, id: int, why: str = "") -> Change:
    """Send a filed document to review, as not its department's."""
    with room.turn():
        [document] = chosen(room, Sight(room.index, user).document(id).id, (Status.FILED,))
        room.file_of(document)
        note = printable(why).strip()[:LONGEST_VALUE]
        reason = f"{user.name} handed it back from {document.department}{note and f': {note}'}"
        decision = Decision(Status.REVIEW, reason, By.PERSON, None, document.sender, document.confidence)
        place = placing.placement(room, decision, placing.evidence_of(room, document))
        with recorded(room, user, Kind.RETURN) as change:
            outcome = Outcome("handed back", user.name, place.columns, change=change)
            returned = placing.put(room, document, place.target, outcome)
    return report(room, change, [returned])


def set_value(room: Mailroom, user: User, ids: int | Iterable[int], key: str, value: str) -> Change:
    """Correct or add a value; an empty one says that there is none. A filed scan is renamed to match."""
    if key.strip() == "department":
        return move(room, user, ids, value)
    return set_values(room, user, ids, {key: value})


def set_values(room: Mailroom, user: User, ids: int | Iterable[int], values: Mapping[str, str]) -> Change:
    """The same for several keys. A member's teach nothing, since lessons reach all departments."""
    values, sight = checked(room, values), Sight(room.index, user)
    if values.keys() & ROUTING_KEYS:
        require_clerk(user)
    if "department" in values:
        raise SortroomError("The department is not a value. Move the document instead.")
    ids = [sight.document(id).id for id in ([ids] if isinstance(ids, int) else ids)]
    documents = chosen(room, ids, MOVABLE)
    answers = _answers(room, user, documents, values) if user.is_clerk else []
    with room.turn():
        documents = chosen(room, [sight.document(id).id for id in ids] if values else [], MOVABLE)
        with teaching(room, user, Kind.CORRECTION, answers, documents, key=", ".join(values)) as change:
            corrected = [_correct(room, user, change, document, values) for document in documents]
    return report(room, change, corrected)


def _answers(room: Mailroom, user: User, documents: list[Document], values: dict[str, str]) -> list[Answer]:
    findings = [as_finding(key, entered(value, user.name)) for key, value in values.items()]
    if "sender" not in values:  # a value that many are given at once is a mark, and not in their print
        return learning.corrected(room, documents[0], findings) if len(documents) == 1 else []
    known = room.directory.named(name := values["sender"])
    homes = ((document, known.department if known else document.department) for document in documents)
    return learning.confirmed(
        room, [(document, name, home) for document, home in homes if name and home], findings
    )


def _correct(room: Mailroom, user: User, change: int, document: Document, values: dict[str, str]) -> Document:
    corrections, before = _entered(user, values), placing.evidence_of(room, document)
    after, target = _corrected(before, corrections), document.path
    columns: dict[str, Any] = (
        {"sender": values["sender"] or None, "confidence": None} if "sender" in values else {}
    )
    if document.status == Status.FILED and document.decided_by != By.IMPORT and room.has_file(document):
        was = Decision(Status.FILED, "", "", document.department, document.sender)
        now = replace(was, sender=columns.get("sender", was.sender))
        old, new = placing.by_hand(room, was, before).target, placing.by_hand(room, now, after).target
        target = target if old == new else new  # a name that staff chose stays, if this is not in it
    if values.keys() & DATE_KEYS or target != document.path:
        columns["date"], columns["date_source"] = after.date()
    event = "dated" if [*values] == ["document_date"] else "corrected"
    return placing.put(
        room, document, target, Outcome(event, user.name, columns, change=change, corrections=corrections)
    )


def _entered(user: User, values: Mapping[str, str]) -> dict[str, Correction | None]:
    return {key: entered(value, user.name) for key, value in values.items()}


def _corrected(evidence: Evidence, corrections: dict[str, Correction | None]) -> Evidence:
    kept = [f for f in evidence.findings if not (f.analyzer == PERSON and f.key in corrections)]
    return replace(evidence, findings=[*(as_finding(key, c) for key, c in corrections.items() if c), *kept])
