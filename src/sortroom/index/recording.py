"""Writing to the index. Each function works inside its caller's transaction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from sortroom.findings import PERSON, PROBLEM, Finding, best, full_text
from sortroom.index.documents import to_finding
from sortroom.index.schema import chores, documents, findings, history
from sortroom.index.search import folded
from sortroom.jobs import Analysis
from sortroom.routing.evidence import Origin
from sortroom.words import storable

UNDOABLE = (
    "path",
    "status",
    "reason",
    "decided_by",
    "sender",
    "department",
    "confidence",
    "date",
    "date_source",
    "document_date",
)
NOT_KEYWORDS = {
    PROBLEM,
    "text",
    "logo",
    "sender",
    "sender_suggestion",
    "date_candidate",
    "date_doubt",
    "file_time",
}

# Built once: building a statement takes longer than running it.
_THIS = documents.c.id == bindparam("document")
_UPDATE = update(documents).where(_THIS)
_STATE = select(*(documents.c[name] for name in (*UNDOABLE, "analyzed"))).where(_THIS)
_FINDINGS = select(findings).where(findings.c.document_id == bindparam("document")).order_by(findings.c.id)


@dataclass(frozen=True)
class Outcome:
    """What the index says once a file has moved. It waits in the journal as JSON until then."""

    event: str
    actor: str | None
    columns: dict[str, Any]
    undoes: int | None = None
    parts: list[dict[str, Any]] = field(default_factory=list)
    """The columns of each document cut from this one."""


def new_document(origin: Origin, path: str, sha256: str, status: str) -> dict[str, Any]:
    return {
        "original_name": storable(origin.name),
        "path": storable(path),
        "sha256": sha256,
        "status": status,
        "date": origin.day,
        "date_source": "arrival",
        "inbox": origin.inbox,
        "subfolder": storable(origin.subfolder),
        "analyzed": {},
    }


def add_document(connection: Connection, columns: Mapping[str, Any]) -> int:
    result = connection.execute(insert(documents), {**columns, "received_at": datetime.now(UTC)})
    assert result.inserted_primary_key
    return int(result.inserted_primary_key[0])


def change(connection: Connection, document: int, columns: Mapping[str, Any]) -> None:
    connection.execute(_UPDATE, {**columns, "document": document})


def store_analysis(connection: Connection, document: int, analysis: Analysis) -> None:
    """Replace the findings of the analyzers that ran, and the columns that follow from them."""
    state = connection.execute(_STATE, {"document": document}).one()
    stored = connection.execute(_FINDINGS, {"document": document}).all()
    if replaced := [row.id for row in stored if row.analyzer in analysis.ran]:
        connection.execute(delete(findings).where(findings.c.id.in_(replaced)))
    new = [finding for finding in analysis.findings if finding.analyzer in analysis.ran]
    if rows := [_finding_row(document, finding) for finding in new if finding.key != "text"]:
        connection.execute(insert(findings), rows)
    every = [to_finding(row) for row in stored if row.analyzer not in analysis.ran] + new
    keywords = dict.fromkeys(finding.value for finding in every if finding.key not in NOT_KEYWORDS)
    columns = {
        **_dates(every),
        "keywords": " ".join(keywords),
        "analyzed": {**state.analyzed, **analysis.ran},
    }
    if state.date_source == PERSON:
        del columns["document_date"]
    if analysis.pages:
        columns["pages"] = analysis.pages
    if best(new, "text"):
        columns["text"] = full_text(new)
    change(connection, document, columns)


def _dates(every: list[Finding]) -> dict[str, Any]:
    written, stamp = best(every, "document_date"), best(every, "stamp_date")
    time = stamp and best(
        (f for f in every if f.analyzer == stamp.analyzer and f.page == stamp.page), "stamp_time"
    )
    found = {"document_date": written, "stamp_date": stamp, "stamp_time": time}
    return {column: finding.value if finding else None for column, finding in found.items()}


def _finding_row(document: int, finding: Finding) -> dict[str, Any]:
    box = dict(zip(("x", "y", "width", "height"), finding.box or [None] * 4, strict=True))
    plain = {key: value for key, value in vars(finding).items() if key != "box"}
    return {**plain, **box, "document_id": document, "folded": folded(finding.value)}


def conclude(connection: Connection, document: int, path: str, outcome: Outcome) -> None:
    """Enter an outcome in the document's row and its history, and queue what follows from it."""
    state = connection.execute(_STATE, {"document": document}).one()
    previous = {name: getattr(state, name) for name in UNDOABLE}
    change(connection, document, {**outcome.columns, "path": path})
    event: dict[str, Any] = {
        "event": outcome.event,
        "actor": outcome.actor,
        "undoes": outcome.undoes,
        "path": path,
    }
    event |= {
        "reason": outcome.columns.get("reason"),
        "previous": None if state.status == "filing" else previous,
    }
    connection.execute(insert(history), {**event, "document_id": document, "at": datetime.now(UTC)})
    queue(connection, document)
    for part in outcome.parts:
        add_document(connection, {**part, "original_id": document})


def queue(connection: Connection, document: int, action: str | None = None) -> None:
    """Add a chore: an action, or else indexing."""
    connection.execute(
        insert(chores), {"document_id": document, "action": action, "due_at": datetime.now(UTC)}
    )
