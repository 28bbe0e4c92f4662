"""Having Sortroom look again: at scans, with new analyzers, or at its folders."""

from collections.abc import Iterable, Sequence

from sortroom.configfile import suggest
from sortroom.errors import SortroomError
from sortroom.index import Document
from sortroom.index.changes import Kind
from sortroom.mailroom import Mailroom, copies, parts, recovery, revisiting
from sortroom.mailroom.audit import Audit
from sortroom.mailroom.revisiting import Reanalysis
from sortroom.operations.acting import Change, User, Watch, chosen, recorded, report, unwatched
from sortroom.operations.rights import for_clerks
from sortroom.status import By, Status
from sortroom.work import tasks

ANALYSED = (Status.FILED, Status.REVIEW)


@for_clerks
def retry(
    room: Mailroom,
    user: User,
    ids: Iterable[int] = (),
    *,
    status: str | None = None,
    watch: Watch = unwatched,
) -> Change:
    """Take scans again from the start. With no ids: the failed and review scans that no person put there."""

    def attempt(document: Document) -> Document | str:
        try:
            return revisiting.retry(room, document, change)
        except SortroomError as error:
            return str(error)

    documents = [room.index.document(id) for id in dict.fromkeys(ids)] or _retriable(room, status)
    with recorded(room, user, Kind.RETRY) as change:
        results = list(watch(room.each(attempt, documents), len(documents)))
    placed = [result for result in results if isinstance(result, Document)]
    return report(room, change, placed, errors=tuple(result for result in results if isinstance(result, str)))


def _retriable(room: Mailroom, status: str | None) -> list[Document]:
    found = room.index.with_status(*([Status(status)] if status else [Status.FAILED, Status.REVIEW]))
    # Filing a torn scan, or one that may have been delivered, takes a person who names it.
    free = (d for d in found if d.decided_by != By.PERSON)
    sure = (
        d
        for d in free
        if d.status == Status.FAILED or d.decided_by not in (By.READING, By.RECOVERY, By.RESCAN, By.COLLATING)
    )
    return [document for document in sure if document.path.exists() or parts.is_uncut(room, document)]


@for_clerks
def reanalyze(
    room: Mailroom,
    user: User,
    ids: Sequence[int] = (),
    *,
    again: tuple[str, ...] = (),
    move: bool = False,
    dry_run: bool = False,
    watch: Watch = unwatched,
) -> list[Reanalysis]:
    """Run the analyzers that are new, changed, failed or named in `again`. Only its moves can be undone."""
    known = [name for plugin in room.workers.call(tasks.report) for name in plugin.analyzers]
    for name in set(again).difference(known):
        raise SortroomError(f"No analyzer is called {name!r}. {suggest(name, known)}")
    documents = chosen(room, ids, ANALYSED) or room.index.with_status(*ANALYSED)

    def analyse(document: Document) -> Reanalysis:
        result = revisiting.reanalyze(room, document, again=again, move=move, dry_run=dry_run, change=change)
        if "text" in result.ran and room.config.searchable and not dry_run:
            copies.renew(room, document.id)
        return result

    with recorded(room, user, Kind.REANALYSIS) as change:
        return list(watch(room.each(analyse, documents), len(documents)))


@for_clerks
def relink(room: Mailroom, user: User) -> Audit:
    """Follow the files that staff have moved, and take in the scans that the index does not know."""
    with recorded(room, user, Kind.RELINKING) as change:
        return recovery.relink(room, user.name, change)
