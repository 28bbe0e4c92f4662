"""Commands that make new documents from the pages of others."""

import click

from sortroom_daemon.cli.common import Workspace, command, json_option, report_change

id_argument = click.argument("id", type=int)


@command()
@id_argument
@click.argument("pages", nargs=-1, type=int)
@json_option
def split(workspace: Workspace, id: int, pages: tuple[int, ...], as_json: bool) -> None:
    """Cut a document before each of these pages, or where cuts have been proposed."""
    from sortroom import operations

    room, user = workspace.acting()
    report_change(room.config, operations.split(room, user, id, pages), as_json)


@command()
@click.argument("ids", nargs=-1, type=int, required=True)
@click.option("--collate", is_flag=True, help="They are a feeder's fronts, and its backs in reverse.")
@json_option
def merge(workspace: Workspace, ids: tuple[int, ...], collate: bool, as_json: bool) -> None:
    """Join documents into one, in this order."""
    from sortroom import operations

    room, user = workspace.acting()
    report_change(room.config, operations.merge(room, user, ids, collate=collate), as_json)


@command()
@id_argument
@click.argument("pages", nargs=-1, type=int)
@click.option("--degrees", type=int, default=90, show_default=True, help="Clockwise: 90, 180 or 270.")
@json_option
def turn(workspace: Workspace, id: int, pages: tuple[int, ...], degrees: int, as_json: bool) -> None:
    """Turn these pages of a document, or all of them."""
    from sortroom import operations

    room, user = workspace.acting()
    report_change(room.config, operations.turn_pages(room, user, id, pages, degrees), as_json)


@command("drop-pages")
@id_argument
@click.argument("pages", nargs=-1, type=int, required=True)
@json_option
def drop_pages(workspace: Workspace, id: int, pages: tuple[int, ...], as_json: bool) -> None:
    """Leave these pages out of a document."""
    from sortroom import operations

    room, user = workspace.acting()
    report_change(room.config, operations.drop_pages(room, user, id, pages), as_json)


COMMANDS = [split, merge, turn, drop_pages]
