"""From evidence to a place, and putting a document there."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sortroom.errors import Unavailable
from sortroom.filing import mirror
from sortroom.filing.journal import Changed
from sortroom.findings import CUT_DOUBT, Finding, best
from sortroom.hashing import sha256
from sortroom.index import Document, recording
from sortroom.index.recording import Outcome
from sortroom.jobs import Analysis
from sortroom.mailroom.room import Mailroom
from sortroom.names import is_named, safe_name
from sortroom.routing.decision import Decision, decide, destination
from sortroom.routing.evidence import Evidence, Origin
from sortroom.status import By, Status
from sortroom.words import name_key, storable


@dataclass(frozen=True)
class Placement:
    """A decision, with the path and the columns that follow from it."""

    decision: Decision
    target: Path
    columns: dict[str, Any]


def placement(room: Mailroom, decision: Decision, evidence: Evidence) -> Placement:
    if decision.department:
        decision = replace(
            decision, department=room.department(decision.department) or safe_name(decision.department)
        )
    date, source = evidence.date()
    columns = {name: value for name, value in vars(decision).items() if name != "template"}
    columns |= {"reason": storable(decision.reason), "date": date, "date_source": source}
    return Placement(decision, destination(decision, evidence, room.config), columns)


def by_hand(room: Mailroom, decision: Decision, evidence: Evidence) -> Placement:
    """For a person's decision: with the path of the rule that would file it in the same department."""
    automatic = decide(evidence, room.config)
    same = name_key(automatic.department or "") == name_key(decision.department or "")
    return placement(room, replace(decision, template=automatic.template if same else None), evidence)


def judge(room: Mailroom, evidence: Evidence, analysis: Analysis, first: Document | None = None) -> Placement:
    """Where an analysed scan belongs. `first` is an earlier document with the same bytes."""
    if first:
        decision = Decision(Status.DUPLICATE, f"the same bytes as document {first.id}", By.HASH)
    elif analysis.unreadable:
        decision = Decision(Status.FAILED, analysis.unreadable, By.READING)
    elif analysis.obstacle:
        decision = Decision(Status.REVIEW, analysis.obstacle, By.SPLITTING if analysis.split else By.READING)
    elif analysis.is_pass:
        decision = Decision(Status.WAITING, "it waits for the other side of its sheets", By.COLLATING)
    elif analysis.split:
        decision = Decision(Status.SPLIT if analysis.parts else Status.REVIEW, analysis.split, By.SPLITTING)
    elif doubt := best(evidence.findings, CUT_DOUBT):
        whole = decide(evidence, room.config)
        decision = Decision(Status.REVIEW, doubt.value, By.SPLITTING, None, whole.sender, whole.confidence)
    else:
        decision = decide(evidence, room.config)
    return placement(room, decision, evidence)


def evidence_of(room: Mailroom, document: Document, analysis: Analysis | None = None) -> Evidence:
    """What the index knows, as findings, with a newer analysis laid over it."""
    # The day of arrival is read from the name where it stands there, since this may be another time zone.
    local_day = document.received_at.astimezone().date().isoformat()
    day = document.date if document.date_source == "arrival" else local_day
    findings = room.index.findings(document.id)
    if (text := room.index.text(document.id)) is not None:
        findings += [
            Finding("text", page, page=n, analyzer="text") for n, page in enumerate(text.split("\f"), 1)
        ]
    if analysis:
        new = [finding for finding in analysis.findings if finding.analyzer in analysis.ran]
        stale = {"text"} & {finding.key for finding in new}
        findings = [f for f in findings if f.analyzer not in analysis.ran and f.key not in stale] + new
    origin = Origin(document.original_name, document.inbox, document.subfolder, day)
    return Evidence(origin, findings, room.directory)


def hashed(analysis: Analysis, path: Path) -> Analysis:
    """A worker leaves an oversize file unread, but the journal moves nothing without its hash."""
    try:
        return analysis if analysis.sha256 else replace(analysis, sha256=sha256(path))
    except FileNotFoundError:
        raise Changed(f"{path} is no longer there.") from None
    except OSError as error:
        raise Unavailable(f"{path}: {error.strerror}") from error


def put(room: Mailroom, document: Document, target: Path, outcome: Outcome) -> Document:
    """During a turn, enter an outcome, and move the document's file unless it lies at the target already."""
    if is_named(document.path, target):
        with room.index.database.write() as connection:
            recording.conclude(connection, document.id, room.config.relative(document.path), outcome)
    else:
        room.filer.move(room.file_of(document), document.sha256, target, outcome, document.id)
    placed = room.index.document(document.id)
    with suppress(OSError, Unavailable):  # then its chore does it. But no daemon may be running
        mirror.withdraw(room.index, placed)
    return placed
