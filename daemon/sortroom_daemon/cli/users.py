"""Commands for the desk's accounts."""

from collections.abc import Callable
from contextlib import suppress

import click

from sortroom.errors import SortroomError
from sortroom_daemon.cli.common import (
    Workspace,
    command,
    config_option,
    count,
    json_option,
    print_json,
    say,
    table,
)

name_argument = click.argument("name")


def rights_options(function: Callable[..., None]) -> Callable[..., None]:
    function = click.option("--clerk", is_flag=True, help="Sees and files everything.")(function)
    return click.option("--department", "departments", multiple=True, help="One whose filed mail they see.")(
        function
    )


@click.group(invoke_without_command=True)
@config_option
@json_option
@click.pass_context
def users(context: click.Context, as_json: bool) -> None:
    """List the desk's users; or add, change or remove one."""
    if not context.invoked_subcommand:
        context.invoke(list_users, as_json=as_json)


@command("list")
@json_option
def list_users(workspace: Workspace, as_json: bool) -> None:
    """List the users, and the ids of their API tokens."""
    from sortroom.operations import accounts

    found = accounts.list_users(*workspace.acting())
    if as_json:
        return print_json(
            [
                {"name": a.name, "clerk": a.departments is None, "departments": a.departments or []}
                | {"tokens": [{"id": t.id, "label": t.label, "at": t.at} for t in tokens]}
                for a, tokens in found
            ]
        )
    rows = [
        (
            a.name,
            "everything" if a.departments is None else ", ".join(a.departments),
            ", ".join(f"{t.id} {t.label}".strip() for t in tokens),
        )
        for a, tokens in found
    ]
    return (
        table(("user", "sees", "tokens"), rows)
        if rows
        else say("There are no users. `sortroom users add` adds one.")
    )


def _warn(new: list[str]) -> None:
    for department in new:
        say(f"No folder, sender or rule names the department {department} yet.", err=True)


@command()
@name_argument
@rights_options
def add(workspace: Workspace, name: str, departments: tuple[str, ...], clerk: bool) -> None:
    """Add a user, and print the link with which they choose a password."""
    from sortroom.operations import accounts

    _warn(accounts.add_user(*workspace.acting(), name, departments, clerk=clerk))
    click.get_current_context().invoke(invite, name=name)


@command()
@name_argument
def invite(workspace: Workspace, name: str) -> None:
    """Print a new link with which a user chooses a password."""
    from sortroom.operations import accounts
    from sortroom_daemon.desk import access

    room, user = workspace.acting()
    token, address = accounts.invite(room, user, name), "(the desk's address)"
    with suppress(SortroomError):
        address = access.address(room.config)
    say(f"{name} chooses a password, once and within a week, at {address}/welcome?invitation={token}")


@command("set")
@name_argument
@rights_options
def set_rights(workspace: Workspace, name: str, departments: tuple[str, ...], clerk: bool) -> None:
    """Replace a user's rights."""
    from sortroom.operations import accounts

    _warn(accounts.set_rights(*workspace.acting(), name, departments, clerk=clerk))
    say(f"{name} now sees {'everything' if clerk else ', '.join(departments) or 'nothing'}.")


@command()
@name_argument
@click.option("--label", default="", help="What it is for.")
def token(workspace: Workspace, name: str, label: str) -> None:
    """Print a new API token with a user's rights."""
    from sortroom.operations import accounts

    say(accounts.add_token(*workspace.acting(), name, label))


@command()
@name_argument
@click.argument("id", required=False)
def revoke(workspace: Workspace, name: str, id: str | None) -> None:
    """Revoke the API token with this id, or else all of a user's tokens and sessions."""
    from sortroom.operations import accounts

    say(f"Revoked {count(accounts.revoke_tokens(*workspace.acting(), name, id), 'token')}.")


@command()
@name_argument
def remove(workspace: Workspace, name: str) -> None:
    """Remove a user, who is signed out at once."""
    from sortroom.operations import accounts

    accounts.remove_user(*workspace.acting(), name)
    say(f"Removed {name}.")


for each in (list_users, add, invite, set_rights, token, revoke, remove):
    users.add_command(each)
