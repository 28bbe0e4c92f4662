"""Adding, renaming, moving and forgetting senders."""

from sortroom.errors import NotFound, SortroomError
from sortroom.index.changes import Kind
from sortroom.mailroom import Mailroom
from sortroom.names import require_folder_name
from sortroom.operations.acting import Change, User, department_named, recorded, report
from sortroom.operations.rights import for_clerks
from sortroom.senders import OWN, Sender, editing, lessons
from sortroom.words import name_key


@for_clerks
def add_sender(room: Mailroom, user: User, name: str, department: str) -> Change:
    """A sender without a logo, for a plugin or a correction to name."""
    with room.turn():
        department, new = department_named(room, department)
        if (known := room.follow_senders().named(name)) and name_key(known.name) == name_key(name):
            raise SortroomError(f"{known.name} is a sender already, of {known.department}.")
        sender = editing.create(room.config.logos, room.follow_senders(), name, department)
        with recorded(room, user, Kind.ADDITION, sender.id, lessons=[], founded=[sender.id]) as change:
            room.follow_senders()
    return report(room, change, new_department=new)


@for_clerks
def rename_sender(room: Mailroom, user: User, old: str, new: str) -> Change:
    """Rules that name it go on working. Taking another sender's name merges the two, for good."""
    with room.turn():
        sender, new = room.follow_senders().require(old), require_folder_name(new)
        if len(sender.departments) > 1:
            raise SortroomError(f"{sender.name} lies in several departments. Move it to one of them first.")
        if sender.name == new:
            return Change(None, "", [])
        target = editing.place_for(room.config.logos, room.directory, new, sender.department)
        heir = next((s for s in room.directory.senders if s.home == target and s.id != sender.id), None)
        if heir:
            return _merge(room, user, sender, heir)
        with recorded(room, user, Kind.RENAMING, sender.id, before=sender.name, after=new) as change:
            relocate(room, sender, sender.department, new)
    return report(room, change)


@for_clerks
def merge_senders(room: Mailroom, user: User, name: str, into: str) -> Change:
    """For good. The one that remains keeps its name and its department."""
    with room.turn():
        sender, heir = map(room.follow_senders().require, (name, into))
        if sender is heir:
            raise SortroomError(f"{sender.name} cannot be merged with itself.")
        return _merge(room, user, sender, heir)


def _merge(room: Mailroom, user: User, sender: Sender, heir: Sender) -> Change:
    with recorded(room, user, Kind.MERGER, sender.id, before=sender.name, after=heir.name) as change:
        editing.merge(sender, heir)
        room.follow_senders()
    return report(room, change)


@for_clerks
def move_sender(room: Mailroom, user: User, name: str, department: str) -> Change:
    """Send a sender's future mail to another department."""
    with room.turn():
        sender = room.follow_senders().require(name)
        department, new = (OWN, None) if department == OWN else department_named(room, department)
        with recorded(
            room, user, Kind.TRANSFER, sender.id, before=sender.department, after=department
        ) as change:
            relocate(room, sender, department, sender.name)
    return report(room, change, new_department=new)


def relocate(room: Mailroom, sender: Sender, department: str, name: str) -> None:
    """The folder's rename is the change. The index follows now or, after a crash, at the next turn."""
    editing.relocate(sender, editing.department_folder(room.config.logos, room.directory, department) / name)
    room.follow_senders()


@for_clerks
def forget_sender(room: Mailroom, user: User, name: str, sample: str | None = None) -> Change:
    """Delete a sender, or the one sample or lesson with this file name. This cannot be undone."""
    with room.turn():
        sender = room.follow_senders().require(name)
        is_lesson = any(path.name == sample for path in sender.lessons)
        if sample and not is_lesson and all(each.path.name != sample for each in sender.samples):
            raise NotFound(f"{sender.name} has no sample called {sample!r}.")
        with recorded(room, user, Kind.REMOVAL, sender.id) as change:
            if sample:  # an earlier lesson from the same scan would take its place
                editing.remove_lessons(editing.lessons_from(sender, [lessons.source_of(sample)] * is_lesson))
                editing.remove_samples(sender, [sample])
            else:
                editing.remove(sender)
            room.follow_senders()
    return report(room, change)
