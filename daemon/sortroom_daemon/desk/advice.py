"""What would stop a misfile from happening again, said only while it is true."""

from dataclasses import dataclass
from pathlib import PurePath

from sortroom.index import Document
from sortroom.index.documents import in_force
from sortroom.mailroom import Mailroom
from sortroom.senders import Sample, Sender, lessons
from sortroom.status import By, Status
from sortroom.words import name_key


@dataclass(frozen=True)
class Advice:
    sender: Sender
    sample: Sample | None = None
    """The one that matched another sender's scan. Without it, the sender's department is wrong."""


def about(room: Mailroom, document: Document) -> Advice | None:
    """For a scan that was filed by its sender, and that a person has since corrected."""
    steps = (event.previous for event in in_force(room.index.history(document.id)) if event.previous)
    filed = next((s for s in steps if (s["status"], s["decided_by"]) == (Status.FILED, By.LOGO)), None)
    taken_for = filed and (
        room.directory.by_id(filed.get("sender_id")) or room.directory.named(filed["sender"] or "")
    )
    if not (filed and taken_for and document.department):
        return None
    if (sender := room.directory.named(document.sender or "")) is taken_for:
        home, then, now = map(name_key, (taken_for.department, filed["department"], document.department))
        return Advice(taken_for) if home == then != now else None
    matches = (f for f in room.index.findings(document.id) if f.key == "sender" and "sample" in f.details)
    matched = {PurePath(f.details["sample"]).name for f in matches}
    # A mark that the correction has shown to be shared names nobody any more.
    shared = {
        name for path in (sender.lessons if sender else ()) for _, name in lessons.content_of(path).shares
    }
    return next((Advice(taken_for, s) for s in taken_for.samples if s.path.name in matched - shared), None)
