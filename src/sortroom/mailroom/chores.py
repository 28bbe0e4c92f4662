"""What follows filing: the remaining analyzers, then the copy and the actions. Chores wait in the index."""

import logging
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, select, update

from sortroom.errors import SortroomError
from sortroom.filing.journal import Changed
from sortroom.findings import PROBLEM, Finding
from sortroom.index import Document, recording
from sortroom.index.schema import chores
from sortroom.jobs import Analysis, PluginReport
from sortroom.mailroom import copies, learning, rescans, revisiting
from sortroom.mailroom.room import Mailroom
from sortroom.status import By, Status
from sortroom.work import tasks
from sortroom.work.pool import Pool

log = logging.getLogger("sortroom")
FIRST_WAIT, LONGEST_WAIT = 2, 3600  # seconds between attempts, doubling from one to the other


@dataclass(frozen=True)
class Chore:
    id: int
    document: int
    action: str | None
    attempts: int


def due(room: Mailroom, busy: Collection[int], count: int) -> list[Chore]:
    """The oldest chores that are due, of documents other than the busy ones."""
    c, now = chores.c, datetime.now(UTC)
    # The clock may have been ahead when a chore was queued or put off.
    is_due = (c.attempts == 0) | (c.due_at <= now) | (c.due_at > now + timedelta(seconds=LONGEST_WAIT))
    ready = select(c.id, c.document_id, c.action, c.attempts).where(is_due)
    with room.index.database.read() as connection:
        rows = connection.execute(ready.where(c.document_id.not_in(busy)).order_by(c.due_at).limit(count))
        return [Chore(*row) for row in rows]


def do(room: Mailroom, chore: Chore, workers: Pool, plugins: Sequence[PluginReport]) -> None:
    """Do a chore, or put it off."""
    actions = [action for plugin in plugins for action in plugin.actions]
    try:
        if chore.action is None:
            _index(room, chore, workers, actions)
            return
        if chore.action == copies.CHORE:
            copies.follow(room, chore.document, workers)
        elif chore.action == learning.CHORE:
            learning.catch_up(room, chore.document)
        elif chore.action in actions:
            workers.call(tasks.act, chore.action, room.index.describe(chore.document))
        elif any(plugin.problem for plugin in plugins):  # else it has been switched off
            raise SortroomError("its plugin did not load")
        with room.index.database.write() as connection:
            connection.execute(delete(chores).where(chores.c.id == chore.id))
    except SortroomError as error:
        if workers.closed:
            return
        wait = min(FIRST_WAIT * 2 ** min(chore.attempts, 20), LONGEST_WAIT if chore.action else 60)
        log.warning(
            "%s of document %d waits %d s: %s", chore.action or "indexing", chore.document, wait, error
        )
        later = {"attempts": chore.attempts + 1, "due_at": datetime.now(UTC) + timedelta(seconds=wait)}
        with room.index.database.write(durable=False) as connection:
            connection.execute(update(chores).where(chores.c.id == chore.id).values(later))


def _index(room: Mailroom, chore: Chore, workers: Pool, actions: Sequence[str]) -> None:
    document = room.index.document(chore.document)
    following = [*actions, copies.CHORE] if copies.concerns(room, document) else actions
    if document.status in (Status.FILED, Status.REVIEW) and (analysis := _remaining(room, document, workers)):
        with room.index.database.write(durable=False) as connection:
            recording.store_analysis(connection, document.id, analysis)
        if document.status == Status.REVIEW or document.decided_by == By.RECOVERY:
            revisiting.restate(room, document.id)
        with suppress(Changed):
            rescans.check(room, document.id)
    with room.index.database.write(durable=False) as connection:
        connection.execute(delete(chores).where(chores.c.id == chore.id))
        for action in following:
            recording.queue(connection, document.id, action)


def _remaining(room: Mailroom, document: Document, workers: Pool) -> Analysis | None:
    job = replace(revisiting.job_for(room, document), decide=False, complete=True)
    try:
        analysis = revisiting.examine(room, document, job, workers)
        trouble = analysis.unreadable
    except Changed:
        with room.turn():
            if room.index.document(document.id).path != document.path:
                return None  # we moved it ourselves, which queued another chore
        analysis, trouble = (
            Analysis(document.sha256),
            "the file was taken out or altered before it was indexed",
        )
    own = (Finding(PROBLEM, trouble, analyzer=revisiting.INDEX),) if trouble else ()
    for finding in (*analysis.findings, *own):
        if finding.key == PROBLEM and finding.analyzer in (*analysis.ran, revisiting.INDEX):
            log.warning("document %d: %s", document.id, finding.value)
    return replace(analysis, findings=(*analysis.findings, *own), ran={**analysis.ran, revisiting.INDEX: ""})
