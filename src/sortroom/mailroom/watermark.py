"""The last id given out, noted outside the index. It shows when the index is older than the folders."""

from contextlib import suppress

from sortroom.index import counters
from sortroom.mailroom.room import Mailroom

NAME, WIDTH = "last-id", 12


def _noted(room: Mailroom) -> int:
    with suppress(OSError, ValueError):
        return int((room.config.private / NAME).read_bytes())
    return 0


def note(room: Mailroom, last: int) -> None:
    """Written in place, which works on a full disk too."""
    path = room.config.private / NAME
    if last > _noted(room):
        with suppress(OSError), path.open("r+" if path.exists() else "w") as file:
            file.write(str(last).rjust(WIDTH))


def is_behind(room: Mailroom) -> bool:
    """Whether the index has been restored or made anew, and not yet been caught up. No id is given twice."""
    if (noted := _noted(room)) > room.index.last_id():
        with room.index.database.write() as connection:
            counters.spend_ids(connection, noted)
            counters.write(connection, counters.BEHIND, 1)
    with room.index.database.read() as connection:
        return bool(counters.read(connection, counters.BEHIND))


def caught_up(room: Mailroom) -> None:
    with room.index.database.write() as connection:
        counters.write(connection, counters.BEHIND, 0)
    note(room, room.index.last_id())
