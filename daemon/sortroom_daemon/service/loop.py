"""The daemon's main loop."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from queue import Empty, SimpleQueue

from sortroom.config import Config
from sortroom.errors import Unavailable
from sortroom.index import Document
from sortroom.jobs import PluginReport
from sortroom.mailroom import Mailroom
from sortroom.work.pool import Pool
from sortroom_daemon.pulse import Pulse, publish_pauses
from sortroom_daemon.service.background import Background
from sortroom_daemon.service.housekeeping import Housekeeping
from sortroom_daemon.service.intake import POLL_SECONDS, Intake
from sortroom_daemon.service.mailboxes import Mailbox

log = logging.getLogger("sortroom")
DRAIN_PATIENCE = 30.0  # seconds that `run --once` waits for an unfinished file, or for a pause to end
BACKGROUND_SECONDS = 0.2  # between looks at the index while scans keep the loop turning


class Loop:
    """Runs one configuration. Whatever it has in hand when it stops is done again by the next."""

    def __init__(
        self,
        config: Config,
        pools: tuple[Pool, Pool],
        plugins: list[PluginReport],
        on_placed: Callable[[Document], None],
        *,
        once: bool,
    ) -> None:
        self.pulse = Pulse()
        self._config, self._pools, self._on_placed = config, pools, on_placed
        self._once = once
        self._wakes: SimpleQueue[None] = SimpleQueue()  # unlike an Event, safe to use in a signal handler
        self._background_at = self._progress_at = 0.0
        self._exits = ExitStack()
        self.room = self._exits.enter_context(Mailroom(config, pools[0]))
        self._housekeeping = Housekeeping(self.room, pools)
        self._intake = Intake(self.room, self.wake, self._placed)
        self._background = Background(self.room, pools[1], plugins, self.wake, self._placed)
        for close in (self._background.lanes.close, self._intake.close, pools[0].close, pools[1].close):
            self._exits.callback(close)
        self._mailboxes = [
            self._exits.enter_context(closing(Mailbox(self.room.index, inbox, self.wake, once=once)))
            for inbox in config.inbox
            if inbox.imap
        ]
        publish_pauses(config, [])

    def wake(self) -> None:
        self._wakes.put(None)

    def run(self, should_stop: Callable[[], bool]) -> None:
        self._progress_at = time.monotonic()
        while not should_stop():
            wait = self._turn()
            if self._once and wait > 0 and self._is_drained():
                return
            with suppress(Empty):
                self._wakes.get(timeout=max(wait, 0))
                while True:
                    self._wakes.get_nowait()

    def _placed(self, document: Document) -> None:
        self._progress_at = time.monotonic()
        self._on_placed(document)

    def _turn(self) -> float:
        now = time.monotonic()
        self._housekeeping.step()
        if not self._housekeeping.caught_up:
            self._report()
            return POLL_SECONDS
        wait = self._intake.step()
        scans_wait = bool(self._intake.unread)
        if not scans_wait or now - self._background_at >= BACKGROUND_SECONDS:
            self._background_at = now
            step = partial(self._background.step, self._busy_inboxes, scans_wait=scans_wait)
            self._housekeeping.guarded("background", step)
        self._report()
        return wait

    def _busy_inboxes(self) -> set[str]:
        return {file.inbox.name for file in self._intake.files.values()}

    def _report(self) -> None:
        troubles = [*self._intake.troubles, *filter(None, (mailbox.trouble for mailbox in self._mailboxes))]
        sources = (self._intake.pauses, self._background.pauses, self._housekeeping.pauses)
        pauses = list(dict.fromkeys([*troubles, *(r for each in sources for r in each.reasons)]))
        if pauses != self.pulse.pauses:
            for trouble in set(troubles).difference(self.pulse.pauses):
                log.warning("%s", trouble)
            publish_pauses(self._config, pauses)
        self.pulse.beat, self.pulse.waiting, self.pulse.pauses = (
            time.monotonic(),
            len(self._intake.files),
            pauses,
        )

    def _is_working(self) -> bool:
        intake = self._intake
        fresh = any(
            key not in each.pauses for each in (intake, self._background) for key in each.lanes.running
        )
        fresh |= any(mailbox.is_busy for mailbox in self._mailboxes)
        return bool(fresh or intake.unread or any(wait <= DRAIN_PATIENCE for wait in intake.read.values()))

    def _is_drained(self) -> bool:
        was_working = (
            self._is_working()
        )  # a mailbox may end at any moment, with files that are not yet listed
        if self._housekeeping.caught_up and not was_working:
            self._intake.look()
            self._intake.give_up_on_old_files()
            self._turn()
        if was_working or self._is_working():
            self._progress_at = time.monotonic()
            return False
        if self.pulse.pauses and time.monotonic() - self._progress_at > DRAIN_PATIENCE:
            raise Unavailable(f"Stopped with work left, and nothing lost: {'; '.join(self.pulse.pauses[:3])}")
        if not self.pulse.pauses:
            for file in self._intake.read:
                log.warning("%s is still being written, or is cut off. It stays for the next run.", file.path)
        return not self.pulse.pauses

    def close(self) -> None:
        self._exits.close()
