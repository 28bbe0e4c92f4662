"""Finding the documents of one sender, taught or not."""

from collections.abc import Iterator
from pathlib import Path

from sortroom.config import Config
from sortroom.findings import Box
from sortroom.jobs import Group
from sortroom.mailroom.room import Mailroom
from sortroom.work import tasks

LOGO_WINDOW = 10_000  # documents that a worker searches at once: their marks take about 100 MB


def pictures_folder(config: Config) -> Path:
    """Where `sortroom discover` shows each group's logo or name."""
    return config.review / ".discovered"


def discover(room: Mailroom) -> list[Group]:
    """Recurring senders in the review pile, the most frequent first."""
    return room.workers.call(tasks.group_review)


def find_logo(room: Mailroom, picture: Path, box: Box | None = None) -> Iterator[list[int]]:
    """The ids of the documents that carry a logo: window by window from the newest, best first in each."""

    def search(ids: range) -> list[int]:
        return room.workers.call(tasks.find_logo, picture.absolute(), box, ids)

    ends = range(room.index.last_id() + 1, 0, -LOGO_WINDOW)
    windows = [range(end - LOGO_WINDOW, end) for end in ends]
    # One round at a time, so that no worker is busy if the caller has enough.
    for first in range(0, len(windows), room.workers.size):
        yield from room.each(search, windows[first : first + room.workers.size])
