"""Commands that change where a document is, or what is known about it."""

import sys
from dataclasses import asdict
from datetime import datetime

import click

from sortroom.errors import SortroomError
from sortroom_daemon.cli.common import (
    Workspace,
    command,
    count,
    json_option,
    print_json,
    progress,
    report_places,
    say,
)


@command()
@click.argument("id", type=int)
@click.argument("department")
@click.option("--sender", help="Also set its sender.")
@json_option
def move(workspace: Workspace, id: int, department: str, sender: str | None, as_json: bool) -> None:
    """File a document in a department."""
    from sortroom.mailroom import corrections

    room = workspace.room()
    report_places(room.config, [corrections.move(room, id, department, sender)], as_json)


@command()
@click.argument("id", type=int)
@click.argument("day", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD")
@json_option
def date(workspace: Workspace, id: int, day: datetime, as_json: bool) -> None:
    """Set a document's date, and rename its file to match."""
    from sortroom.mailroom import corrections

    room = workspace.room()
    report_places(room.config, [corrections.set_date(room, id, day.date())], as_json)


@command()
@click.argument("id", type=int)
@json_option
def undo(workspace: Workspace, id: int, as_json: bool) -> None:
    """Take back a document's last move or new date."""
    from sortroom.mailroom import corrections

    room = workspace.room()
    report_places(room.config, [corrections.undo(room, id)], as_json)


@command()
@click.argument("ids", nargs=-1, type=int)
@click.option(
    "--status", type=click.Choice(["failed", "review"]), help="All with this status.  [default: both]"
)
@json_option
def retry(workspace: Workspace, ids: tuple[int, ...], status: str | None, as_json: bool) -> None:
    """Take failed or review scans again from the start."""
    from sortroom.index import Document
    from sortroom.mailroom import revisiting

    room = workspace.room()
    documents = [room.index.document(id) for id in ids] or revisiting.retriable(room, status)

    def attempt(document: Document) -> Document | SortroomError:
        try:
            return revisiting.retry(room, document)
        except SortroomError as error:
            return error

    results = list(progress(room.each(attempt, documents), len(documents), "Retrying"))
    report_places(room.config, [result for result in results if isinstance(result, Document)], as_json)
    if errors := [str(result) for result in results if isinstance(result, SortroomError)]:
        raise SortroomError("\n".join(errors))
    if not results and not as_json:
        say("Nothing has failed or waits in review.")


@command()
@click.argument("ids", nargs=-1, type=int)
@click.option(
    "--analyzer", "again", multiple=True, metavar="NAME", help="Run this one again although unchanged."
)
@click.option("--move", is_flag=True, help="Also decide again, and move what a person has not placed.")
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
@json_option
def reanalyze(
    workspace: Workspace,
    ids: tuple[int, ...],
    again: tuple[str, ...],
    move: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Run new or changed analyzers on documents in the index."""
    from sortroom.configfile import suggest
    from sortroom.index.schema import documents as table
    from sortroom.mailroom import revisiting
    from sortroom.work import tasks

    room = workspace.room()
    known = [name for plugin in room.workers.call(tasks.report) for name in plugin.analyzers]
    for name in set(again).difference(known):
        raise SortroomError(f"No analyzer is called {name!r}. {suggest(name, known)}")
    documents = room.index.where(
        table.c.status.in_(("filed", "review")), *([table.c.id.in_(ids)] if ids else [])
    )
    for id in set(ids).difference(document.id for document in documents):
        raise SortroomError(f"Document {id} is {room.index.document(id).status}, so it is not analysed.")
    results = room.each(
        lambda d: revisiting.reanalyze(room, d, again=again, move=move, dry_run=dry_run), documents
    )
    reports = list(progress(results, len(documents), "Analysing"))
    if as_json:
        return print_json([asdict(report) for report in reports])
    for report in reports:
        notes = [*report.found, report.moves_to and f"-> {report.moves_to}", report.problem]
        if any(notes):
            say(f"#{report.id} {'; '.join(filter(None, notes))}")
    analysed, moved = sum(bool(r.ran) for r in reports), sum(bool(r.moves_to) for r in reports)
    outcome = "would move. Nothing was changed" if dry_run else "moved"
    return say(f"{count(analysed, 'document')} analysed, {moved} {outcome}.")


@command()
@click.option("--relink", is_flag=True, help="Follow the files that staff have moved or renamed.")
@json_option
def verify(workspace: Workspace, relink: bool, as_json: bool) -> None:
    """Check the folders against the index by hash. Exits 1 if a file has been altered."""
    from sortroom.mailroom import upkeep

    audit = upkeep.verify(workspace.room(), relink=relink)
    if as_json:
        print_json(asdict(audit))
    else:
        lines = [f"altered #{id}" for id in audit.altered] + [f"unknown {path}" for path in audit.unknown]
        for line in (
            *lines,
            *(f"{'relinked' if relink else 'moved'} #{id} -> {p}" for id, p in audit.moved.items()),
        ):
            say(line)
        numbers = {
            "altered": audit.altered,
            "taken out": audit.taken_out,
            "moved": audit.moved,
            "unknown": audit.unknown,
        }
        say(
            f"{audit.intact} intact"
            + "".join(f", {len(each)} {name}" for name, each in numbers.items())
            + "."
        )
    sys.exit(bool(audit.altered))


COMMANDS = [move, date, undo, retry, reanalyze, verify]
