"""Work that the index holds for the daemon: parts, passes to collate, scans to check again, and chores."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sortroom.index import Document
from sortroom.jobs import PluginReport
from sortroom.mailroom import Mailroom, chores, revisiting
from sortroom.operations import collating
from sortroom.work.pool import Pool
from sortroom_daemon.service.lanes import Lanes
from sortroom_daemon.service.pauses import Pauses

Work = tuple[int, Callable[[], Document | None]]


class Background:
    """At most one at a time for each document. Each returns the document if it has moved it."""

    def __init__(
        self,
        room: Mailroom,
        workers: Pool,
        plugins: Sequence[PluginReport],
        wake: Callable[[], None],
        on_placed: Callable[[Document], None],
    ) -> None:
        self._room, self._workers, self._plugins, self._on_placed = room, workers, plugins, on_placed
        self.lanes: Lanes[int] = Lanes(workers.size, wake)
        self.pauses: Pauses[int] = Pauses()

    def step(self, busy_inboxes: Callable[[], set[str]], *, scans_wait: bool) -> None:
        for id, future in self.lanes.finished():
            if error := future.exception():
                self.pauses.refuse(id, error)
                continue
            self.pauses.clear(id)
            if moved := future.result():
                self._on_placed(moved)
        if not self.lanes.free:
            return
        retry = self.pauses.due()
        busy = {*self.lanes.running, *(id for id in self.pauses if id != retry)}
        for id, work in self._pending(busy, busy_inboxes, scans_wait):
            if id not in self.lanes.running:
                self.lanes.start(id, work)
            if not self.lanes.free:
                return
        if (
            retry is not None and retry not in self.lanes.running and not scans_wait
        ):  # someone else has done it
            self.pauses.clear(retry)

    def _pending(
        self, busy: set[int], busy_inboxes: Callable[[], set[str]], scans_wait: bool
    ) -> Iterator[Work]:
        room, count = self._room, self._workers.size
        for part in revisiting.waiting_parts(room, busy, count):
            yield part.id, partial(revisiting.retry, room, part)
        for passes in collating.due(room, busy_inboxes):
            if passes.fronts.id not in busy:
                yield passes.fronts.id, partial(collating.collate, room, passes)
        if scans_wait:
            return
        for document in revisiting.unchecked(room, busy, count):
            yield document.id, partial(self._recheck, document)
        for chore in chores.due(room, busy, count):
            yield chore.document, partial(chores.do, room, chore, self._workers, self._plugins)

    def _recheck(self, document: Document) -> Document | None:
        checked = revisiting.recheck(self._room, document, self._workers)
        return checked if checked.path != document.path else None
