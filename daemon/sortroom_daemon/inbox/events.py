"""Hints from the kernel: that something happened, that a file was moved in, that a writer has one open."""

import logging
import os
import sys
import time
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers.api import BaseObserver, ObservedWatch

from sortroom.filing import MAIL_PREFIX
from sortroom_daemon.inbox.listing import UPLOAD_PREFIX, is_mail

log = logging.getLogger("sortroom")
MOVED_IN, WRITING, WRITTEN = "moved in", "writing", "written"
DELIVERED = "delivered"
"""By Sortroom itself, from an upload or a mailbox: no more of it will come."""
HINT_SECONDS = 60  # to keep a hint about a file that no listing has shown
WANTED = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileClosedEvent,
    events.FileMovedEvent,
    events.DirMovedEvent,
    events.DirCreatedEvent,
    events.EventsLostEvent,
]


def _observer() -> BaseObserver:
    if sys.platform == "linux":
        from watchdog.observers.inotify import InotifyObserver

        return InotifyObserver(generate_full_events=True)  # tells a file moved in from one created
    from watchdog.observers import Observer

    return Observer()


class Hints(events.FileSystemEventHandler):
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._last: dict[str, tuple[str, float]] = {}
        self._watches: dict[Path, tuple[tuple[int, int], ObservedWatch | None]] = {}
        self._observer = _observer()
        self._observer.start()

    def about(self, path: str) -> str | None:
        return self._last.get(path, (None,))[0]

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        source, path = os.fsdecode(event.src_path), os.fsdecode(event.dest_path or event.src_path)
        if isinstance(event, events.EventsLostEvent):
            self._last.clear()
        elif isinstance(event, events.FileMovedEvent):
            before = self._last.pop(source, (None,))[0]
            if not event.dest_path or not is_mail(os.path.basename(path)):
                return
            # A scanner that renames its own draft may do so again after the next page.
            hint = WRITING if before == WRITING else WRITTEN if source else MOVED_IN
            if os.path.basename(source).startswith((UPLOAD_PREFIX, MAIL_PREFIX)):
                hint = DELIVERED
            self._last[path] = hint, time.monotonic()
        elif not event.is_directory:
            self._last[path] = (
                WRITING if isinstance(event, events.FileModifiedEvent) else WRITTEN,
                time.monotonic(),
            )
        self._on_change()

    def watch(self, inboxes: Iterable[Path]) -> None:
        """Watch each inbox, anew if it has been replaced or mounted since."""
        for inbox in inboxes:
            try:
                status = inbox.stat()
                folder = status.st_dev, status.st_ino
            except OSError:
                folder = (0, 0)
            watched, watch = self._watches.get(inbox, (None, None))
            ended = watch and not any(e.watch == watch and e.is_alive() for e in self._observer.emitters)
            if folder != watched or ended:
                if watch:
                    with suppress(KeyError):
                        self._observer.unschedule(watch)
                self._watches[inbox] = folder, self._schedule(inbox) if any(folder) else None

    def _schedule(self, inbox: Path) -> ObservedWatch | None:
        try:
            return self._observer.schedule(self, str(inbox), recursive=True, event_filter=WANTED)
        except OSError as error:
            log.info("%s gives no events (%s), so it is listed every few seconds", inbox, error)
            return None

    def prune(self, present: Container[str]) -> None:
        stale = time.monotonic() - HINT_SECONDS
        for path, (_, at) in self._last.copy().items():
            if at < stale and path not in present:
                self._last.pop(path, None)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
