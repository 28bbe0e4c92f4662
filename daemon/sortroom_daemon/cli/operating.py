"""Commands that set up and run the daemon."""

import sys
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sortroom.errors import SortroomError
from sortroom_daemon.cli.common import Workspace, command, count, json_option, print_json, say, table

if TYPE_CHECKING:
    from sortroom.config import Config
    from sortroom.index import Document
    from sortroom_daemon.pulse import Pulse

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", type=FOLDER, default=".")
def init(folder: Path) -> None:
    """Write a commented config.yaml and make the folders."""
    from sortroom_daemon import starter

    config, written = starter.init(folder)
    order = config.date_order or "unset"
    say(f"{'Wrote' if written else 'Kept'} {config.root / 'config.yaml'}, with date_order {order}.")
    say(
        "Next, in that folder: start `sortroom run`, drop scans into inbox/ and open the link that it prints."
    )


@command()
@click.option("--once", is_flag=True, help="Drain the inbox, finish indexing and exit.")
@json_option
def run(workspace: Workspace, once: bool, as_json: bool) -> None:
    """Watch the inbox and file what arrives, and serve the review desk."""
    from rich.console import Console
    from rich.progress import Progress

    from sortroom_daemon import logs
    from sortroom_daemon.service.running import Daemon

    configs: list[Config] = []
    placed: Counter[str] = Counter()
    console, began = Console(stderr=True), time.monotonic()

    def load() -> Config:
        configs[:] = [workspace()]
        logs.configure(configs[0])
        return configs[0]

    def on_placed(document: Document, pulse: Pulse) -> None:
        logs.placed(document, configs[0])
        placed[document.status] += 1
        title = "Filing" if pulse.waiting > 1 else "Indexing"
        bar.update(task, description=title, completed=placed.total(), total=placed.total() + pulse.waiting)

    with Progress(console=console, transient=True, disable=not (once and console.is_terminal)) as bar:
        task = bar.add_task("Filing", total=None)
        Daemon(load, on_placed).run(once=once)
    seconds = round(time.monotonic() - began, 1)
    if as_json:
        print_json({"scans": placed.total(), **placed, "seconds": seconds})
    elif once:
        parts = "".join(f", {number} {status}" for status, number in placed.most_common())
        say(f"{count(placed.total(), 'scan')} in {seconds} s{parts}.")


@click.command()
@click.argument("folder", type=FOLDER, default="demo")
@click.pass_context
def demo(context: click.Context, folder: Path) -> None:
    """Draw fictional mail into a new workspace, and run on it."""
    from sortroom_daemon import demonstration

    context.obj.path = demonstration.prepare(folder, say)
    context.invoke(run)


@command()
def desk(workspace: Workspace) -> None:
    """Print the link that signs in to the review desk."""
    from sortroom_daemon.desk import access

    say(access.link(workspace()))


@command()
@json_option
def doctor(workspace: Workspace, as_json: bool) -> None:
    """Check folders, rights, disk, database, OCR and plugins, and say how to fix each."""
    from sortroom_daemon import diagnosis

    checks = list(diagnosis.examine(workspace))
    if as_json:
        print_json([asdict(check) for check in checks])
    else:
        table(("", "", ""), ((c.level, c.subject, f"{c.finding} {c.fix}") for c in checks))
    sys.exit(any(check.level == "FAIL" for check in checks))


@command()
def service(workspace: Workspace) -> None:
    """Print a systemd unit that runs this workspace as the current user."""
    from sortroom_daemon import starter

    click.echo(starter.unit(workspace(), workspace.path, Path(sys.argv[0])), nl=False)


@command()
@click.argument("folder", type=FOLDER)
def backup(workspace: Workspace, folder: Path) -> None:
    """Write a consistent copy of the index and the logos into a new folder."""
    from sortroom.mailroom import backups

    backups.backup(workspace.room(), folder)
    say(f"Wrote sortroom.db and logos/ to {folder}. The scans themselves are not in it.")


@command()
def worker(workspace: Workspace) -> None:
    """Analyse scans for a daemon on another machine."""
    from sortroom_daemon import cluster

    cluster.work(workspace())


@command("copy-index")
@click.argument("url")
def copy_index(workspace: Workspace, url: str) -> None:
    """Copy the index into the empty database at URL, such as PostgreSQL."""
    from contextlib import closing

    from sortroom.index import copying
    from sortroom.index.database import Database
    from sortroom_daemon.pulse import is_running

    index = workspace.index()
    if is_running(index.config):
        raise SortroomError(
            "Stop the daemon first: what it files from now on would be missing from the copy."
        )
    with closing(Database(index.config, url)) as target:
        copied = copying.copy(index.database, target)
    say(f"Copied {count(copied, 'document')}. Set `database` in config.yaml to use them.")


COMMANDS = [init, run, desk, demo, doctor, service, backup, worker, copy_index]
