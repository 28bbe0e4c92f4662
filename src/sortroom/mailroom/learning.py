"""Keeping what confirmed scans teach, and taking it back. Every operation that names a sender does."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sortroom.errors import SortroomError
from sortroom.findings import DATE_KEYS, FIELDS, PERSON, Box, Finding
from sortroom.index import Document, changes
from sortroom.jobs import Job, Study
from sortroom.mailroom import revisiting
from sortroom.mailroom.room import Mailroom
from sortroom.senders import OWN, Directory, Sender, editing, lessons
from sortroom.words import name_key
from sortroom.work import tasks

log = logging.getLogger("sortroom")
CHORE = "a lesson"
NOBODY = "Corrections"  # under the user's own, it holds what scans with no sender have taught
ENOUGH = 3  # lessons, after which a scan that is recognised beyond doubt adds none


@dataclass(frozen=True)
class Answer:
    """That a file is from a sender, and what it teaches."""

    sender: str
    department: str
    digest: str
    study: Study


def study(
    room: Mailroom,
    document: Document,
    name: str,
    department: str,
    corrections: Sequence[Finding] = (),
    box: Box | None = None,
    page: int | None = None,
) -> Answer:
    """Raises SortroomError if the document teaches nothing."""
    if known := room.directory.named(name):
        name, department = known.name, known.department
    job = _with(corrections, revisiting.job_for(room, document))
    return Answer(
        name,
        department,
        document.sha256,
        room.workers.call(tasks.study, job, name, department, box, page, True),
    )


def _with(corrections: Sequence[Finding], job: Job) -> Job:
    keys = {correction.key for correction in corrections}
    return replace(
        job, known=(*corrections, *(f for f in job.known if f.analyzer != PERSON or f.key not in keys))
    )


def answer(
    room: Mailroom, document: Document, name: str, department: str, corrections: Sequence[Finding] = ()
) -> Answer | None:
    try:
        return study(room, document, name, department, corrections)
    except SortroomError as error:
        log.info("document %d teaches nothing: %s", document.id, error)
        return None


def corrected(room: Mailroom, document: Document, corrections: Sequence[Finding]) -> list[Answer]:
    """What a document teaches with more values corrected. Its sender is not thereby confirmed."""
    job, sender = (
        _with(corrections, revisiting.job_for(room, document)),
        room.directory.named(document.sender or ""),
    )
    learnable = {*FIELDS, *(f.key for f in job.known if f.analyzer != PERSON)} - {*DATE_KEYS, "sender"}
    if learnable.isdisjoint(correction.key for correction in corrections):
        return []  # no learner has to do with it, so no worker need start
    name, department = (sender.name, sender.department) if sender else (NOBODY, OWN)
    try:
        found = room.workers.call(tasks.study_corrections, job)
    except SortroomError as error:
        log.info("document %d teaches nothing: %s", document.id, error)
        return []
    if not found.content:
        return []
    earlier = editing.lessons_from(sender, [document.sha256]) if sender else []
    before = lessons.content_of(max(earlier)) if earlier else lessons.Content()
    both = {
        "knowledge": before.knowledge | found.content.knowledge,
        "summary": before.summary | found.content.summary,
    }
    content = before.model_copy(update=both)
    return [Answer(name, department, document.sha256, Study(None, content))]


def confirmed(
    room: Mailroom, named: Sequence[tuple[Document, str, str]], corrections: Sequence[Finding] = ()
) -> list[Answer]:
    """Study documents, each with its sender and department."""
    return [
        *filter(None, room.each(lambda each: answer(room, *each, corrections), named[: editing.MOST_LESSONS]))
    ]


def taught_from(directory: Directory) -> Callable[[str], bool]:
    """Says whether the file with a hash has a lesson."""
    sources = {lessons.source_of(path.name) for sender in directory.senders for path in sender.lessons}
    return lambda digest: digest[: lessons.SOURCE] in sources


def catch_up(room: Mailroom, id: int) -> None:
    """Learn the words of a scan that a person confirmed when only logos were learnt."""
    for document in room.index.find(id):
        sender = room.directory.named(document.sender or "")
        is_at_home = sender and name_key(sender.department) == name_key(document.department or "")
        if sender and is_at_home and (found := answer(room, document, sender.name, sender.department)):
            with room.turn():
                is_unchanged = room.index.find(id) == [document] and room.directory.by_id(sender.id)
                if is_unchanged and not taught_from(room.directory)(found.digest):
                    Plan.of(room, [replace(found, study=replace(found.study, cutout=None))]).carry_out(room)


@dataclass
class Plan:
    """The files that some answers add. Made during a turn, it creates their senders."""

    answers: list[tuple[Answer, Sender, str | None]] = field(default_factory=list)
    """With the name of each one's lesson."""
    founded: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, room: Mailroom, answers: Sequence[Answer]) -> Plan:
        plan = cls()
        directory = room.follow_senders() if answers else room.directory
        taught = taught_from(directory)
        met: dict[str, Sender] = {}
        for answer in answers:
            if not (sender := met.get(key := name_key(answer.sender))):
                sender = met[key] = editing.create(
                    room.config.logos, directory, answer.sender, answer.department
                )
                plan.founded += [] if directory.by_id(sender.id) else [sender.id]
            study, name = answer.study, lessons.new_name(answer.digest)
            if study.is_known and len(sender.lessons) >= ENOUGH and not taught(answer.digest):
                continue
            plan.answers.append((answer, sender, name if study.content else None))
            if (
                study.cutout
                and not (sender.home / (sample := editing.sample_name(study.cutout.png))).exists()
            ):
                plan.samples.append(sample)
        if plan.founded:
            room.follow_senders()
        return plan

    @property
    def sender_id(self) -> str | None:
        """That of the one sender whom it teaches."""
        ids = {sender.id for _, sender, _ in self.answers}
        return ids.pop() if len(ids) == 1 else None

    @property
    def details(self) -> dict[str, Any]:
        """For the record of the change, from which it is undone."""
        names = [name for _, _, name in self.answers if name]
        return {"lessons": names, "samples": self.samples, "founded": self.founded}

    def carry_out(self, room: Mailroom) -> None:
        for answer, planned, name in self.answers:
            sender, study = planned.afresh(), answer.study
            if study.cutout:
                editing.add_sample(sender, study.cutout.png, answer.digest)
            if name and study.content:
                sample = editing.sample_name(study.cutout.png) if study.cutout else study.content.sample
                content = study.content.model_copy(update={"sample": sample})
                editing.add_lesson(sender, name, content, room.config.database_rights)
        if self.answers:
            room.follow_senders()


def take_back(room: Mailroom, entry: changes.ChangeRow, only: Document | None = None) -> None:
    """Remove what a change taught, or only what one of its documents did."""
    details = entry.details
    names = {
        n for n in details.get("lessons", ()) if not only or only.sha256.startswith(lessons.source_of(n))
    }
    for sender in room.directory.senders:
        own = [path for path in sender.lessons if path.name in names]
        if own or (sender is room.directory.by_id(entry.sender_id) and not only):
            cut = {lessons.content_of(path).sample for path in own}
            samples = [name for name in details.get("samples", ()) if name in cut or not only]
            is_all = len(own) == len(sender.lessons) and all(s.path.name in samples for s in sender.samples)
            if is_all and sender.id in details.get("founded", ()) and not sender.record.merged:
                editing.remove(sender)
            else:
                editing.remove_lessons(own)
                editing.remove_samples(sender, samples)
    room.follow_senders()
