"""Taking back a change, or one document's last step."""

from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from typing import Any

from sortroom.errors import Forbidden, NotFound, SortroomError
from sortroom.findings import PERSON
from sortroom.index import Document, Event, changes
from sortroom.index.changes import Kind
from sortroom.index.documents import REARRANGED, in_force
from sortroom.index.recording import Outcome
from sortroom.mailroom import Mailroom, duplicates, learning, placing
from sortroom.names import is_named
from sortroom.operations import deleting, naming
from sortroom.operations.acting import Change, User, recorded, summary
from sortroom.operations.correcting import MOVABLE
from sortroom.operations.rights import may_see
from sortroom.routing.decision import Decision
from sortroom.status import By, Status
from sortroom.words import name_key

FINAL = (Kind.MERGER, Kind.REMOVAL, Kind.ERASURE, Kind.UNDOING)


def undo(room: Mailroom, user: User, document: int | None = None, *, change: int | None = None) -> Change:
    """Take back a document's last step, or a whole change; with neither, the user's last change.

    With both, the step must be a part of that change. The step that a lesson took with the document that it
    was taught from stands for the whole lesson. The result has the summary of what was taken back.
    """
    with room.turn():
        room.follow_senders()
        if not user.is_clerk:
            return _undo_change(room, user, _members_own(room, user, document, change))
        if document is not None:
            return _undo_last_step(room, user, room.index.document(document), change)
        with room.index.database.read() as connection:
            entry = (
                changes.last_by(connection, user.name) if change is None else changes.get(connection, change)
            )
        if not entry:
            raise NotFound(
                f"{user.name} has nothing to undo." if change is None else f"There is no change {change}."
            )
        return _undo_change(room, user, entry)


def _members_own(room: Mailroom, user: User, document: int | None, change: int | None) -> changes.ChangeRow:
    """A change of theirs, to documents that are then theirs again."""
    if document is not None and change is None:
        change = next((e.change_id or 0 for e in reversed(in_force(room.index.history(document)))), 0)
    with room.index.database.read() as connection:
        entry = changes.last_by(connection, user.name) if change is None else changes.get(connection, change)
    if entry and entry.actor == user.name and not entry.sender_id:
        before = {id: events[0].previous or {} for id, events in _steps(room, entry)}
        is_theirs = all(may_see(user, b.get("status", ""), b.get("department")) for b in before.values())
        if is_theirs and document in (None, *before):
            return entry
    raise Forbidden("You can undo only your own changes.")


def _entry(room: Mailroom, event: Event) -> changes.ChangeRow | None:
    with room.index.database.read() as connection:
        return changes.get(connection, event.change_id) if event.change_id else None


def _overtaken(room: Mailroom, id: int, event: Event) -> SortroomError:
    by = summary(room, entry) if (entry := _entry(room, event)) else f"the step `{event.event}`"
    return SortroomError(f"Nothing was undone: document {id} has since had {by}. Undo that first.")


def _undo_last_step(room: Mailroom, user: User, document: Document, expected: int | None) -> Change:
    events = in_force(room.index.history(document.id))
    if not events:
        raise SortroomError(
            f"Document {document.id} has nothing to undo. It is {document.status}, as it first was."
        )
    last, entry = events[-1], _entry(room, events[-1])
    if expected not in (None, last.change_id):
        raise _overtaken(room, document.id, last)
    if entry and entry.kind == Kind.UNDOING:
        raise SortroomError(f"Document {document.id} was made by a change that has been undone.")
    if (
        entry
        and not entry.undone
        and (last.event == REARRANGED or document.sha256 in entry.details.get("sources", ()))
    ):
        return _undo_change(room, user, entry)
    place = _before(room, document, last)
    if not last.by_person and place.columns["decided_by"] != By.PERSON:  # or the same would be decided again
        place.columns.update(decided_by=By.PERSON, reason=f"a person undid this: {last.reason}")
    with recorded(room, user, Kind.UNDOING) as change:
        document = placing.put(room, document, place.target, place.outcome(user, change))
    what = f"the step `{last.event}` of document {document.id}"
    if entry and last.by_person and "lessons" in entry.details:
        learning.take_back(room, entry, document)
    if entry and (not entry.sender_id or entry.kind in changes.OF_DOCUMENTS) and not _steps(room, entry):
        what = summary(room, entry)
        with room.index.database.write() as connection:
            changes.mark_undone(connection, entry.id)
    return Change(change, what, [document])


def _steps(room: Mailroom, entry: changes.ChangeRow) -> list[tuple[int, list[Event]]]:
    """For each document on which the change still stands, its events from the change's own on."""
    with room.index.database.read() as connection:
        ids = changes.documents_of(connection, entry.id)
    since = (
        (id, [*dropwhile(lambda event: event.change_id != entry.id, in_force(room.index.history(id)))])
        for id in ids
    )
    return [(id, events) for id, events in since if events]


def _undo_change(room: Mailroom, user: User, entry: changes.ChangeRow) -> Change:
    what = summary(room, entry)
    if entry.undone or entry.kind in FINAL:
        raise SortroomError(
            f"Nothing was undone: {what}, {'has been undone' if entry.undone else 'is final'}."
        )
    steps = _steps(room, entry)
    for id, (own, *later) in steps:
        if later:
            raise _overtaken(room, id, later[-1])
        _before(room, room.index.document(id), own)  # so that it refuses before anything has changed
    results = _results(room, [id for id, (own,) in steps if own.event == REARRANGED])
    for result in results:
        for event in filter(lambda event: event.by_person, in_force(room.index.history(result.id))):
            raise _overtaken(room, result.id, event)
    _undo_for_sender(room, entry)
    documents = []
    with recorded(room, user, Kind.UNDOING, entry.sender_id) as change:
        for result in results:  # first, so that no page is ever filed twice
            deleting.to_trash(room, user, change, result, f"{what}, which made it, was undone")
        for id, (own,) in steps:
            place = _before(room, document := room.index.document(id), own)
            documents.append(placing.put(room, document, place.target, place.outcome(user, change)))
    with room.index.database.write() as connection:
        changes.mark_undone(connection, entry.id)
    return Change(change if documents or entry.sender_id else None, what, documents)


def _results(room: Mailroom, sources: list[int]) -> list[Document]:
    """What has been made from these documents and is not in the trash, parts before their stacks."""
    ids = dict.fromkeys(link.document_id for id in sources for link in room.index.parts(id))
    made = [document for document in map(room.index.document, ids) if document.status != Status.DELETED]
    return [*_results(room, [document.id for document in made]), *made] if made else []


def _undo_for_sender(room: Mailroom, entry: changes.ChangeRow) -> None:
    sender, details = room.directory.by_id(entry.sender_id), entry.details
    if entry.kind in (Kind.RENAMING, Kind.TRANSFER):
        renamed = entry.kind == Kind.RENAMING
        if not sender or name_key(sender.name if renamed else sender.department) != name_key(
            details["after"]
        ):
            raise SortroomError("Nothing was undone: that sender has been changed again since.")
        if renamed and room.directory.named(details["before"]) not in (sender, None):
            raise SortroomError(f"Nothing was undone: another sender is now called {details['before']}.")
        place = (sender.department, details["before"]) if renamed else (details["before"], sender.name)
        naming.relocate(room, sender, *place)
    elif "lessons" in details:
        learning.take_back(room, entry)


@dataclass(frozen=True)
class _Before:
    """A document as it was before an event."""

    event: Event
    target: Path
    columns: dict[str, Any]
    corrections: dict[str, Any]

    def outcome(self, user: User, change: int) -> Outcome:
        return Outcome("undone", user.name, self.columns, self.event.id, change, self.corrections)


def _before(room: Mailroom, document: Document, event: Event) -> _Before:
    """Raises SortroomError if the document cannot go back."""
    if document.status not in (*MOVABLE, Status.DELETED) and event.event != REARRANGED:
        raise SortroomError(f"Document {document.id} is {document.status}, and cannot be changed.")
    if event.previous and event.previous["status"] in (*MOVABLE, Status.SPLIT, Status.DELETED):
        before = _restored(room, event, dict(event.previous))
    elif document.status == Status.FILED or event.event == REARRANGED:
        step = f"filing in {document.department}" if document.status == Status.FILED else "collation"
        decision = Decision(Status.REVIEW, f"a person undid its {step}", By.PERSON)
        place = placing.placement(room, decision, placing.evidence_of(room, document))
        before = _Before(event, place.target, place.columns, {})
    else:
        raise SortroomError(
            f"Document {document.id} has nothing to undo. It is {document.status}, as it first was."
        )
    if not is_named(document.path, before.target):
        room.file_of(document)
    is_restored = document.status == Status.DELETED and before.columns["status"] in duplicates.PLACED
    if is_restored and (again := duplicates.known(room, document.sha256)[0]):
        raise SortroomError(f"Document {document.id} has come again since, as {again.id}. Delete that first.")
    return before


def _restored(room: Mailroom, event: Event, columns: dict[str, Any]) -> _Before:
    target, corrections = room.config.root / columns.pop("path"), columns.pop("corrections", {})
    if event.event == "dated" and not corrections:  # in the history of revision 0001, only the columns say it
        entered = {"value": columns["date"], "by": PERSON} if columns["date_source"] == PERSON else None
        corrections = {"document_date": entered}
    directory, id = room.directory, columns.pop("sender_id", None)
    if name := columns["sender"]:
        sender = directory.by_id(id) if id else directory.named(name)
        columns["sender"] = sender.name if sender else name
        if corrections.get("sender"):
            corrections = corrections | {"sender": {**corrections["sender"], "value": columns["sender"]}}
    del columns["document_date"]  # it follows from the findings and the corrections
    return _Before(
        event, target, {**columns, "senders_seen": directory.fingerprint}, corrections
    )  # no recheck
