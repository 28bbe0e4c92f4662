"""When a file has finished arriving: by its structure, by silence, and by who has it open."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from sortroom import posix
from sortroom.config import Config, Inbox
from sortroom.mailroom.intake import Examined
from sortroom.routing.evidence import Origin
from sortroom_daemon.inbox.events import DELIVERED, MOVED_IN, WRITING
from sortroom_daemon.inbox.listing import Identity

READ_AFTER_SECONDS = 1.0  # of silence: analysis runs during the rest of the wait, but not after every write


@dataclass(eq=False)
class Incoming:
    """One version of one file. A change to the file makes a new one."""

    path: str
    inbox: Inbox
    identity: Identity
    seen_at: float = field(default_factory=time.monotonic)
    """By our own clock, since a share's may be wrong."""
    examined: Examined | None = None
    was_waiting: bool = False
    """Whether it lay there when the daemon started, so that it is unlikely to be growing."""

    @property
    def origin(self) -> Origin:
        inside = Path(self.path).relative_to(self.inbox.path)
        return Origin(inside.name, self.inbox.name, "/".join(inside.parent.parts), date.today().isoformat())

    @property
    def quiet(self) -> float:
        return time.monotonic() - self.seen_at

    def is_current(self) -> bool:
        try:
            return Identity.of(os.lstat(self.path)) == self.identity
        except OSError:
            return False

    def notice_return(self) -> None:
        """A failed move has renamed the file and renamed it back, which is no change to its bytes."""
        with suppress(OSError):
            self.identity = self.identity._replace(changed=os.lstat(self.path).st_ctime_ns)

    def wait_to_read(self, config: Config, hint: str | None) -> float:
        """Seconds until analysis is worth starting."""
        if self.was_waiting or hint in (MOVED_IN, DELIVERED):
            return 0
        return min(config.settle_seconds, READ_AFTER_SECONDS) - self.quiet

    def wait_to_file(self, config: Config, hint: str | None) -> float:
        """Seconds until the analysed file may be moved, if nothing else happens."""
        if hint == DELIVERED:
            return 0
        settle = (0 if hint == MOVED_IN else config.settle_seconds) - self.quiet
        patience = config.incomplete_seconds - self.quiet
        if self.examined and self.examined.analysis.incomplete:
            return max(settle, patience)
        if settle > 0 or patience <= 0:
            return settle
        writer = posix.has_writer(Path(self.path))
        return patience if (hint == WRITING if writer is None else writer) else 0
