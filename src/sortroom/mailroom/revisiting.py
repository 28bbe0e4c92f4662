"""Analysing documents that the index already holds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, select

from sortroom.errors import SortroomError
from sortroom.filing.journal import Changed
from sortroom.findings import PERSON, Finding
from sortroom.index import Document, recording
from sortroom.index.schema import documents
from sortroom.jobs import FAILED, Analysis, Job
from sortroom.mailroom import intake
from sortroom.mailroom.room import Mailroom
from sortroom.routing.evidence import Evidence, Origin
from sortroom.work.pool import Pool


def evidence_of(room: Mailroom, document: Document) -> Evidence:
    """What the index knows, in the form in which it was first found."""
    day = document.received_at.astimezone().date().isoformat()
    findings = room.index.findings(document.id)
    if (text := room.index.text(document.id)) is not None:
        findings += [
            Finding("text", page, page=n, analyzer="text") for n, page in enumerate(text.split("\f"), 1)
        ]
    if document.date_source == PERSON:
        findings.append(Finding("document_date", document.date, analyzer=PERSON))
    return Evidence(Origin(document.original_name, document.inbox, document.subfolder, day), findings)


def job_for(room: Mailroom, document: Document) -> Job:
    """A job that goes on from what is known."""
    evidence = evidence_of(room, document)
    with room.index.database.read() as connection:
        done = connection.scalar(select(documents.c.analyzed).where(documents.c.id == document.id))
    return Job(
        room.config.relative(document.path), evidence.origin, known=tuple(evidence.findings), done=done or {}
    )


def examine(room: Mailroom, document: Document, job: Job, workers: Pool | None = None) -> Analysis:
    """Raises Changed if staff have taken the file out or altered it."""
    room.filer.mounts.require(document.path.parent)
    gone = Changed(
        f"{document.path} has been taken out or altered. `sortroom verify --relink` finds moved files."
    )
    try:
        analysis = intake.hashed((workers or room.workers).examine(job), document.path)
    except (SortroomError, OSError):
        if document.path.is_file():
            raise
        raise gone from None
    if analysis.sha256 != document.sha256:
        intake.discard(room.config, analysis)
        raise gone
    return analysis


def retry(room: Mailroom, document: Document) -> Document:
    """Take a failed, waiting or review scan again from the start."""
    if document.status not in ("failed", "review", "waiting"):
        raise SortroomError(
            f"Document {document.id} is {document.status}. `sortroom move` changes its place."
        )
    job = job_for(room, document)
    entered = tuple(finding for finding in job.known if finding.analyzer == PERSON)
    job = replace(job, known=entered, done={}, split=document.original_id is None)
    analysis = examine(room, document, job)
    with room.index.database.write() as connection:  # so that indexing runs the others again too
        recording.change(connection, document.id, {"analyzed": {}})
    placed = intake.retake(room, document, job.origin, analysis)
    if placed.path == document.path:  # a move queues it by itself
        with room.index.database.write() as connection:
            recording.queue(connection, document.id)
    return placed


def retriable(room: Mailroom, status: str | None = None) -> list[Document]:
    """Failed and review scans that are still there, and that no person has put there."""
    statuses = [status] if status else ["failed", "review"]
    found = room.index.where(documents.c.status.in_(statuses), documents.c.decided_by != PERSON)
    return [document for document in found if document.path.exists()]


def place_part(room: Mailroom, document: Document) -> Document:
    """Analyse and place a part that was cut from a stack."""
    try:
        return retry(room, document)
    except Changed:
        lost = {
            "status": "failed",
            "reason": f"this part is gone; its pages are in document {document.original_id}",
        }
        with room.filer.turn(), room.index.database.write() as connection:
            if room.index.document(document.id).status == "waiting":
                recording.change(connection, document.id, lost)
        return room.index.document(document.id)


def unchecked(fingerprint: str) -> ColumnElement[bool]:
    """The scans in review that have not been compared with the samples as they are now."""
    d = documents.c
    waiting = d.status == "review"
    # Two ranges, unlike !=, let the index answer at once when nothing waits.
    others = (waiting & (d.senders_seen < fingerprint)) | (waiting & (d.senders_seen > fingerprint))
    return others & d.decided_by.not_in((PERSON, intake.BY_SPLITTING))


def recheck(room: Mailroom, document: Document, fingerprint: str, workers: Pool | None = None) -> Document:
    """Look for the sender of a scan in review again, and file it if that is now known."""
    if not room.index.where(documents.c.id == document.id, unchecked(fingerprint)):
        return room.index.document(document.id)  # the daemon and a command work through the same pile
    job = replace(job_for(room, document), recheck=True)
    try:
        analysis = examine(room, document, job, workers)
        if not analysis.unreadable:
            return intake.retake(room, document, job.origin, analysis)
    except Changed:
        pass
    with room.index.database.write() as connection:
        recording.change(connection, document.id, {"senders_seen": fingerprint})
    return document


def recheck_all(room: Mailroom) -> tuple[list[Document], Iterator[Document]]:
    """The scans that wait for a new sample, and their states as each is checked."""
    fingerprint = room.logos.current()[1]
    waiting = room.index.where(unchecked(fingerprint))[
        ::-1
    ]  # towards the daemon, which starts at the other end
    return waiting, room.each(lambda document: recheck(room, document, fingerprint), waiting)


@dataclass(frozen=True)
class Reanalysis:
    id: int
    ran: tuple[str, ...] = ()
    found: tuple[str, ...] = ()
    """Findings that are new, as key=value."""
    moves_to: str | None = None
    problem: str | None = None


def reanalyze(
    room: Mailroom, document: Document, *, again: tuple[str, ...], move: bool, dry_run: bool
) -> Reanalysis:
    """Run the analyzers that are new, changed, failed or named in `again`, and report what follows."""
    job = job_for(room, document)
    done = {name: version for name, version in job.done.items() if version != FAILED and name not in again}
    deciding = move and document.decided_by not in (PERSON, intake.BY_SPLITTING)
    job = replace(job, done=done, complete=True, decide=deciding, recheck=deciding)
    try:
        analysis = examine(room, document, job)
    except Changed as error:
        return Reanalysis(document.id, problem=str(error))
    if analysis.unreadable:
        return Reanalysis(document.id, problem=analysis.unreadable)
    target = intake.judge(room.config, job.origin, analysis).target if deciding else document.path
    if deciding and not dry_run:
        target = intake.retake(room, document, job.origin, analysis).path
    elif not dry_run:
        with room.index.database.write(durable=False) as connection:
            recording.store_analysis(connection, document.id, analysis)
    before, after = (
        {f"{f.key}={f.value}" for f in each if f.key != "text"} for each in (job.known, analysis.findings)
    )
    moves_to = None if intake.is_named(document.path, target) else room.config.relative(target)
    return Reanalysis(document.id, tuple(analysis.ran), tuple(sorted(after - before)), moves_to)
