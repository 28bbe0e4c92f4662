"""What a running daemon sees to from time to time."""

import logging

from sortroom.errors import Unavailable
from sortroom.filing import keeping
from sortroom.index import counters
from sortroom.index.documents import FileRole
from sortroom.mailroom import recovery, watermark
from sortroom.mailroom.room import Mailroom
from sortroom.status import By

log = logging.getLogger("sortroom")


def catch_up(room: Mailroom) -> None:
    """After a restore, learn what lies in the folders, before any of it can be filed again."""
    with room.turn():
        behind = watermark.is_behind(room)
        watermark.note(room, room.index.last_id())
    if behind:
        log.warning("the index is older than the folders, and is being brought up to them")
        found = recovery.relink(room, By.RECOVERY, by_hash=False)
        log.warning("%d scans are back in the index, and %d relinked", len(found.recovered), len(found.moved))


def settle(room: Mailroom) -> None:
    """Finish what a killed process left. Raises Unavailable if a move cannot be settled."""
    if not room.is_settled():
        with room.turn():
            for reason in room.filer.stuck.values():
                raise Unavailable(reason)


def release_sources(room: Mailroom) -> None:
    for file in filter(keeping.is_due, room.index.files(FileRole.SOURCE)):
        with room.turn():
            keeping.release(room.index.database, file)


def scrub(room: Mailroom) -> bool:
    """Rid the database's files of what has been erased. False if a reader has put that off."""
    database = room.index.database
    with database.read() as connection:
        erasures = counters.read(connection, counters.UNSCRUBBED)
    if not erasures:
        return True
    if not database.scrub():
        return False
    with database.write() as connection:
        counters.write(
            connection, counters.UNSCRUBBED, max(counters.read(connection, counters.UNSCRUBBED) - erasures, 0)
        )
    return True
