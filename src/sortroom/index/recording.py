"""Writing documents and their history. Each function works inside its caller's transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from sortroom.errors import NotFound
from sortroom.findings import PERSON, Finding, best, full_text
from sortroom.index import counters, noting
from sortroom.index.documents import LinkKind
from sortroom.index.fulltext import indexing
from sortroom.index.schema import arrivals, chores, documents, findings, history, links, readings, senders
from sortroom.jobs import Analysis, Part
from sortroom.routing.evidence import Origin
from sortroom.status import Status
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

# Built once: building a statement takes longer than running it.
_THIS = documents.c.id == bindparam("document")
_UPDATE = update(documents).where(_THIS)
_STATE = select(*(documents.c[name] for name in (*UNDOABLE, "analyzed"))).where(_THIS)
_FINDINGS = select(findings).where(findings.c.document_id == bindparam("document")).order_by(findings.c.id)

Correction = dict[str, Any]
"""A `value`, and `by` whom and `at` what time it was entered."""
Parent = tuple[LinkKind, int | None, list[int] | None]
"""The kind of link; the document, unless it is the outcome's own; and the pages taken from it."""
_INHERITED = ("key", "value", "confidence", "details", "analyzer")


@dataclass(frozen=True)
class Outcome:
    """What the index says once a file has moved. It waits in the journal as JSON until then."""

    event: str
    actor: str | None
    columns: dict[str, Any]
    undoes: int | None = None
    change: int | None = None
    corrections: dict[str, Correction | None] = field(default_factory=dict)
    """By key. None takes a correction back."""
    arrival: dict[str, str] | None = None
    parts: list[dict[str, Any]] = field(default_factory=list)
    """For each document made from this one, what `new_part` gives."""


def new_document(origin: Origin, path: str, sha256: str, status: Status) -> dict[str, Any]:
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
    """During a turn, since the id is chosen here."""
    id = counters.last_id(connection) + 1
    with indexing.changing(connection, id, columns) as values:
        connection.execute(insert(documents), {**values, "id": id, "received_at": datetime.now(UTC)})
    return id


def change(connection: Connection, document: int, columns: Mapping[str, Any]) -> None:
    with indexing.changing(connection, document, columns) as values:
        connection.execute(_UPDATE, {**values, "document": document})


def link(connection: Connection, document: int, kind: LinkKind, target: int) -> None:
    connection.execute(delete(links).where(links.c.document_id == document, links.c.kind == kind))
    connection.execute(insert(links), {"document_id": document, "kind": kind, "target_id": target})
    if kind != LinkKind.FIRST_SCAN:
        change(connection, document, {"original_id": target})


def _state(connection: Connection, document: int) -> Row[Any]:
    if state := connection.execute(_STATE, {"document": document}).first():
        return state
    raise NotFound(f"There is no document {document}.")


def store_analysis(connection: Connection, document: int, analysis: Analysis) -> None:
    """Replace the findings of the analyzers that ran, and the columns that follow from them."""
    columns: dict[str, Any] = {"analyzed": {**_state(connection, document).analyzed, **analysis.ran}}
    stored = connection.execute(_FINDINGS, {"document": document}).all()
    new = [finding for finding in analysis.findings if finding.analyzer in analysis.ran]
    columns |= noting.exchange(
        connection, document, stored, {r.id for r in stored if r.analyzer in analysis.ran}, new
    )
    if analysis.pages:
        columns["pages"] = analysis.pages
    if best(new, "text"):
        columns["text"] = full_text(new)
    change(connection, document, columns)
    if analysis.readings:
        these = readings.c.document_id == document, readings.c.page.in_(analysis.readings)
        connection.execute(delete(readings).where(*these))
        rows = [{"document_id": document, "page": n, "data": data} for n, data in analysis.readings.items()]
        connection.execute(insert(readings), rows)


def entered(value: str, by: str) -> Correction:
    return {"value": value, "by": by, "at": datetime.now(UTC).isoformat(timespec="seconds")}


def as_finding(key: str, correction: Correction) -> Finding:
    details = {name: value for name, value in correction.items() if name != "value"}
    return Finding(key, correction["value"], details=details, analyzer=PERSON)


def _correct(
    connection: Connection, document: int, corrections: Mapping[str, Correction | None]
) -> dict[str, Correction | None]:
    """Returns what it replaced."""
    stored = connection.execute(_FINDINGS, {"document": document}).all()
    old = [row for row in stored if row.analyzer == PERSON and row.key in corrections]
    new = [as_finding(key, correction) for key, correction in corrections.items() if correction]
    change(connection, document, noting.exchange(connection, document, stored, {row.id for row in old}, new))
    return dict.fromkeys(corrections) | {row.key: {"value": row.value, **row.details} for row in old}


def conclude(
    connection: Connection, document: int, path: str, outcome: Outcome, *, queues: bool = True
) -> None:
    """Enter an outcome in the document's row and its history, and queue what follows from it."""
    state, now = _state(connection, document), datetime.now(UTC)
    previous = {name: getattr(state, name) for name in UNDOABLE}
    if state.sender:  # it may have another name by the time that this is undone
        previous["sender_id"] = connection.scalar(select(senders.c.id).where(senders.c.name == state.sender))
    change(connection, document, {**outcome.columns, "path": path})
    if outcome.corrections:
        previous["corrections"] = _correct(connection, document, outcome.corrections)
    event = {
        "document_id": document,
        "at": now,
        "event": outcome.event,
        "actor": outcome.actor,
        "path": path,
        "reason": outcome.columns.get("reason"),
        "previous": None if state.status == Status.FILING else previous,
        "undoes": outcome.undoes,
        "change_id": outcome.change,
    }
    connection.execute(insert(history), event)
    if queues:
        queue(connection, document)
    if outcome.arrival:
        connection.execute(insert(arrivals), {**outcome.arrival, "document_id": document, "at": now})
    if first := outcome.columns.get("original_id"):
        link(connection, document, LinkKind.FIRST_COPY, first)
    for part in outcome.parts:
        _add_part(connection, document, dict(part))


def new_part(origin: Origin, part: Part, parents: Sequence[Parent]) -> dict[str, Any]:
    columns = new_document(replace(origin, name=part.name), part.path, part.sha256, Status.WAITING)
    known = [{key: getattr(finding, key) for key in _INHERITED} for finding in part.findings]
    return columns | {"parents": parents, "findings": known}


def _add_part(connection: Connection, first: int, part: dict[str, Any]) -> None:
    parents, known = part.pop("parents", [(LinkKind.STACK, None, None)]), part.pop("findings", ())
    id = add_document(connection, part | {"original_id": first})
    for kind, parent, pages in parents:
        connection.execute(
            insert(links), {"document_id": id, "kind": kind, "target_id": parent or first, "pages": pages}
        )
        for number, page in enumerate(
            pages or () if kind == LinkKind.STACK else (), 1
        ):  # or they are read twice
            read = readings.c.document_id == first, readings.c.page == page
            connection.execute(update(readings).where(*read).values(document_id=id, page=number))
    if known:
        change(
            connection, id, noting.exchange(connection, id, [], set(), [Finding(**each) for each in known])
        )


def forget_analysis(connection: Connection, document: int) -> None:
    """So that every analyzer runs again, and every page is read again."""
    change(connection, document, {"analyzed": {}})
    connection.execute(delete(readings).where(readings.c.document_id == document))


def erase(connection: Connection, document: int) -> None:
    """Delete a document and, with it, its rows in every other table."""
    counters.spend_ids(connection)
    counters.write(connection, counters.UNSCRUBBED, counters.read(connection, counters.UNSCRUBBED) + 1)
    other = select(links.c.target_id).where(
        links.c.document_id == documents.c.id,
        links.c.target_id != document,
        links.c.kind != LinkKind.FIRST_SCAN,
    )
    linked = update(documents).where(documents.c.original_id == document)
    connection.execute(linked.values(original_id=other.limit(1).scalar_subquery()))
    _delete(connection, document)


def withdraw(connection: Connection, document: int) -> None:
    """If its first move has been undone, it never was a document."""
    if _state(connection, document).status == Status.FILING:
        _delete(connection, document)


def _delete(connection: Connection, document: int) -> None:
    with indexing.changing(connection, document, None):
        connection.execute(delete(documents).where(documents.c.id == document))


def queue(connection: Connection, document: int, action: str | None = None) -> None:
    """Add a chore: an action, or else indexing."""
    connection.execute(
        insert(chores), {"document_id": document, "action": action, "due_at": datetime.now(UTC)}
    )
