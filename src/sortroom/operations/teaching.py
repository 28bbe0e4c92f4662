"""Teaching a sender from pictures or scans, and filing the scans that waited for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sortroom.errors import SortroomError, Unavailable
from sortroom.findings import Box
from sortroom.hashing import sha256
from sortroom.index.changes import Kind
from sortroom.mailroom import Mailroom, revisiting
from sortroom.operations.acting import Change, User, Watch, department_named, recorded, report, unwatched
from sortroom.operations.correcting import file_by_hand
from sortroom.plugin import Cutout
from sortroom.senders import OWN, editing
from sortroom.status import Status
from sortroom.work import tasks


@dataclass(frozen=True)
class Taken:
    """A sample, and where on its page it was."""

    sample: Path
    sender: str
    department: str
    box: Box
    rival: str | None
    """Another sender whose sample matches this one too. Scans with that logo will go to review."""


@dataclass(frozen=True)
class Lesson:
    change: Change
    samples: list[Taken]
    waited: int
    """How many scans were in review."""
    filed: list[int]
    """Those of them that are now filed."""
    still_checking: int
    """How many are left for the daemon, if `watch` has stopped waiting."""


def teach(
    room: Mailroom,
    user: User,
    source: int | Sequence[Path],
    sender: str,
    department: str,
    *,
    box: Box | None = None,
    watch: Watch = unwatched,
) -> Lesson:
    """Learn from files, or from a document, which is then filed as that sender's whatever else is found."""
    department, new = (OWN, None) if department == OWN else department_named(room, department)
    editing.place_for(room.config.logos, room.directory, sender, department)  # refuse before the slow part
    files = [room.file_of(room.index.document(source))] if isinstance(source, int) else source
    cutouts = [(_cut(room, Path(file), box), sha256(Path(file))) for file in files]
    with room.turn():
        waiting = room.index.ids(Status.REVIEW)
        before = {each.id for each in room.follow_senders().senders}
        taught = editing.create(room.config.logos, sender, department)
        names = [editing.sample_name(cutout.png) for cutout, _ in cutouts]
        details = {
            "samples": [name for name in names if not (taught.home / name).exists()],
            "sources": [digest for _, digest in cutouts],
            "created": taught.id not in before,
        }
        with recorded(room, user, Kind.LESSON, taught.id, **details) as change:
            editing.add_samples(taught, [(cutout.png, digest) for cutout, digest in cutouts])
            room.follow_senders()
            for document in room.index.find(source) if isinstance(source, int) and department != OWN else ():
                if document.status in (Status.FILED, Status.REVIEW):
                    file_by_hand(room, user, change, document, department, taught.name)
    pile, checked = revisiting.recheck_all(room)
    done = sum(1 for _ in watch(checked, len(pile)))
    filed = sorted(waiting & room.index.ids(Status.FILED, taught.name))
    samples = [
        Taken(
            taught.home / name,
            taught.name,
            taught.department,
            c.box,
            c.matches if c.matches != taught.name else None,
        )
        for name, (c, _) in zip(names, cutouts, strict=True)
    ]
    documents = [document for id in filed for document in room.index.find(id)]
    return Lesson(
        report(room, change, documents, new_department=new), samples, len(waiting), filed, len(pile) - done
    )


def _cut(room: Mailroom, path: Path, box: Box | None) -> Cutout:
    try:
        return room.workers.call(tasks.cut_logo, path.absolute(), box)
    except Unavailable:
        raise
    except SortroomError as error:
        raise type(error)(error if path.name in str(error) else f"{path}: {error}") from None
