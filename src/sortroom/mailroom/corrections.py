"""A person's corrections. Each is in the history, and can be undone."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from sortroom.errors import SortroomError
from sortroom.findings import PERSON, Finding
from sortroom.index import Document, recording
from sortroom.index.recording import Outcome
from sortroom.mailroom.intake import Verdict, is_named, verdict
from sortroom.mailroom.revisiting import evidence_of
from sortroom.mailroom.room import Mailroom
from sortroom.names import require_folder_name
from sortroom.routing.decision import Decision, decide
from sortroom.routing.evidence import Evidence
from sortroom.words import fold

MOVABLE = ("filed", "review", "failed", "duplicate")


def departments(room: Mailroom) -> list[str]:
    """Every department that a sender, a rule or a folder names."""
    config = room.config
    names = {sample.department for sample in room.taught() if not sample.own}
    names |= {rule.department for rule in config.rules if rule.department}
    names |= {folder.name for folder in config.departments.glob("[!.@]*") if folder.is_dir()}
    return sorted(names, key=fold)


def move(room: Mailroom, id: int, department: str, sender: str | None = None) -> Document:
    """File a document in a department, as from `sender` if one is given."""
    department = require_folder_name(department)
    department = next((known for known in departments(room) if fold(known) == fold(department)), department)
    with room.filer.turn():
        document = _movable(room, id)
        sender = require_folder_name(sender) if sender else document.sender
        confidence = document.confidence if sender == document.sender else None
        decision = Decision(
            "filed", f"moved to {department} by a person", PERSON, department, sender, confidence
        )
        ruling = _ruling(room, decision, evidence_of(room, document))
        return _apply(room, document, ruling.target, Outcome("moved", PERSON, ruling.columns))


def set_date(room: Mailroom, id: int, day: date) -> Document:
    """Enter the document's date. A filed document is renamed to match."""
    with room.filer.turn():
        document = _movable(room, id)
        evidence = evidence_of(room, document)
        entered = Finding("document_date", day.isoformat(), analyzer=PERSON)
        evidence = replace(evidence, findings=[entered, *evidence.findings])
        target = document.path
        if document.status == "filed":
            decision = Decision("filed", "", "", document.department, document.sender)
            target = _ruling(room, decision, evidence).target
        columns = {"document_date": entered.value, "date": entered.value, "date_source": PERSON}
        return _apply(room, document, target, Outcome("dated", PERSON, columns))


def undo(room: Mailroom, id: int) -> Document:
    """Take back the last change. Undoing the first filing sends the scan to review."""
    with room.filer.turn():
        document = _movable(room, id)
        events = room.index.history(id)
        undone = {event.undoes for event in events}
        last = next((e for e in reversed(events) if e.id not in undone and not e.undoes), None)
        if last and last.previous and last.previous["status"] in MOVABLE:
            columns = {**last.previous, "senders_seen": room.logos.current()[1]}  # or a recheck would redo it
            target = room.config.root / columns.pop("path")
            if last.actor != PERSON:  # or the same decision would be made again
                columns |= {"decided_by": PERSON, "reason": f"a person undid this: {last.reason}"}
        elif last and document.status == "filed":
            decision = Decision("review", f"a person undid its filing in {document.department}", PERSON)
            ruling = verdict(room.config, decision, evidence_of(room, document))
            columns, target = ruling.columns, ruling.target
        else:
            raise SortroomError(
                f"Document {id} has nothing to undo. It is {document.status}, as it first was."
            )
        return _apply(room, document, target, Outcome("undone", PERSON, columns, undoes=last.id))


def _movable(room: Mailroom, id: int) -> Document:
    document = room.index.document(id)
    if document.status not in MOVABLE:
        raise SortroomError(f"Document {id} is {document.status}, and cannot be changed.")
    return document


def _ruling(room: Mailroom, decision: Decision, evidence: Evidence) -> Verdict:
    """With the path of the rule that would file it in the same department, if there is one."""
    automatic = decide(evidence, room.config)
    template = automatic.template if automatic.department == decision.department else None
    return verdict(room.config, replace(decision, template=template), evidence)


def _apply(room: Mailroom, document: Document, target: Path, outcome: Outcome) -> Document:
    if is_named(document.path, target):
        with room.index.database.write() as connection:
            recording.conclude(connection, document.id, room.config.relative(document.path), outcome)
    elif not document.path.is_file():
        raise SortroomError(
            f"{document.path} has been taken out. `sortroom verify --relink` finds moved files."
        )
    else:
        room.filer.move(document.path, document.sha256, target, outcome, document.id)
    return room.index.document(document.id)
