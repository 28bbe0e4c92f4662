"""Analysing documents that the index already holds."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, select

from sortroom.errors import SortroomError
from sortroom.filing.journal import Changed
from sortroom.findings import ARRIVAL, PERSON
from sortroom.index import Document, changes, recording
from sortroom.index.documents import LinkKind
from sortroom.index.schema import documents, readings
from sortroom.jobs import FAILED, Analysis, Job
from sortroom.mailroom import duplicates, intake, parts, placing, sharing
from sortroom.mailroom.room import Mailroom
from sortroom.names import is_named
from sortroom.status import By, Status
from sortroom.work.pool import Pool

NOT_BY_FINDINGS = (By.PERSON, By.SPLITTING, By.COLLATING, By.READING, By.RECOVERY, By.IMPORT, By.RESCAN)
"""Decisions that no new finding may overturn."""
INDEX = "index"
"""Stands among a document's analyzers once it has been indexed."""


def job_for(room: Mailroom, document: Document) -> Job:
    """A job that goes on from what is known."""
    evidence = placing.evidence_of(room, document)
    with room.index.database.read() as connection:
        done = connection.scalar(select(documents.c.analyzed).where(documents.c.id == document.id))
        read = connection.execute(select(readings).where(readings.c.document_id == document.id))
        stored = {row.page: row.data for row in read}
    path = room.config.relative(document.path)
    return Job(path, evidence.origin, known=tuple(evidence.findings), done=done or {}, readings=stored)


def examine(room: Mailroom, document: Document, job: Job, workers: Pool | None = None) -> Analysis:
    """Raises Changed if staff have taken the file out or altered it."""
    room.filer.mounts.require(document.path.parent)
    gone = Changed(
        f"{document.path} has been taken out or altered. `sortroom verify --relink` finds moved files."
    )
    try:
        analysis = workers.examine(job) if workers else sharing.examine(room, job)
        analysis = placing.hashed(analysis, document.path)
    except SortroomError, OSError:
        if document.path.is_file():
            raise
        raise gone from None
    if analysis.sha256 != document.sha256:
        parts.discard(room.config, analysis)
        raise gone
    return analysis


def read_date(room: Mailroom, document: Document) -> None:
    """Before a person files it. A scan goes to review undated, and indexing may not have come to it."""
    if document.status == Status.REVIEW and INDEX not in (job := job_for(room, document)).done:
        with suppress(Changed):
            analysis = examine(room, document, replace(job, decide=False, wanted=("document_date",)))
            with room.index.database.write(durable=False) as connection:
                recording.store_analysis(connection, document.id, analysis)


def restate(room: Mailroom, id: int) -> None:
    """Record what indexing has found about a scan that got its place, in review or by recovery, undated."""
    d = documents.c
    is_undated = (d.status == Status.REVIEW) | (d.decided_by == By.RECOVERY)
    with room.turn():
        for document in room.index.where(d.id == id, is_undated):
            evidence = placing.evidence_of(room, document)
            day, source = evidence.date()
            columns = {"date": day, "date_source": source}
            if document.decided_by == By.RECOVERY and len(senders := evidence.senders()) == 1:
                columns["sender"] = room.directory.spelled(senders[0].value)
            if document.decided_by == By.LOGO:
                place = placing.judge(room, evidence, Analysis(document.sha256))
                if (place.decision.status, place.decision.decided_by) == (Status.REVIEW, By.LOGO):
                    columns["reason"] = place.columns["reason"]
            if news := {name: value for name, value in columns.items() if value != getattr(document, name)}:
                with room.index.database.write(durable=False) as connection:
                    recording.change(connection, id, news)


def _retake(room: Mailroom, document: Document, analysis: Analysis, change: int | None = None) -> Document:
    """During a turn, place a document by a new analysis, unless anyone has placed it in the meantime."""
    current = room.index.document(document.id)
    if (current.path, current.status, current.decided_by) != (
        document.path,
        document.status,
        document.decided_by,
    ):
        parts.discard(room.config, analysis)
        return current
    # Only a document that had no place of its own can turn out to be a duplicate.
    homeless = document.status in (Status.WAITING, Status.FAILED)
    first = duplicates.known(room, analysis.sha256)[0] if homeless else None
    if first and (
        first.id == document.id or (first.status == Status.SPLIT and parts.is_rearranged(room, document))
    ):
        first = None  # pages that are put back as they were give the bytes of their source
    evidence = placing.evidence_of(room, current, analysis)
    place = placing.judge(room, evidence, analysis, first)
    decision = place.decision
    stays = decision.status not in (Status.FILED, Status.WAITING) or is_named(document.path, place.target)
    if decision.status == document.status and stays and not parts.unknown(room, document.id, analysis):
        parts.discard(room.config, analysis)
        with room.index.database.write() as connection:
            recording.store_analysis(connection, document.id, analysis)
            recording.change(connection, document.id, {**place.columns, "senders_seen": analysis.senders})
        return room.index.document(document.id)
    if not change and document.status == Status.REVIEW and decision.sender:
        change = _lesson_behind(room, document, decision.sender)
    placed = intake.file(
        room, document.path, evidence.origin, analysis, place, first, document.id, change=change
    )
    if document.path.is_relative_to(room.config.parts):
        with suppress(OSError):  # other parts of the stack are still there
            document.path.parent.rmdir()
    return placed


def _lesson_behind(room: Mailroom, document: Document, name: str) -> int | None:
    """A scan that waited belongs to the lesson that it waited for, whichever process gets to it."""
    sender = room.directory.named(name)
    with room.index.database.read() as connection:
        return changes.last_lesson(connection, sender.id, document.received_at) if sender else None


def retry(room: Mailroom, document: Document, change: int | None = None) -> Document:
    """Take a failed, waiting or review scan again from the start."""
    if document.status not in (Status.FAILED, Status.REVIEW, Status.WAITING):
        raise SortroomError(
            f"Document {document.id} is {document.status}. `sortroom move` changes its place."
        )
    if parts.is_uncut(room, document):
        document = parts.cut_again(room, document)
        if document.status != Status.WAITING:
            return document
    job, is_new = job_for(room, document), document.path.is_relative_to(room.config.parts)
    kinds = {link.kind for link in room.index.parents(document.id)}
    job = replace(
        job,
        known=tuple(finding for finding in job.known if finding.analyzer in (PERSON, ARRIVAL)),
        done={},
        readings=job.readings if is_new else {},
        split=LinkKind.STACK not in kinds and bool(kinds or not is_new),
        collate=is_new and LinkKind.CONTAINER in kinds,
    )
    analysis = examine(room, document, job)
    with room.turn():
        if is_new:
            parts.retire_sources(room, document)
        else:
            with room.index.database.write() as connection:  # so that indexing runs the others again too
                recording.forget_analysis(connection, document.id)
        placed = _retake(room, document, analysis, change)
        if placed.path == document.path:  # a move queues it by itself
            with room.index.database.write() as connection:
                recording.queue(connection, document.id)
    return placed


def waiting_parts(room: Mailroom, busy: Collection[int], count: int) -> list[Document]:
    d = documents.c
    is_part = (d.status == Status.WAITING) & d.decided_by.is_distinct_from(By.COLLATING)
    return room.index.where(is_part, d.id.not_in(busy), limit=count)


def _unchecked(fingerprint: str) -> ColumnElement[bool]:
    d = documents.c
    waiting = d.status == Status.REVIEW
    # Two ranges, unlike !=, let the index answer at once when nothing waits.
    others = (waiting & (d.senders_seen < fingerprint)) | (waiting & (d.senders_seen > fingerprint))
    return others & d.decided_by.not_in(NOT_BY_FINDINGS)


def unchecked(room: Mailroom, busy: Collection[int] = (), count: int | None = None) -> list[Document]:
    """The scans in review that have not been compared with the senders as they are now."""
    return room.index.where(_unchecked(room.directory.fingerprint), documents.c.id.not_in(busy), limit=count)


def recheck(room: Mailroom, document: Document, workers: Pool | None = None) -> Document:
    """Look for the sender of a scan in review again, and file it if that is now known."""
    fingerprint = room.directory.fingerprint
    if not room.index.where(documents.c.id == document.id, _unchecked(fingerprint)):
        return next(iter(room.index.find(document.id)), document)  # the daemon and a command share the pile
    with suppress(Changed):
        analysis = examine(room, document, replace(job_for(room, document), recheck=True), workers)
        with room.turn():
            if room.directory.fingerprint != fingerprint:  # the lesson may have been taken back
                return document
            if not analysis.unreadable:
                return _retake(room, document, analysis)
    with room.index.database.write() as connection:
        recording.change(connection, document.id, {"senders_seen": fingerprint})
    return document


def recheck_all(room: Mailroom) -> tuple[list[Document], Iterator[Document]]:
    """The scans that wait for a new sample, and their states as each is checked."""
    waiting = unchecked(room)[::-1]  # towards the daemon, which starts at the other end
    return waiting, room.each(lambda document: recheck(room, document), waiting)


@dataclass(frozen=True)
class Reanalysis:
    id: int
    ran: tuple[str, ...] = ()
    found: tuple[str, ...] = ()
    """Findings that are new, as key=value."""
    moves_to: str | None = None
    problem: str | None = None


def reanalyze(
    room: Mailroom,
    document: Document,
    *,
    again: tuple[str, ...],
    move: bool,
    dry_run: bool,
    change: int | None,
) -> Reanalysis:
    """Run the analyzers that are new, changed, failed or named in `again`, and report what follows."""
    job = job_for(room, document)
    done = {name: version for name, version in job.done.items() if version != FAILED and name not in again}
    deciding = move and document.decided_by not in NOT_BY_FINDINGS
    job = replace(job, done=done, complete=True, decide=deciding, recheck=deciding)
    try:
        analysis = examine(room, document, job)
    except Changed as error:
        return Reanalysis(document.id, problem=str(error))
    if analysis.unreadable:
        return Reanalysis(document.id, problem=analysis.unreadable)
    target = document.path
    if deciding and dry_run:
        target = placing.judge(room, placing.evidence_of(room, document, analysis), analysis).target
    elif deciding:
        with room.turn():
            target = _retake(room, document, analysis, change).path
    elif not dry_run:
        with room.index.database.write(durable=False) as connection:
            recording.store_analysis(connection, document.id, analysis)
    before, after = (
        {f"{f.key}={f.value}" for f in each if f.key != "text"} for each in (job.known, analysis.findings)
    )
    moves_to = None if is_named(document.path, target) else room.config.relative(target)
    return Reanalysis(document.id, tuple(analysis.ran), tuple(sorted(after - before)), moves_to)
