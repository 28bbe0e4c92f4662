"""A thread for each inbox that is an IMAP folder, so that a server that is away holds up nothing else."""

import logging
import threading
from collections.abc import Callable

from sortroom import posix
from sortroom.config import Inbox
from sortroom.errors import SortroomError
from sortroom.index import Index
from sortroom.mailroom.fetching import Fetcher

log = logging.getLogger("sortroom")
FIRST_WAIT, LONGEST_WAIT = 1, 60  # seconds between attempts, doubling from one to the other
REFUSED_WAIT = 300  # seconds after a refused password
STOP_SECONDS = 3  # that a stop waits for a download. One that is cut off is done again


class Mailbox:
    def __init__(self, index: Index, inbox: Inbox, wake: Callable[[], None], *, once: bool) -> None:
        self.trouble: str | None = None
        self.is_busy = True
        """Until its first round has ended, and again during each attempt after a failure."""
        self._index, self._inbox, self._wake, self._once = index, inbox, wake, once
        self._stop, self._wait = threading.Event(), FIRST_WAIT
        self._thread = threading.Thread(target=self._run, name=f"mailbox {inbox.name}", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        from sortroom.imap import Refused

        while not self._stop.is_set():
            try:
                self._serve()
            except Exception as error:  # whatever it is, the mail is safe where it is
                is_foreseen = isinstance(error, SortroomError | OSError)
                self._report(str(error) if is_foreseen else f"{type(error).__name__} while it was read")
                self._stop.wait(REFUSED_WAIT if isinstance(error, Refused) else self._wait)
                self._wait = min(2 * self._wait, LONGEST_WAIT)

    def _serve(self) -> None:
        from sortroom import imap

        config, fetcher = self._index.config, Fetcher(self._index, self._inbox)
        assert self._inbox.imap
        # After a reload, the thread before this one may still be waiting for its server.
        with posix.locked(config.private / f"mailbox-{self._inbox.name.encode().hex()[:200]}.lock"):
            fetcher.settle()
            with imap.opened(self._inbox.imap, config.root) as folder:
                while not self._stop.is_set():
                    self.is_busy = True
                    large = fetcher.fetch(folder, self._stop.is_set)
                    self._wait = FIRST_WAIT
                    self._report(
                        f"the message with UID {large[0]} is over limits.megabytes, and stays"
                        if large
                        else None
                    )
                    if self._once:
                        self._stop.set()
                    else:
                        folder.wait(self._stop.wait)

    def _report(self, trouble: str | None) -> None:
        if self.trouble and not trouble:
            log.info("resumed after: %s", self.trouble)
        self.trouble, self.is_busy = trouble and f"the inbox {self._inbox.name}: {trouble}", False
        self._wake()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(STOP_SECONDS)
