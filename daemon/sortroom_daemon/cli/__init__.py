"""The command line. Commands import what they need when they run, so that each starts quickly."""

import atexit
import gc
import os
import sys
from pathlib import Path

import click

from sortroom.errors import SortroomError
from sortroom_daemon.cli import asking, correcting, extending, operating, rearranging, teaching, users
from sortroom_daemon.cli.common import Workspace, config_option, say

YOUNG_OBJECTS = 100_000
SECTIONS = {
    "Run": [*operating.COMMANDS, users.users],
    "Senders": teaching.COMMANDS,
    "Ask": asking.COMMANDS,
    "Correct": correcting.COMMANDS,
    "Pages": rearranging.COMMANDS,
    "Extend": extending.COMMANDS,
}


class _Commands(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, cmd_name) or extending.plugin_commands(
            ctx.ensure_object(Workspace)
        ).get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(str(command.name), command.get_short_help_str(90)) for command in commands]
                )


@click.group(
    cls=_Commands,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Plugins can add commands: `sortroom plugins` lists them.",
)
@config_option
@click.version_option(package_name="sortroom")
@click.pass_context
def sortroom(context: click.Context) -> None:
    """Files scans by their sender, and keeps an index of them. Start with `sortroom init`."""
    context.ensure_object(Workspace)


def main() -> None:
    # Imports make many objects and no garbage, so collecting them early or at exit only delays a command.
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads every installed package's metadata
    try:
        sortroom()
    except SortroomError as error:
        for line in f"Error: {error}".split("\n"):
            say(line, err=True)
        sys.exit(error.exit_code)
    except OSError as error:
        place = (
            f"{Path(os.fsdecode(error.filename))}: " if isinstance(error.filename, str | bytes | Path) else ""
        )
        say(
            f"Error: {place}{error.strerror or error}. `sortroom doctor` checks folders and rights.", err=True
        )
        sys.exit(1)
