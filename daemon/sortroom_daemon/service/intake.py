"""The way of a scan through the daemon: listed, analysed, settled, filed."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from sortroom.errors import Unavailable
from sortroom.filing.journal import Changed
from sortroom.index import Document
from sortroom.jobs import Job
from sortroom.mailroom import Mailroom, intake
from sortroom_daemon.inbox import listing
from sortroom_daemon.inbox.events import Hints
from sortroom_daemon.inbox.settling import Arrival
from sortroom_daemon.service.lanes import Lanes
from sortroom_daemon.service.pauses import Pauses

POLL_SECONDS = 2.0  # between looks at a quiet inbox: a share gives no events
QUIET_SHARE, BUSY_SHARE = 0.002, 0.05  # of one core, for listing a quiet inbox and a changing one
LONGEST_POLL_SECONDS = 30.0


class Intake:
    """For the main thread alone. Each arrival is unread, being read, or read; any may be paused."""

    def __init__(
        self, room: Mailroom, wake: Callable[[], None], on_placed: Callable[[Document], None]
    ) -> None:
        self._room, self._config, self._wake, self._on_placed = room, room.config, wake, on_placed
        self.arrivals: dict[str, Arrival] = {}
        self.troubles: list[str] = []
        self.pauses: Pauses[Arrival] = Pauses()
        self.lanes: Lanes[Arrival] = Lanes(room.workers.size, wake)
        self.unread: dict[Arrival, None] = {}
        self.read: dict[Arrival, float] = {}
        """With the seconds that each has yet to wait."""
        self._stale = True
        self._looked_at = self._look_cost = 0.0
        self._hints = Hints(self._on_event)

    def _on_event(self) -> None:
        if not self._stale:
            self._stale = True
            self._wake()

    def step(self) -> float:
        """Do what can be done now, and return the seconds until there may be more."""
        if self._wait_to_look() <= 0:
            self.look()
        self._collect()
        waits = [self._start_reading(), self._file_one(), self._wait_to_look()]
        return min(*waits, 0.25 if self.pauses else POLL_SECONDS)

    def _wait_to_look(self) -> float:
        quiet = min(max(POLL_SECONDS, self._look_cost / QUIET_SHARE), LONGEST_POLL_SECONDS)
        return self._looked_at + (self._look_cost / BUSY_SHARE if self._stale else quiet) - time.monotonic()

    def look(self) -> None:
        self._stale, began = False, time.thread_time()
        self._hints.watch(inbox.path for inbox in self._config.inbox)
        listings = [(inbox, self._list(inbox.path)) for inbox in self._config.inbox]
        self.troubles = [trouble for _, each in listings for trouble in each.troubles]
        present = {
            path: (identity, inbox) for inbox, each in listings for path, identity in each.files.items()
        }
        for arrival in [
            a for path, a in self.arrivals.items() if present.get(path, (None,))[0] != a.identity
        ]:
            self._drop(arrival)
        for path in sorted(present.keys() - self.arrivals.keys(), key=lambda path: present[path][0].changed):
            self.arrivals[path] = arrival = Arrival(path, present[path][1], present[path][0])
            self.unread[arrival] = None
        self._hints.prune(present)
        self._looked_at, self._look_cost = time.monotonic(), time.thread_time() - began

    def _list(self, inbox: Path) -> listing.Listing:
        found = listing.look(inbox)
        if found.claims:  # a move was cut short, and settling it may bring a scan back
            with suppress(Unavailable), self._room.filer.turn():
                self._room.filer.return_strays(found.claims)
            found = listing.look(inbox)
        return found

    def _drop(self, arrival: Arrival, *, filed: bool = False) -> None:
        if self.arrivals.get(arrival.path) is arrival:
            del self.arrivals[arrival.path]
        self.unread.pop(arrival, None)
        self.read.pop(arrival, None)
        if arrival.analysis and not filed and arrival not in self.pauses:  # a paused move may yet be finished
            intake.discard(self._config, arrival.analysis)
        self.pauses.clear(arrival, resumed=filed)
        self._stale |= not filed

    def _start_reading(self) -> float:
        wait, free = POLL_SECONDS, self.lanes.free
        ready: list[Arrival] = []
        for arrival in self.unread:
            if len(ready) == free:
                break
            seconds = arrival.wait_to_read(self._config, self._hints.about(arrival.path))
            ready += [arrival] if seconds <= 0 else []
            wait = min(wait, seconds) if seconds > 0 else wait
        for arrival in ready:
            del self.unread[arrival]
            self._read(arrival)
        return wait

    def _read(self, arrival: Arrival) -> None:
        job = Job(self._config.relative(Path(arrival.path)), arrival.origin, split=True)
        self.lanes.start(arrival, partial(self._room.workers.examine, job))

    def _collect(self) -> None:
        for arrival, future in self.lanes.finished():
            error = future.exception()
            arrival.analysis = None if error else future.result()
            if self.arrivals.get(arrival.path) is not arrival or not arrival.is_current():
                self._drop(arrival)
            elif error:
                self.pauses.refuse(arrival, error)
            else:
                self.pauses.clear(arrival)
                self.read[arrival] = 0

    def _file_one(self) -> float:
        """One at a time, so that no worker stands idle while a run of scans is filed."""
        for arrival in self.read:
            self.read[arrival] = arrival.wait_to_file(self._config, self._hints.about(arrival.path))
            if self.read[arrival] <= 0:
                del self.read[arrival]
                self._file(arrival)
                return 0
        if (paused := self.pauses.due()) and paused.analysis:
            self._file(paused)
            return 0
        if paused and self.lanes.free and paused not in self.lanes.running:
            self._read(paused)
            return 0
        return min(self.read.values(), default=POLL_SECONDS)

    def _file(self, arrival: Arrival) -> None:
        assert arrival.analysis
        if not arrival.is_current():
            return self._drop(arrival)
        try:
            document = intake.take(self._room, Path(arrival.path), arrival.origin, arrival.analysis)
        except Changed:
            return self._drop(arrival)
        except Exception as error:  # whatever it is, the scan is safe where it is
            arrival.notice_return()
            return self.pauses.refuse(arrival, error)
        self._drop(arrival, filed=True)
        return self._on_placed(document)

    def give_up_on_old_files(self) -> None:
        """For a run too short to watch them: count the silence of cut-off files from their own time."""
        for arrival in self.read:
            age = time.time() - arrival.identity.changed / 1e9
            if arrival.quiet >= self._config.settle_seconds:
                arrival.seen_at = min(arrival.seen_at, time.monotonic() - age)

    def close(self) -> None:
        self._hints.close()
        self.lanes.close()
