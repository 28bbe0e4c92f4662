"""Commands about senders."""

from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sortroom_daemon.cli.common import (
    FILE,
    Workspace,
    box_option,
    command,
    config_option,
    count,
    json_option,
    print_json,
    progress,
    say,
    table,
)

if TYPE_CHECKING:
    from sortroom.findings import Box


@command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--sender", required=True, help="The sender's name.")
@click.option("--department", help="Where its mail goes.")
@click.option("--own", is_flag=True, help="This is your own logo, and never a sender's.")
@box_option
@json_option
def learn(
    workspace: Workspace,
    files: tuple[Path, ...],
    sender: str,
    department: str | None,
    own: bool,
    box: "Box | None",
    as_json: bool,
) -> None:
    """Teach a sender from a logo picture or a whole page, and file its waiting scans."""
    from sortroom import senders
    from sortroom.mailroom import revisiting, teaching

    if own == bool(department):
        raise click.UsageError("Give either --department or --own.")
    room, lessons = workspace.room(), []
    for file in files:
        lessons.append(lesson := teaching.learn(room, file, sender, department or senders.OWN, box))
        if not as_json:
            place = ",".join(f"{value:.3f}" for value in lesson.box)
            say(f"Learned {lesson.sender} from the box {place} of {file}. It took this: {lesson.sample}")
            if lesson.rival:
                say(f"Warning: this logo also matches {lesson.rival}. Scans that match both go to review.")
    waiting, checked = revisiting.recheck_all(room)
    filed = [d.id for d in progress(checked, len(waiting), "Checking the review pile") if d.status == "filed"]
    if as_json:
        print_json({"samples": [asdict(lesson) for lesson in lessons], "filed": filed})
    elif waiting:
        say(f"Filed {len(filed)} of {count(len(waiting), 'waiting scan')}.")


@command()
@json_option
def discover(workspace: Workspace, as_json: bool) -> None:
    """Group the scans in review by recurring logo, so that each sender is named once."""
    import shlex

    from sortroom.mailroom import teaching
    from sortroom.work import tasks

    room = workspace.room()
    folder = room.config.review / ".discovered"
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("group-*.jpg"):
        old.unlink()
    groups = []
    for number, group in enumerate(teaching.discover(room), 1):
        scan, picture = room.index.document(group.documents[0]).path, folder / f"group-{number}.jpg"
        picture.write_bytes(room.workers.call(tasks.render, scan, group.mark.page or 1, 600, group.mark.box))
        box = ",".join(f"{value:.4f}" for value in group.mark.box or ())
        groups.append({"documents": group.documents, "picture": str(picture), "scan": str(scan), "box": box})
        if not as_json:
            say(f"Group {number}: {count(len(group.documents), 'scan')}. See {picture}")
            say(f"  sortroom learn {shlex.quote(str(scan))} --box {box} --sender NAME --department NAME")
    if as_json:
        print_json(groups)
    elif not groups:
        say("No logo recurs among the scans in review.")


@click.group(invoke_without_command=True)
@config_option
@json_option
@click.pass_context
def senders(context: click.Context, as_json: bool) -> None:
    """List the senders; or rename, move or forget one."""
    from sortroom.senders import samples

    if context.invoked_subcommand:
        return
    index = context.obj.index()
    documents = index.counts("sender")
    rows = [
        {
            "sender": name,
            "department": department,
            "samples": [str(s.path) for s in group],
            "documents": documents.get(name, 0),
        }
        for (department, name), group in groupby(
            samples(index.config.logos), lambda s: (s.department, s.sender)
        )
    ]
    if as_json:
        print_json(rows)
    elif rows:
        columns = ("sender", "department", "samples", "documents")
        table(columns, ((r["sender"], r["department"], len(r["samples"]), r["documents"]) for r in rows))
    else:
        say("No sender has been taught. `sortroom learn` teaches one.")


@command("rename")
@click.argument("sender")
@click.argument("name")
def rename_sender(workspace: Workspace, sender: str, name: str) -> None:
    """Rename a sender, in the index too. Filed scans keep their file names."""
    from sortroom.mailroom import teaching

    say(f"{sender} is now {teaching.rename(workspace.room(), sender, name)}.")


@command("move")
@click.argument("sender")
@click.argument("department")
def move_sender(workspace: Workspace, sender: str, department: str) -> None:
    """Send a sender's future mail to another department."""
    from sortroom.senders import relocate

    relocate(workspace().logos, sender, department=department)
    say(f"Mail from {sender} now goes to {department}.")


@command("forget")
@click.argument("sender")
@click.option("--sample", help="Only the sample with this file name.")
def forget_sender(workspace: Workspace, sender: str, sample: str | None) -> None:
    """Delete a sender's samples. Its filed scans stay."""
    from sortroom.senders import forget

    forget(workspace().logos, sender, Path(sample).name if sample else None)
    say(f"Forgot {f'one sample of {sender}' if sample else sender}.")


for each in (rename_sender, move_sender, forget_sender):
    senders.add_command(each)

COMMANDS = [learn, discover, senders]
