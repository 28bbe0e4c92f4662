"""From an analysis to a placed file: the same way for a new scan and for one that is taken again."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sortroom.config import Config
from sortroom.errors import Unavailable
from sortroom.filing.journal import Changed
from sortroom.hashing import sha256
from sortroom.index import Document, recording
from sortroom.index.recording import Outcome
from sortroom.jobs import Analysis
from sortroom.mailroom.room import Mailroom
from sortroom.routing.decision import Decision, decide, destination
from sortroom.routing.evidence import Evidence, Origin
from sortroom.words import storable

BY_SPLITTING = "splitting"


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    target: Path
    columns: dict[str, Any]


def verdict(config: Config, decision: Decision, evidence: Evidence) -> Verdict:
    """A decision, with the path and the columns that follow from it."""
    date, source = evidence.date()
    columns = {name: value for name, value in vars(decision).items() if name != "template"}
    columns |= {"reason": storable(decision.reason), "date": date, "date_source": source}
    return Verdict(decision, destination(decision, evidence, config), columns)


def judge(config: Config, origin: Origin, analysis: Analysis, twin: Document | None = None) -> Verdict:
    """Where an analysed scan belongs. `twin` is an earlier document with the same bytes."""
    evidence = Evidence(origin, analysis.findings)
    if twin:
        decision = Decision("duplicate", f"the same bytes as document {twin.id}", "hash")
    elif analysis.unreadable:
        decision = Decision("failed", analysis.unreadable, "reading")
    elif analysis.split:
        decision = Decision("split" if analysis.parts else "review", analysis.split, BY_SPLITTING)
    else:
        decision = decide(evidence, config)
    return verdict(config, decision, evidence)


def _twins(room: Mailroom, digest: str) -> list[Document]:
    same = room.index.twins(digest)
    for document in same:
        if document.id in room.filer.stuck:
            raise Unavailable(room.filer.stuck[document.id])
    return same


def _first(twins: list[Document]) -> Document | None:
    return next((twin for twin in twins if twin.status in ("filed", "review", "split")), None)


def twin_of(room: Mailroom, digest: str) -> Document | None:
    return _first(_twins(room, digest))


def hashed(analysis: Analysis, path: Path) -> Analysis:
    """A worker leaves an oversize file unread, but the journal moves nothing without its hash."""
    try:
        return analysis if analysis.sha256 else replace(analysis, sha256=sha256(path))
    except FileNotFoundError:
        raise Changed(f"{path} is no longer there.") from None
    except OSError as error:
        raise Unavailable(f"{path}: {error.strerror}") from error


def take(room: Mailroom, source: Path, origin: Origin, analysis: Analysis) -> Document:
    """Place a scan from an inbox. Raises Changed or Unavailable, and then it is still there."""
    analysis = hashed(analysis, source)
    with room.filer.turn():
        twins = _twins(room, analysis.sha256)
        # A file that staff have moved from review or failed back to the inbox is the same document.
        back = next((t for t in twins if t.status in ("review", "failed") and _is_gone(room, t)), None)
        new = recording.new_document(origin, room.config.relative(source), analysis.sha256, "filing")
        twin = _first([t for t in twins if t != back])
        return _place(room, source, origin, analysis, twin, back.id if back else new)


def _is_gone(room: Mailroom, document: Document) -> bool:
    room.filer.mounts.require(document.path.parent)
    return not document.path.exists()


def retake(room: Mailroom, document: Document, origin: Origin, analysis: Analysis) -> Document:
    """Place a document by a new analysis. It stays as it is if anyone has moved it in the meantime."""
    with room.filer.turn():
        if (current := room.index.document(document.id)).path != document.path:
            return current
        # Only a document that had no place of its own can turn out to be a repeat.
        homeless = document.status in ("waiting", "failed")
        twin = twin_of(room, analysis.sha256) if homeless else None
        ruling = judge(room.config, origin, analysis, twin)
        same_folder = (ruling.decision.status, ruling.decision.department) == (
            document.status,
            document.department,
        )
        if same_folder and (document.status != "filed" or is_named(document.path, ruling.target)):
            with room.index.database.write() as connection:
                recording.store_analysis(connection, document.id, analysis)
                recording.change(
                    connection, document.id, {**ruling.columns, "senders_seen": analysis.senders}
                )
            return room.index.document(document.id)
        placed = _place(room, document.path, origin, analysis, twin, document.id)
        if document.status == "waiting":
            with suppress(OSError):  # other parts of the stack are still there
                document.path.parent.rmdir()
        return placed


def is_named(path: Path, wanted: Path) -> bool:
    """Whether a file lies at the wanted path, perhaps with a counter."""
    stem, _, counter = path.stem.rpartition("-")
    return path == wanted or (counter.isdigit() and path.with_name(stem + path.suffix) == wanted)


def _place(
    room: Mailroom,
    source: Path,
    origin: Origin,
    analysis: Analysis,
    twin: Document | None,
    document: int | dict[str, Any],
) -> Document:
    ruling = judge(room.config, origin, analysis, twin)
    try:
        columns = {**ruling.columns, "senders_seen": analysis.senders, "size": source.stat().st_size}
    except FileNotFoundError:
        raise Changed(f"{source} is no longer there.") from None
    parts = []
    if twin:  # a repeat keeps no findings, so that queries count each letter once
        columns |= {"original_id": twin.id, "pages": analysis.pages}
        discard(room.config, analysis)
    else:
        for part in analysis.parts:
            part_origin = Origin(part.name, origin.inbox, origin.subfolder, origin.day)
            parts.append(recording.new_document(part_origin, part.path, part.sha256, "waiting"))
    outcome = Outcome(ruling.decision.status, ruling.decision.decided_by, columns, parts=parts)
    id = room.filer.move(
        source, analysis.sha256, ruling.target, outcome, document, None if twin else analysis
    )
    return room.index.document(id)


def discard(config: Config, analysis: Analysis) -> None:
    """Remove the parts of an analysis that has not reached the journal, and never will."""
    for part in analysis.parts[:1]:
        shutil.rmtree((config.root / part.path).parent, ignore_errors=True)
