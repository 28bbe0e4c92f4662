"""Commands that change where a document is, or what is known about it."""

import sys
from dataclasses import asdict
from datetime import datetime

import click

from sortroom.errors import SortroomError
from sortroom.status import Status
from sortroom_daemon.cli.common import (
    Workspace,
    command,
    count,
    json_option,
    print_json,
    progress,
    report_change,
    say,
)

ids_argument = click.argument("ids", nargs=-1, type=int)
yes_option = click.option("--yes", is_flag=True, help="Erase without asking.")


@command()
@click.argument("ids", nargs=-1, type=int, required=True)
@click.argument("department")
@click.option("--sender", help="Also set their sender.")
@json_option
def move(
    workspace: Workspace, ids: tuple[int, ...], department: str, sender: str | None, as_json: bool
) -> None:
    """File documents in a department."""
    from sortroom import operations

    room, user = workspace.acting()
    report_change(room.config, operations.move(room, user, ids, department, sender), as_json)


@command("set", context_settings={"ignore_unknown_options": True})  # a value may start with a minus
@click.argument("id", type=int)
@click.argument("key")
@click.argument("value")
@json_option
def set_value(workspace: Workspace, id: int, key: str, value: str, as_json: bool) -> None:
    """Correct or add a value, such as `total` or `paid`. An empty one means none."""
    from sortroom import operations

    room, user = workspace.acting()
    report_change(room.config, operations.set_value(room, user, id, key, value), as_json)


@command()
@click.argument("id", type=int)
@click.argument("day", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD")
@json_option
def date(workspace: Workspace, id: int, day: datetime, as_json: bool) -> None:
    """Set a document's date, and rename its file to match."""
    value = day.date().isoformat()
    click.get_current_context().invoke(set_value, id=id, key="document_date", value=value, as_json=as_json)


@command()
@click.argument("id", type=int, required=False)
@click.option("--change", type=int, help="The whole of the change with this number.")
@json_option
def undo(workspace: Workspace, id: int | None, change: int | None, as_json: bool) -> None:
    """Take back a document's last step, a whole change, or else your last change."""
    from sortroom import operations

    room, user = workspace.acting()
    report_change(room.config, operations.undo(room, user, id, change=change), as_json, "Undid {}.")


@command()
@click.argument("ids", nargs=-1, type=int, required=True)
@click.option("--erase", is_flag=True, help="Remove them for good, with their text and history.")
@yes_option
@json_option
def delete(workspace: Workspace, ids: tuple[int, ...], erase: bool, yes: bool, as_json: bool) -> None:
    """Move documents to the trash, from which `undo` restores them."""
    from sortroom import operations

    if erase:
        return _erase(workspace, ids, yes, as_json)
    room, user = workspace.acting()
    return report_change(room.config, operations.delete(room, user, ids), as_json)


@command()
@click.option("--empty", is_flag=True, help="Erase all of them for good.")
@yes_option
@json_option
def trash(workspace: Workspace, empty: bool, yes: bool, as_json: bool) -> None:
    """List the documents in the trash, or erase them."""
    from sortroom_daemon.cli.asking import search

    if empty:
        return _erase(workspace, tuple(sorted(workspace.index().ids(Status.DELETED))), yes, as_json)
    click.get_current_context().invoke(
        search, status=Status.DELETED, limit=0, as_json=as_json, words=(), findings=(), keys=()
    )
    return None


def _erase(workspace: Workspace, ids: tuple[int, ...], yes: bool, as_json: bool) -> None:
    from sortroom import operations

    room, user = workspace.acting()
    if ids and not yes:
        for document in map(room.index.document, ids):
            say(f"#{document.id} {room.config.relative(document.path)}", err=True)
        click.confirm(f"Erase {count(len(ids), 'document')} for good?", abort=True, err=True)
    erasure = operations.erase(room, user, ids)
    if as_json:
        return print_json(asdict(erasure))
    say(f"Erased {count(len(erasure.documents), 'document')}. Out of reach:")
    for note in erasure.unreached:
        say(f"  {note}")
    return None


@command()
@ids_argument
@click.option(
    "--status",
    type=click.Choice([Status.FAILED.value, Status.REVIEW.value]),
    help="All with this status.  [default: both]",
)
@json_option
def retry(workspace: Workspace, ids: tuple[int, ...], status: str | None, as_json: bool) -> None:
    """Take failed or review scans again from the start."""
    from sortroom import operations

    room, user = workspace.acting()
    change = operations.retry(room, user, ids, status=status, watch=progress("Retrying"))
    report_change(room.config, change, as_json)
    if change.errors:
        raise SortroomError("\n".join(change.errors))
    if not change.documents and not as_json:
        say("Nothing has failed or waits in review.")


@command()
@ids_argument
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
    from sortroom import operations

    room, user = workspace.acting()
    reports = operations.reanalyze(
        room, user, ids, again=again, move=move, dry_run=dry_run, watch=progress("Analysing")
    )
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
@click.option("--relink", is_flag=True, help="Follow moved files, and take in scans that the index lacks.")
@json_option
def verify(workspace: Workspace, relink: bool, as_json: bool) -> None:
    """Check the folders against the index by hash. Exits 1 if a file has been altered."""
    from sortroom import operations
    from sortroom.mailroom import audit

    room, user = workspace.acting()
    found = operations.relink(room, user) if relink else audit.compare(room)
    if as_json:
        print_json(asdict(found))
    else:
        for line in (
            *(f"altered #{id}" for id in found.altered),
            *(f"unknown {path}" for path in found.unknown),
            *(f"{'relinked' if relink else 'moved'} #{id} -> {path}" for id, path in found.moved.items()),
            *(f"recovered #{id} -> {path}" for id, path in found.recovered.items()),
        ):
            say(line)
        lists = {name.replace("_", " "): each for name, each in vars(found).items() if name != "intact"}
        say(f"{found.intact} intact{''.join(f', {len(each)} {name}' for name, each in lists.items())}.")
    sys.exit(bool(found.altered))


COMMANDS = [move, set_value, date, delete, trash, undo, retry, reanalyze, verify]
