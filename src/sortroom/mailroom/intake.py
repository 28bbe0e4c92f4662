"""The way of a scan, from top to bottom.

The daemon lists the inboxes and calls `examine` for each file. Once the file has settled, it calls `take`.
The move queues a chore, with which `chores` reads the rest of the scan and then runs the actions.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sortroom.filing.journal import Changed
from sortroom.index import Document, recording
from sortroom.index.recording import Outcome
from sortroom.jobs import Analysis, Job
from sortroom.mailroom import duplicates, parts, placing, saves, sharing, watermark
from sortroom.mailroom.placing import Placement
from sortroom.mailroom.room import Mailroom
from sortroom.routing.decision import Decision
from sortroom.routing.evidence import Evidence, Origin
from sortroom.status import By, Status
from sortroom.words import storable


@dataclass(frozen=True)
class Examined:
    source: Path
    origin: Origin
    analysis: Analysis
    earlier: saves.Earlier | None = None
    """What the same scanner may have saved of this scan before."""


def examine(room: Mailroom, source: Path, origin: Origin) -> Examined:
    """Have a worker find what the decision needs, and no more. Nothing is moved or recorded."""
    analysis = sharing.examine(room, Job(room.config.relative(source), origin, split=True, collate=True))
    analysis = placing.hashed(analysis, source)
    return Examined(source, origin, analysis, saves.earlier(room, source, origin, analysis))


def take(room: Mailroom, scan: Examined) -> Document:
    """Decide, and move the scan. Raises Changed or Unavailable, and then it is still there."""
    analysis, origin = scan.analysis, scan.origin
    with room.turn():
        first, returning = duplicates.known(room, analysis.sha256)
        doubt = saves.withdraw(room, scan.earlier) if scan.earlier else None
        place = _decide(room, scan, first, returning, doubt)
        document = returning.id if returning else None
        arrival = {
            "inbox": origin.inbox,
            "subfolder": storable(origin.subfolder),
            "name": storable(origin.name),
            "first_page": analysis.first_page,
        }
        if returning and returning.status == Status.SPLIT:  # its parts have been cut already
            analysis = parts.resume(room, returning, analysis)
        placed = file(room, scan.source, origin, analysis, place, first, document, arrival=arrival)
        if scan.earlier and not doubt:
            saves.link(room, scan.earlier, first or placed)
    return placed


def _decide(
    room: Mailroom, scan: Examined, first: Document | None, returning: Document | None, doubt: str | None
) -> Placement:
    evidence = Evidence(scan.origin, scan.analysis.findings, room.directory)
    if returning:  # the same document as before, with its corrections
        name = returning.original_name if scan.origin.name == returning.path.name else scan.origin.name
        origin = replace(scan.origin, name=name)
        evidence = replace(placing.evidence_of(room, returning, scan.analysis), origin=origin)
        why = "it came again after its file had been taken out"
        if returning.status == Status.SPLIT:
            return placing.placement(
                room, Decision(Status.SPLIT, returning.reason or why, By.SPLITTING), evidence
            )
        if returning.status == Status.FILED and returning.decided_by == By.PERSON:
            chosen = Decision(Status.FILED, why, By.PERSON, returning.department, returning.sender)
            return placing.by_hand(room, chosen, evidence)
    if doubt and not first:
        return placing.placement(room, Decision(Status.REVIEW, doubt, By.READING), evidence)
    return placing.judge(room, evidence, scan.analysis, first)


def file(
    room: Mailroom,
    source: Path,
    origin: Origin,
    analysis: Analysis,
    place: Placement,
    first: Document | None,
    document: int | None,
    **more: Any,
) -> Document:
    """During a turn, move a file by the journal and record it: as a new document, or as the given one."""
    try:
        columns = {**place.columns, "senders_seen": analysis.senders, "size": source.stat().st_size}
    except FileNotFoundError:
        raise Changed(f"{source} is no longer there.") from None
    if first:  # a duplicate keeps no findings, so that queries count each letter once
        columns |= {"original_id": first.id, "pages": analysis.pages}
    status = place.decision.status
    has_parts = status == Status.SPLIT or (
        status == Status.REVIEW and analysis.obstacle
    )  # a message's other files
    if not (made := parts.to_enter(room, document, origin, analysis) if has_parts else []):
        parts.discard(room.config, analysis)
    outcome = Outcome(status, place.decision.decided_by, columns, parts=made, **more)
    row = document or recording.new_document(
        origin, room.config.relative(source), analysis.sha256, Status.FILING
    )
    id = room.filer.move(source, analysis.sha256, place.target, outcome, row, None if first else analysis)
    watermark.note(room, id)
    return room.index.document(id)
