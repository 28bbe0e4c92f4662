"""When each file in the inboxes takes the steps of `sortroom.mailroom.intake`."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from sortroom.errors import Unavailable
from sortroom.filing.journal import Changed
from sortroom.index import Document
from sortroom.mailroom import Mailroom, intake, parts
from sortroom_daemon.inbox import listing
from sortroom_daemon.inbox.events import Hints
from sortroom_daemon.inbox.settling import Incoming
from sortroom_daemon.service.lanes import Lanes
from sortroom_daemon.service.pauses import Pauses

POLL_SECONDS = 2.0  # between looks at a quiet inbox: a share gives no events
QUIET_SHARE, BUSY_SHARE = 0.002, 0.05  # of one core, for listing a quiet inbox and a changing one
LONGEST_POLL_SECONDS = 30.0


class Intake:
    """For the main thread alone. Each file is unread, being read, or read; any may be paused."""

    def __init__(
        self, room: Mailroom, wake: Callable[[], None], on_placed: Callable[[Document], None]
    ) -> None:
        self._room, self._config, self._wake, self._on_placed = room, room.config, wake, on_placed
        self.files: dict[str, Incoming] = {}
        self.troubles: list[str] = []
        self.pauses: Pauses[Incoming] = Pauses()
        self.lanes: Lanes[Incoming] = Lanes(room.workers.size, wake)
        self.unread: dict[Incoming, None] = {}
        self.read: dict[Incoming, float] = {}
        """With the seconds that each has yet to wait."""
        self._stale = True
        self._looked_at = self._look_cost = 0.0
        self._hints = Hints(self._on_event)
        self._hints.watch(inbox.path for inbox in self._config.inbox)  # before the daemon says that it does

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
        for file in [a for path, a in self.files.items() if present.get(path, (None,))[0] != a.identity]:
            self._drop(file)
        for path in sorted(present.keys() - self.files.keys(), key=lambda path: present[path][0].changed):
            identity, inbox = present[path]
            self.files[path] = file = Incoming(path, inbox, identity, was_waiting=not self._looked_at)
            self.unread[file] = None
        self._hints.prune(present)
        self._looked_at, self._look_cost = time.monotonic(), time.thread_time() - began

    def _list(self, inbox: Path) -> listing.Listing:
        found = listing.look(inbox)
        if found.claims:  # a move was cut short, and settling it may bring a scan back
            with suppress(Unavailable), self._room.turn():
                self._room.filer.return_strays(found.claims)
            found = listing.look(inbox)
        return found

    def _drop(self, file: Incoming, *, filed: bool = False) -> None:
        if self.files.get(file.path) is file:
            del self.files[file.path]
        self.unread.pop(file, None)
        self.read.pop(file, None)
        if file.examined and not filed:
            parts.discard(self._config, file.examined.analysis)
        self.pauses.clear(file, resumed=filed)
        self._stale |= not filed

    def _start_reading(self) -> float:
        wait, free = POLL_SECONDS, self.lanes.free
        ready: list[Incoming] = []
        for file in self.unread:
            if len(ready) == free:
                break
            seconds = file.wait_to_read(self._config, self._hints.about(file.path))
            ready += [file] if seconds <= 0 else []
            wait = min(wait, seconds) if seconds > 0 else wait
        for file in ready:
            del self.unread[file]
            self._read(file)
        return wait

    def _read(self, file: Incoming) -> None:
        self.lanes.start(file, partial(intake.examine, self._room, Path(file.path), file.origin))

    def _collect(self) -> None:
        for file, future in self.lanes.finished():
            error = future.exception()
            file.examined = None if error else future.result()
            if self.files.get(file.path) is not file or not file.is_current():
                self._drop(file)
            elif error:
                self.pauses.refuse(file, error)
            else:
                self.pauses.clear(file)
                self.read[file] = 0

    def _file_one(self) -> float:
        """One at a time, so that no worker stands idle while a run of scans is filed."""
        for file in self.read:
            self.read[file] = file.wait_to_file(self._config, self._hints.about(file.path))
            if self.read[file] <= 0:
                del self.read[file]
                self._file(file)
                return 0
        if (paused := self.pauses.due()) and paused.examined:
            self._file(paused)
            return 0
        if paused and self.lanes.free and paused not in self.lanes.running:
            self._read(paused)
            return 0
        return min(self.read.values(), default=POLL_SECONDS)

    def _file(self, file: Incoming) -> None:
        assert file.examined
        if not file.is_current():
            return self._drop(file)
        try:
            document = intake.take(self._room, file.examined)
        except Changed:
            return self._drop(file)
        except Exception as error:  # whatever it is, the scan is safe where it is
            file.notice_return()
            return self.pauses.refuse(file, error)
        self._drop(file, filed=True)
        return self._on_placed(document)

    def give_up_on_old_files(self) -> None:
        """For a run too short to watch them: count the silence of cut-off files from their own time."""
        for file in self.read:
            age = time.time() - file.identity.changed / 1e9
            if file.quiet >= self._config.settle_seconds:
                file.seen_at = min(file.seen_at, time.monotonic() - age)

    def close(self) -> None:
        self._hints.close()
        self.lanes.close()
