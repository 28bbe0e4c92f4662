"""Cutting a stack of several documents into parts."""

from collections.abc import Iterator
from dataclasses import replace

from sortroom.config import Inbox, Split
from sortroom.cutting import Cues, Plan, Print, Sheet, chance, plan
from sortroom.findings import ARRIVAL, CUT_DOUBT, MAIL_KEYS, PROPOSED_CUT, Finding, is_corrected
from sortroom.jobs import Job, Part
from sortroom.names import split_suffix
from sortroom.pages import Scan
from sortroom.routing.evidence import Evidence
from sortroom.work.examination import Examination
from sortroom.work.toolkit import Toolkit
from sortroom.work.writing import writing_parts

HEAD = 0.25  # of a page's height, in which a letterhead starts


def wanted(scan: Scan, job: Job, inbox: Inbox | None) -> Split | None:
    if not (job.split and inbox and inbox.split) or scan.is_cover or is_corrected(job.known, PROPOSED_CUT):
        return None
    return inbox.split


def make_plan(toolkit: Toolkit, scan: Scan, job: Job, split: Split) -> Plan:
    """Raises Doubt if an analyzer that it needs has failed."""
    return plan(_cues(toolkit, scan, job, split), split)


def known_of_whole(job: Job, planned: Plan) -> tuple[Finding, ...]:
    """For a scan that stays whole: what is known of it, with this plan's doubts for any earlier ones."""
    known = (f for f in job.known if f.analyzer != ARRIVAL or f.key in MAIL_KEYS)
    return (*known, *_doubts(planned, planned.parts[0]))


def cut(toolkit: Toolkit, scan: Scan, job: Job, planned: Plan) -> tuple[Part, ...]:
    (stem, suffix), headers = split_suffix(job.origin.name), [f for f in job.known if f.key in MAIL_KEYS]
    with writing_parts(toolkit.config) as write:
        return tuple(
            replace(
                write(scan.extract(pages), f"{stem}-part{number}{suffix}"),
                pages=tuple(pages),
                findings=(*headers, *_doubts(planned, pages)),
            )
            for number, pages in enumerate(planned.parts, 1)
        )


def _doubts(planned: Plan, part: list[int]) -> Iterator[Finding]:
    if reason := planned.doubt_about(part):
        yield Finding(CUT_DOUBT, reason, analyzer=ARRIVAL)
    for number in planned.proposed_in(part):
        yield Finding(PROPOSED_CUT, str(number), 0.5, analyzer=ARRIVAL)


def _cues(toolkit: Toolkit, scan: Scan, job: Job, split: Split) -> Iterator[Cues]:
    before: Sheet | None = None
    last_sender = None
    for page in scan.pages:
        if page.is_blank:
            yield Cues(page.number, blank=True)
            continue
        evidence = Examination(toolkit, scan.only(page), Job(job.path, job.origin, skip=job.skip)).evidence
        barcodes = tuple(evidence.values("barcode")) if split.separator or split.first_page else ()
        if not (split.auto or split.letterhead) or len(scan.pages) == 1:
            yield Cues(page.number, barcodes)
            continue
        sheet = Sheet.of(Print.of(page))
        sender = _letterhead(evidence) if evidence.directory.senders else None
        is_other = bool(sender and last_sender and sender != last_sender)
        odds = (
            1
            if is_other or not before
            else chance(before, sheet, has_letterhead=split.letterhead and bool(sender))
        )
        yield Cues(page.number, barcodes, first=odds)
        before, last_sender = sheet, sender or (last_sender if odds < 0.5 else None)


def _letterhead(evidence: Evidence) -> str | None:
    """A doubtful logo counts too: better a part in review than one filed inside another sender's letter."""
    evidence.values("sender")
    marked = (
        f
        for f in evidence.findings
        if f.key == "sender_suggestion" and "line" not in f.details and f.box and f.box.y < HEAD
    )
    return found.value if (found := evidence.best("sender") or next(marked, None)) else None
