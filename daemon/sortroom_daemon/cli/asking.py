"""Commands that answer questions, and change nothing."""

import sys
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sortroom.errors import SortroomError
from sortroom.status import DATE_SOURCES, Status
from sortroom_daemon.cli.common import (
    FILE,
    Workspace,
    box_option,
    command,
    json_option,
    print_json,
    progress,
    say,
    table,
)

if TYPE_CHECKING:
    from sortroom.findings import Box

PAGE_OF_RESULTS = 50
STATUS = click.Choice([status.value for status in Status if status != Status.FILING], case_sensitive=False)


def _findings_table(findings: Iterable[Mapping[str, Any]]) -> None:
    from sortroom.findings import why

    rows = [
        (
            f["key"],
            f["value"][:200],
            "overruled" if f["overruled"] else f"{f['confidence']:.2f}",
            f["page"],
            f["analyzer"],
            why(f["details"] or {}),
        )
        for f in findings
        if f["key"] not in ("text", "logo")
    ]
    if rows:
        say("")
        table(("finding", "value", "confidence", "page", "analyzer", "why"), rows)


@command()
@click.argument("words", nargs=-1)
@click.option("--sender", help="Only this sender.")
@click.option("--department", help="Only this department.")
@click.option("--status", type=STATUS, help="Only this status.")
@click.option("--since", metavar="DATE", help="From this day, month or year on: 2024-03-14, 2024-03, 2024.")
@click.option("--until", metavar="DATE", help="Up to the end of this day, month or year.")
@click.option(
    "--date-source", type=click.Choice(DATE_SOURCES), help="`arrival` for scans with no date of their own."
)
@click.option(
    "--finding", "findings", multiple=True, metavar="FILTER", help="KEY, '!KEY', KEY=VALUE, 'total>100'."
)
@click.option("--column", "keys", multiple=True, metavar="KEY", help="Add this finding to CSV and JSON.")
@click.option("--logo", type=FILE, help="Only with the logo in this picture or scan, taught or not.")
@box_option
@click.option("--sort", default="", metavar="ORDER", help="newest, oldest, arrival, sender or total.")
@click.option("--limit", type=click.IntRange(0, 10**9), help="0 for all.  [default: 50; all with --csv]")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet.")
@json_option
def search(
    workspace: Workspace,
    words: tuple[str, ...],
    findings: tuple[str, ...],
    keys: tuple[str, ...],
    logo: Path | None,
    box: Box | None,
    limit: int | None,
    as_csv: bool,
    as_json: bool,
    **filters: Any,
) -> None:
    """Find documents by words, sender, date, finding or logo."""
    from sortroom.index.filters import keys as asked_keys

    index, keys = workspace.index(), (*asked_keys(findings), *keys)
    limit = PAGE_OF_RESULTS if limit is None and not as_csv else limit or None
    ask = partial(index.search, " ".join(words), findings=findings, limit=limit, **filters)
    if logo:
        from sortroom.mailroom import discovery

        windows = discovery.find_logo(workspace.room(), logo, box)
        found = list(islice((document for ids in windows for document in ask(ids=ids)), limit))
    else:
        found = ask()
    if as_csv:
        from sortroom.index import spreadsheet

        sys.stdout.buffer.writelines(spreadsheet.lines(index.records(found, keys), keys))
    elif as_json:
        print_json(index.records(found, keys))
    elif found:
        columns = ("id", "date", "status", "sender", "path", "match")[: 6 if words else 5]
        rows = (
            (
                d.id,
                d.date + " (arrived)" * (d.date_source == "arrival"),
                d.status,
                d.sender,
                index.config.relative(d.path),
                "".join(d.snippet),
            )
            for d in found
        )
        table(columns, (row[: len(columns)] for row in rows))
    else:
        click.echo("Nothing found.", err=True)
    if not (found or logo) and (near := index.suggest(" ".join(words), findings=findings, **filters)):
        say(f"The nearest indexed words: {'; '.join(near)}", err=True)
    if len(found) == limit:
        click.echo(f"These are the first {limit}. --limit 0 gives all.", err=True)


@command()
@click.argument("id", type=int)
@click.option("--text", is_flag=True, help="Print only the full text.")
@json_option
def show(workspace: Workspace, id: int, text: bool, as_json: bool) -> None:
    """Show a document: where it is and why, its findings and its history."""
    record = workspace.index().describe(id)
    if as_json:
        return print_json(record)
    if text:
        for line in (record["text"] or "").splitlines():
            say(line)
        return None
    table(("", ""), ((k, v) for k, v in record.items() if v and k != "text" and not isinstance(v, list)))
    for link in record["links"]:
        kind = link["kind"].replace("_", " ")
        say(f"Document {link['target_id']} is the {kind} of document {link['document_id']}.")
    _findings_table(record["findings"])
    say("")
    columns = ("at", "event", "actor", "change_id", "path", "reason")
    return table(columns, ([event[column] for column in columns] for event in record["history"]))


@command()
@json_option
def status(workspace: Workspace, as_json: bool) -> None:
    """Say whether the daemon runs, what waits and what has been placed."""
    from sortroom.index import overview
    from sortroom_daemon import pulse
    from sortroom_daemon.inbox import listing

    index = workspace.index()
    running = pulse.is_running(index.config)
    pauses = pulse.published_pauses(index.config) if running else []
    inbox = sum(len(listing.look(inbox.path).files) for inbox in index.config.inbox)
    waiting, counts = {"inbox": inbox, **overview.backlog(index)}, index.counts()
    if as_json:
        return print_json({"running": running, "paused": pauses, **waiting, "documents": counts})
    state = [("daemon", "running" if running else "not running"), *(("paused", reason) for reason in pauses)]
    names = {"inbox": "in the inbox", "unindexed": "to be indexed", "actions": "actions to do"}
    return table(("", ""), [*state, *((names[key], n) for key, n in waiting.items()), *counts.items()])


@command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--all", "complete", is_flag=True, help="Also run the analyzers that come after filing.")
@click.option("--draw", is_flag=True, help="Write pictures of the evidence to ./evidence/.")
@json_option
def analyze(workspace: Workspace, files: tuple[Path, ...], complete: bool, draw: bool, as_json: bool) -> None:
    """Show the findings and the decision for files, and move nothing."""
    from sortroom.mailroom import previewing

    room, reports = workspace.room(), []
    pictures = Path("evidence") if draw else None
    for report in room.each(
        lambda file: previewing.preview(room, file, complete=complete, pictures=pictures), files
    ):
        if as_json:
            reports.append(report)
            continue
        table(
            ("", ""), ((key, value) for key, value in report.items() if value and not isinstance(value, list))
        )
        _findings_table(report["findings"])
        for picture in report["pictures"]:
            say(f"Wrote {picture}")
        say("")
    if as_json:
        print_json(reports)


@command()
@click.argument("ids", nargs=-1, type=int, required=True)
@click.option(
    "--to",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder to write to. No file in it is overwritten.",
)
@click.option("--searchable", is_flag=True, help="Write PDF copies with a text layer.")
@json_option
def export(workspace: Workspace, ids: tuple[int, ...], folder: Path, searchable: bool, as_json: bool) -> None:
    """Write documents to a folder: as they are, or as searchable PDFs."""
    from sortroom import operations

    room, user = workspace.acting()
    results = operations.export(room, user, ids, folder, searchable=searchable, watch=progress("Exporting"))
    if as_json:
        print_json([vars(result) for result in results])
    else:
        for result in (result for result in results if result.path):
            say(f"#{result.id} -> {result.path}")
    if errors := [result.error for result in results if result.error]:
        raise SortroomError("\n".join(errors))


COMMANDS = [search, show, status, export, analyze]
