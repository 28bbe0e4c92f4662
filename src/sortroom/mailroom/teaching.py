"""Teaching senders, and finding documents by logo."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import update

from sortroom import senders
from sortroom.errors import SortroomError, Unavailable
from sortroom.findings import Box, Finding
from sortroom.index.schema import documents, findings
from sortroom.index.search import folded
from sortroom.mailroom.room import Mailroom
from sortroom.words import fold
from sortroom.work import tasks

LOGO_WINDOW = 10_000  # documents that a worker searches at once: their marks take about 100 MB


@dataclass(frozen=True)
class Lesson:
    sample: Path
    sender: str
    department: str
    box: Box
    rival: str | None
    """Another sender whose sample matches this one too. Scans with that logo will go to review."""


@dataclass(frozen=True)
class Group:
    """Scans in review with the same logo. `mark` is the clearest, and is on the first of them."""

    documents: list[int]
    mark: Finding


def learn(room: Mailroom, path: Path, sender: str, department: str, box: Box | None = None) -> Lesson:
    """Save a sample from a logo picture or a page. `revisiting.recheck_all` then files what waits for it."""
    senders.place_for(room.config.logos, sender, department)  # refuse a bad name before the slow part
    try:
        cutout = room.workers.call(tasks.cut_logo, path.absolute(), box)
    except Unavailable:
        raise
    except SortroomError as error:
        raise type(error)(error if path.name in str(error) else f"{path}: {error}") from None
    sample = senders.add(room.config.logos, sender, department, cutout.png)
    rival = cutout.matches if cutout.matches != sample.parent.name else None
    return Lesson(sample, sample.parent.name, sample.parent.parent.name, cutout.box, rival)


def rename(room: Mailroom, sender: str, name: str) -> str:
    """Rename a sender in the logos and in the index, and return the name as it is now spelled."""
    old = {s.sender for s in room.taught() if fold(s.sender) == fold(sender)}
    name = senders.relocate(room.config.logos, sender, name=name)
    with room.index.database.write() as connection:
        connection.execute(update(documents).where(documents.c.sender.in_(old)).values(sender=name))
        named = findings.c.key.in_(("sender", "sender_suggestion")) & findings.c.value.in_(old)
        connection.execute(update(findings).where(named).values(value=name, folded=folded(name)))
    return name


def discover(room: Mailroom) -> list[Group]:
    """Recurring logos in the review pile, the most frequent first."""
    return [Group([id for id, _ in group], group[0][1]) for group in room.workers.call(tasks.group_logos)]


def find_logo(room: Mailroom, picture: Path, box: Box | None = None) -> Iterator[list[int]]:
    """The ids of the documents that carry a logo: window by window from the newest, best first in each."""

    def search(ids: range) -> list[int]:
        return room.workers.call(tasks.find_logo, picture.absolute(), box, ids)

    ends = range(room.index.last_id() + 1, 0, -LOGO_WINDOW)
    windows = [range(end - LOGO_WINDOW, end) for end in ends]
    # One round at a time, so that no worker is busy if the caller has enough.
    for first in range(0, len(windows), room.workers.size):
        yield from room.each(search, windows[first : first + room.workers.size])
