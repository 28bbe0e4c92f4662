"""The daemon's recurring duties, each as often as it is cheap."""

import time
from collections.abc import Callable, Sequence

from sortroom import posix
from sortroom.errors import SortroomError
from sortroom.mailroom import Mailroom, copies, parts, upkeep
from sortroom.work.pool import Pool
from sortroom_daemon.service.pauses import RETRY_SECONDS, Pauses

SHARE = 0.01  # of the time, at most, for one duty: a week's kept files can be thousands, on a share
LONGEST_SECONDS = 60.0  # between two runs of a duty, however slow it was


class Housekeeping:
    """For the main thread alone."""

    def __init__(self, room: Mailroom, pools: Sequence[Pool]) -> None:
        self._room, self._pools = room, pools
        self.pauses: Pauses[str] = Pauses()
        self.caught_up = False
        """Until then nothing may be filed, since the index may not know all that has been."""
        self._copies_queued = False
        self._due: dict[str, float] = {}

    def step(self) -> None:
        room = self._room
        self._every(1, "pulse", self._pulse, backs_off=False)
        if not self.caught_up:
            self.caught_up = self.guarded("catching up", lambda: upkeep.catch_up(room))
        if self.caught_up:
            self._every(1, "kept files", lambda: upkeep.release_sources(room))
            self._every(60, "parts", lambda: parts.sweep(room))
            self._every(60, "erasures", lambda: upkeep.scrub(room))
            self._every(60, "searchable copies", self._copies)

    def _pulse(self) -> None:
        posix.notify_systemd("WATCHDOG=1")
        for pool in self._pools:
            pool.release_idle()
        upkeep.settle(self._room)

    def _copies(self) -> None:
        if not self._copies_queued:
            copies.queue_missing(self._room)
            self._copies_queued = True
        copies.match_rights(self._room)

    def _every(
        self, seconds: float, name: str, duty: Callable[[], object], *, backs_off: bool = True
    ) -> None:
        if (began := time.monotonic()) >= self._due.get(name, 0):
            worked = self.guarded(name, duty)
            cheap = min((time.monotonic() - began) / SHARE, LONGEST_SECONDS) if backs_off else 0
            self._due[name] = began + (max(seconds, cheap) if worked else RETRY_SECONDS)

    def guarded(self, name: str, work: Callable[[], object]) -> bool:
        """Whether it worked. If not, that is a pause until it does."""
        try:
            work()
        except (SortroomError, OSError) as error:
            self.pauses.refuse(name, error)
            return False
        self.pauses.clear(name)
        return True
