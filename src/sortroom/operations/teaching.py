"""Teaching a sender from pictures or scans, and filing the scans that waited for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sortroom.errors import SortroomError, Unavailable
from sortroom.findings import Box
from sortroom.hashing import sha256
from sortroom.index.changes import Kind
from sortroom.jobs import Job, Study
from sortroom.mailroom import Mailroom, revisiting
from sortroom.mailroom.learning import Answer, Plan
from sortroom.operations.acting import Change, User, Watch, department_named, recorded, report, unwatched
from sortroom.operations.correcting import file_by_hand
from sortroom.operations.rights import for_clerks
from sortroom.routing.evidence import Origin
from sortroom.senders import OWN, Sender, editing
from sortroom.status import Status
from sortroom.work import tasks


@dataclass(frozen=True)
class Taken:
    """What one file has taught."""

    sample: Path | None
    box: Box | None
    """Where the sample was on its page."""
    letterhead: bool
    """Whether its words were learnt."""
    sender: str
    department: str
    rival: str | None
    """Another sender whose sample matches this one too. That logo alone no longer files a scan."""

    @classmethod
    def of(cls, study: Study, sender: Sender) -> Self:
        cutout, has_words = study.cutout, bool(study.content and study.content.knowledge)
        sample = sender.home / editing.sample_name(cutout.png) if cutout else None
        if not (cutout and sample and sample.exists()):
            return cls(None, None, has_words, sender.name, sender.department, study.rival)
        return cls(sample, cutout.box, has_words, sender.name, sender.department, study.rival)


@dataclass(frozen=True)
class Teaching:
    change: Change
    samples: list[Taken]
    waited: int
    """How many scans were in review."""
    filed: list[int]
    """Those of them that are now filed."""
    still_checking: int
    """How many are left for the daemon, if `watch` has stopped waiting."""


@for_clerks
def teach(
    room: Mailroom,
    user: User,
    source: int | Sequence[Path],
    sender: str,
    department: str,
    *,
    box: Box | None = None,
    page: int | None = None,
    watch: Watch = unwatched,
) -> Teaching:
    """Learn from files, or from a document, which is then filed as that sender's whatever else is found."""
    department, new = (OWN, None) if department == OWN else department_named(room, department)
    editing.place_for(room.config.logos, room.directory, sender, department)  # refuse before the slow part
    if isinstance(source, int):
        room.file_of(document := room.index.document(source))
        revisiting.read_date(room, document)
        files = [(document.path, revisiting.job_for(room, document))]
    else:
        files = [(Path(file), Job(str(Path(file).absolute()), Origin(Path(file).name))) for file in source]

    def answer(file: tuple[Path, Job]) -> Answer:
        path, job = file
        try:
            study = room.workers.call(
                tasks.study, job, sender, department, box, page, isinstance(source, int)
            )
        except Unavailable:
            raise
        except SortroomError as error:
            raise type(error)(error if path.name in str(error) else f"{path}: {error}") from None
        return Answer(sender, department, sha256(path), study)

    answers = list(room.each(answer, files))
    with room.turn():
        waiting, plan = room.index.ids(Status.REVIEW), Plan.of(room, answers)
        taught, sources = room.directory.require(sender), [each.digest for each in answers]
        with recorded(room, user, Kind.LESSON, taught.id, sources=sources, **plan.details) as change:
            plan.carry_out(room)
            for document in room.index.find(source) if isinstance(source, int) and department != OWN else ():
                if document.status in (Status.FILED, Status.REVIEW):
                    file_by_hand(room, user, change, document, department, taught.name)
    filed, left = file_waiting(room, waiting, taught.name, watch)
    samples = [Taken.of(each.study, taught) for each in answers]
    documents = [document for id in filed for document in room.index.find(id)]
    return Teaching(report(room, change, documents, new_department=new), samples, len(waiting), filed, left)


def file_waiting(room: Mailroom, waiting: set[int], sender: str, watch: Watch) -> tuple[list[int], int]:
    """Check the review pile again. Returns those that are now the sender's, and how many are left."""
    pile, checked = revisiting.recheck_all(room)
    done = sum(1 for _ in watch(checked, len(pile)))
    return sorted(waiting & room.index.ids(Status.FILED, sender)), len(pile) - done
