"""What the commands share: the workspace, common options and output."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sortroom.words import printable

if TYPE_CHECKING:
    from sortroom.config import Config
    from sortroom.findings import Box
    from sortroom.index import Index
    from sortroom.mailroom import Mailroom
    from sortroom.operations import Change, User
    from sortroom.operations.acting import Watch

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Workspace:
    """Opens the parts of the workspace that a command asks for. Calling it gives the config."""

    path = Path("config.yaml")

    def __call__(self) -> Config:
        from sortroom import configfile

        return configfile.load(self.path)

    def index(self) -> Index:
        from sortroom.index import Index

        return click.get_current_context().with_resource(Index(self.path))

    def room(self) -> Mailroom:
        from sortroom.mailroom import Mailroom

        return click.get_current_context().with_resource(Mailroom(self()))

    def acting(self) -> tuple[Mailroom, User]:
        """What every operation takes first."""
        from sortroom.operations import User

        return self.room(), User.local()


def _use_config(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path:
        context.ensure_object(Workspace).path = path


def _parse_box(_: click.Context, __: click.Parameter, text: str | None) -> Box | None:
    from sortroom.findings import parse_box

    return parse_box(text) if text else None


config_option = click.option(
    "--config",
    type=click.Path(path_type=Path),
    callback=_use_config,
    expose_value=False,
    is_eager=True,
    help="The config file, or its folder.  [default: ./config.yaml]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
box_option = click.option(
    "--box", callback=_parse_box, metavar="X,Y,W,H", help="Where the logo is, in fractions of the page."
)


def command(name: str | None = None, **options: Any) -> Callable[[Callable[..., None]], click.Command]:
    """A command that takes --config, and gets the workspace as its first argument."""
    return lambda function: click.command(name, **options)(config_option(click.pass_obj(function)))


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, default=str))


def say(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Fitted to a terminal. A pipe gets whole values, one row a line."""
    cells = [["" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        cells = [list(columns), *cells] if any(columns) else cells
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            click.echo("  ".join(map(str.ljust, row, widths, strict=False)).rstrip())
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    grid = Table(
        *(Column(c, overflow="fold") for c in columns), box=None, show_header=any(columns), pad_edge=False
    )
    for row in cells:
        grid.add_row(*map(Text, row))
    Console().print(grid)


def progress(title: str) -> Watch:
    def watch(results: Iterable[Any], total: int) -> Iterable[Any]:
        from rich.console import Console
        from rich.progress import track

        console = Console(stderr=True)
        return track(results, title, total, console=console, transient=True, disable=not console.is_terminal)

    return watch


def report_change(config: Config, change: Change, as_json: bool, closing: str = "This is {}.") -> None:
    if change.new_department:
        say(f"{change.new_department} is a new department.", err=as_json)
    if as_json:
        return print_json(change.as_json())
    for document in change.documents:
        say(f"{document.status} #{document.id} -> {config.relative(document.path)} ({document.reason})")
    return say(closing.format(change.summary)) if change.summary else None


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
