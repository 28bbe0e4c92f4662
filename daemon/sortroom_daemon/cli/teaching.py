"""Commands about senders."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sortroom.words import name_key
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
    report_change,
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
@click.option(
    "--page", type=click.IntRange(1), help="Where the letterhead is.  [default: the first with print]"
)
@json_option
def learn(
    workspace: Workspace,
    files: tuple[Path, ...],
    sender: str,
    department: str | None,
    own: bool,
    box: Box | None,
    page: int | None,
    as_json: bool,
) -> None:
    """Teach a sender from a logo picture or a whole page, and file its waiting scans."""
    from sortroom import operations
    from sortroom.senders import OWN

    if own == bool(department):
        raise click.UsageError("Give either --department or --own.")
    room, user = workspace.acting()
    watch = progress("Checking the review pile")
    lesson = operations.teach(room, user, files, sender, department or OWN, box=box, page=page, watch=watch)
    if as_json:
        samples = [asdict(taken) for taken in lesson.samples]
        about = {"change": lesson.change.id, "new_department": lesson.change.new_department}
        return print_json({"samples": samples, "filed": lesson.filed, **about})
    for file, taken in zip(files, lesson.samples, strict=True):
        if taken.box:
            place = ",".join(f"{value:.3f}" for value in taken.box)
            sources = f"{'the letterhead and ' * taken.letterhead}the box {place}"
            say(f"Learned {taken.sender} from {sources} of {file}. It took this: {taken.sample}")
        else:
            say(f"Learned {taken.sender} from the letterhead of {file}.")
        if taken.rival:
            say(f"Warning: this logo also matches {taken.rival}. From now on it names neither by itself.")
    if lesson.waited:
        say(f"Filed {len(lesson.filed)} of {count(lesson.waited, 'waiting scan')}.")
    return report_change(room.config, replace(lesson.change, documents=[]), as_json=False)


@command()
@json_option
def discover(workspace: Workspace, as_json: bool) -> None:
    """Group the scans in review by logo and letterhead, so that each sender is named once."""
    import shlex

    from sortroom.mailroom import discovery
    from sortroom.work import tasks

    room = workspace.room()
    folder = discovery.pictures_folder(room.config)
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("group-*.jpg"):
        old.unlink()
    groups = []
    for number, group in enumerate(discovery.discover(room), 1):
        files, picture = (
            [room.index.document(id).path for id in group.documents],
            folder / f"group-{number}.jpg",
        )
        page, box = (group.mark.page or 1, group.mark.box) if group.mark else (1, None)
        picture.write_bytes(room.workers.call(tasks.render, files[0], page, 600, box))
        logo = ",".join(f"{value:.4f}" for value in (group.logo and box) or ())
        about = {"name": group.name, "documents": group.documents, "files": [*map(str, files)]}
        groups.append(about | {"picture": str(picture), "scan": str(files[0]), "box": logo})
        if not as_json:
            whose = f" from {group.name}" if group.name else ""
            say(f"Group {number}: {count(len(files), 'scan')}{whose}. See {picture}")
            for id, file in zip(group.documents, files, strict=True):
                say(f"  #{id} {room.config.relative(file)}")
            name = shlex.quote(group.name or "NAME")
            say(f"  sortroom learn {shlex.quote(str(files[0]))} --sender={name} --department NAME")
    if as_json:
        print_json(groups)
    elif not groups:
        say("No sender recurs among the scans in review.")


@command("import")
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
@json_option
def import_archive(workspace: Workspace, folder: Path, dry_run: bool, as_json: bool) -> None:
    """Index an archive laid out as DIR/<department>/[<sender>/], and learn its senders.

    The files stay where and as they are. It can be interrupted and run again.
    """
    from sortroom import operations

    room, user = workspace.acting()
    done = operations.import_archive(
        room, user, folder, dry_run=dry_run, reading=progress("Reading"), studying=progress("Learning")
    )
    if as_json:
        return print_json(asdict(done))
    lists = {"Skipped": done.skipped, "Looks misplaced": done.misplaced, "Not learnt": done.unlearnt}
    for title, reasons in lists.items():
        for subject, reason in sorted(reasons.items()):
            say(f"{title}: {subject}: {reason}")
    if done.senders:
        table(("sender", "department"), done.senders.items())
    index, learn = ("Would index", "learn") if dry_run else ("Indexed", "learnt")
    known = f" The index already had {done.known:,}." if done.known else ""
    return say(
        f"{index} {count(done.indexed, 'file')} and {learn} {count(len(done.senders), 'sender')}.{known}"
    )


@click.group(invoke_without_command=True)
@config_option
@json_option
@click.pass_context
def senders(context: click.Context, as_json: bool) -> None:
    """List the senders; or add, rename, move or forget one."""
    from sortroom.senders import read

    if context.invoked_subcommand:
        return
    index = context.obj.index()
    documents = index.counts("sender")
    rows: list[dict[str, Any]] = [
        {
            "id": sender.id,
            "sender": sender.name,
            "department": department,
            "samples": [
                str(s.path) for s in sender.samples if name_key(s.department) == name_key(department)
            ],
            "lessons": len(sender.lessons),
            "documents": documents.get(sender.name, 0),
        }
        for sender in read(index.config.logos).senders
        for department in sender.departments or [sender.department]
    ]
    if as_json:
        print_json(rows)
    elif rows:
        columns = ("sender", "department", "samples", "lessons", "documents")
        table(columns, ([(r | {"samples": len(r["samples"])})[column] for column in columns] for r in rows))
    else:
        say("No sender has been taught. `sortroom learn` teaches one.")


@command("add")
@click.argument("sender")
@click.argument("department")
def add_sender(workspace: Workspace, sender: str, department: str) -> None:
    """Add a sender without a logo, for a rule or a plugin to name."""
    from sortroom import operations

    room, user = workspace.acting()
    report_change(room.config, operations.add_sender(room, user, sender, department), as_json=False)


@command("rename")
@click.argument("sender")
@click.argument("name")
def rename_sender(workspace: Workspace, sender: str, name: str) -> None:
    """Rename a sender, in the index too. Filed scans keep their file names."""
    from sortroom import operations

    room, user = workspace.acting()
    change = operations.rename_sender(room, user, sender, name)
    say(f"{sender} is now {room.directory.spelled(name)}.")
    report_change(room.config, change, as_json=False)


@command("move")
@click.argument("sender")
@click.argument("department")
def move_sender(workspace: Workspace, sender: str, department: str) -> None:
    """Send a sender's future mail to another department."""
    from sortroom import operations

    room, user = workspace.acting()
    change = operations.move_sender(room, user, sender, department)
    say(f"Mail from {sender} now goes to {room.directory.require(sender).department}.")
    report_change(room.config, change, as_json=False)


@command("forget")
@click.argument("sender")
@click.option("--sample", help="Only the sample with this file name.")
def forget_sender(workspace: Workspace, sender: str, sample: str | None) -> None:
    """Delete a sender, or one of its samples. Its filed scans stay."""
    from sortroom import operations

    operations.forget_sender(*workspace.acting(), sender, Path(sample).name if sample else None)
    say(f"Forgot {f'one sample of {sender}' if sample else sender}.")


for each in (add_sender, rename_sender, move_sender, forget_sender):
    senders.add_command(each)

COMMANDS = [learn, discover, import_archive, senders]
