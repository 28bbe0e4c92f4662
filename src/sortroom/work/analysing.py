"""What a job makes of an open file: parts, pages for other workers to read first, or findings."""

import zlib
from dataclasses import replace

from sortroom.config import Split
from sortroom.findings import ARRIVAL
from sortroom.jobs import Analysis, Job
from sortroom.pages import Page, Scan
from sortroom.routing.evidence import Doubt
from sortroom.work import sharing, splitting, unpacking
from sortroom.work.examination import Examination
from sortroom.work.toolkit import Toolkit


def analyse(toolkit: Toolkit, scan: Scan, job: Job) -> Analysis:
    """The caller adds the file's hash."""
    if job.only_reads:
        return Analysis(readings=sharing.read(scan, job.only_reads))
    if job.split and scan.container:
        return unpacking.unpack(scan, toolkit)
    first_page = ""
    if job.decide:
        first_page = _checksum(scan.pages[0])  # a file that cannot be decoded is no analyzer's fault
        scan.check()
    inbox = toolkit.config.inbox_named(job.origin.inbox)
    if job.collate and inbox and inbox.collate and not scan.is_cover:
        return Analysis(pages=len(scan.pages), is_pass=True)
    split = splitting.wanted(scan, job, inbox)
    found = _as_stack(toolkit, scan, job, split) if split else _as_document(toolkit, scan, job)
    return replace(found, pages=len(scan.pages), first_page=first_page, readings=scan.remembered())


def _checksum(page: Page) -> str:
    """Of a small view: it only says which files are worth comparing."""
    return f"{zlib.crc32(page.grey(dpi=page.dpi / 4).tobytes()):08x}"


def _as_stack(toolkit: Toolkit, scan: Scan, job: Job, split: Split) -> Analysis:
    if (split.auto or split.letterhead) and (unread := sharing.unread(scan, job)):
        return Analysis(findings=job.known, unread=unread)
    try:
        planned = splitting.make_plan(toolkit, scan, job, split)
    except Doubt as doubt:
        return Analysis(split=f"the stack could not be split: {doubt}")
    if [len(part) for part in planned.parts] != [len(scan.pages)]:
        return Analysis(split=str(planned), parts=splitting.cut(toolkit, scan, job, planned))
    found = _as_document(toolkit, scan, replace(job, known=splitting.known_of_whole(job, planned)))
    return replace(found, ran={ARRIVAL: ""} | found.ran)


def _as_document(toolkit: Toolkit, scan: Scan, job: Job) -> Analysis:
    senders = toolkit.tree.current().fingerprint if job.decide else ""
    examination = Examination(toolkit, scan, job)
    unread = examination.run()
    findings = tuple(scan.findings)
    return Analysis(
        findings=findings, ran=examination.ran, senders=senders, obstacle=scan.obstacle, unread=unread
    )
