"""All that a clerk says about one scan, as one change."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sortroom.errors import SortroomError, Unavailable
from sortroom.findings import Box
from sortroom.index import Document
from sortroom.index.changes import Kind
from sortroom.index.recording import as_finding, entered
from sortroom.jobs import Study
from sortroom.mailroom import Mailroom, learning, revisiting
from sortroom.mailroom.learning import Answer
from sortroom.operations.acting import Change, User, Watch, chosen, department_named, report, unwatched
from sortroom.operations.correcting import MOVABLE, file_by_hand, set_values, teaching
from sortroom.operations.rights import for_clerks
from sortroom.operations.teaching import file_waiting
from sortroom.operations.values import checked
from sortroom.status import Status


@dataclass(frozen=True)
class Entry:
    sender: str = ""
    """Empty says that it has none."""
    department: str = ""
    """Empty leaves it where it is."""
    values: Mapping[str, str] = field(default_factory=dict)
    learns: bool = True
    box: Box | None = None
    page: int | None = None
    """On which the logo and the letterhead are. By default the first that is not blank."""


@dataclass(frozen=True)
class Confirmation:
    change: Change
    has_taught: bool = False
    filed: list[int] = field(default_factory=list)
    """The other scans that waited for this sender."""
    still_checking: int = 0


@for_clerks
def confirm(room: Mailroom, user: User, id: int, entry: Entry, *, watch: Watch = unwatched) -> Confirmation:
    """File it, correct it and learn from it. Saving other values does not vouch for a filed scan's sender."""
    [document] = chosen(room, id, MOVABLE)
    values = checked(room, {**entry.values, "sender": entry.sender})
    sender = values["sender"] if values["sender"] != (document.sender or "") else values.pop("sender")
    department, new = department_named(room, entry.department) if entry.department.strip() else (None, None)
    is_as_filed = (
        document.status == Status.FILED and department == document.department and "sender" not in values
    )
    if entry.box and not (sender and department and entry.learns):
        raise SortroomError(
            "A logo is marked. Name its sender and department to teach it, or clear the mark."
        )
    if not department or (is_as_filed and not entry.box):
        return Confirmation(set_values(room, user, id, values))
    room.file_of(document)
    revisiting.read_date(room, document)
    answers = _answers(room, user, document, sender, department, entry, values) if entry.learns else []
    with room.turn():
        [document], waiting = chosen(room, id, MOVABLE), room.index.ids(Status.REVIEW)
        with teaching(room, user, Kind.MOVE, answers, [document]) as change:
            filed = file_by_hand(room, user, change, document, department, sender, values)
    others, left = file_waiting(room, waiting - {id}, sender, watch) if sender and answers else ([], 0)
    return Confirmation(
        report(room, change, [filed], new_department=new), bool(sender and answers), others, left
    )


def _answers(
    room: Mailroom,
    user: User,
    document: Document,
    sender: str,
    department: str,
    entry: Entry,
    values: dict[str, str],
) -> list[Answer]:
    findings = [as_finding(key, entered(value, user.name)) for key, value in values.items()]
    if not sender:
        return learning.corrected(room, document, findings)
    try:
        return [learning.study(room, document, sender, department, findings, entry.box, entry.page)]
    except SortroomError as error:
        if entry.box or isinstance(error, Unavailable):
            raise
        return []


@for_clerks
def foresee(room: Mailroom, user: User, id: int, entry: Entry) -> Study:
    """What `confirm` would learn. Nothing is changed."""
    [document] = chosen(room, id, MOVABLE)
    room.file_of(document)
    return learning.study(room, document, entry.sender, "", (), entry.box, entry.page).study
