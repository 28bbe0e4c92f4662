"""The checks of `sortroom doctor`."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sortroom import imap, posix, senders
from sortroom.config import Config
from sortroom.errors import SortroomError
from sortroom.filing.mounts import Mounts
from sortroom.index import Index
from sortroom.words import name_key
from sortroom.work import tasks
from sortroom.work.pool import Pool
from sortroom_daemon import pulse

LOW_DISK_BYTES = 10**9  # the largest scan by default


@dataclass(frozen=True)
class Check:
    level: str
    """ok, note or FAIL."""
    subject: str
    finding: str
    fix: str = ""


def examine(load: Callable[[], Config]) -> Iterator[Check]:
    try:
        config = load()
    except SortroomError as error:
        yield Check("FAIL", "config", str(error))
        return
    yield Check("ok", "config", f"The workspace is {config.root}.")
    for subject, checks in (
        ("folders", _folders),
        ("database", _database),
        ("mail", _mailboxes),
        ("plugins", _plugins),
        ("rules", _rules),
        ("daemon", _daemon),
    ):
        try:
            yield from checks(config)
        except (SortroomError, OSError) as error:
            yield Check("FAIL", subject, f"{error}")
    yield from _reading(config)


def _folders(config: Config) -> Iterator[Check]:
    folders = [("workspace", config.root), *(("inbox", inbox.path) for inbox in config.inbox)]
    folders += config.folders.items()
    yield from (_folder(config, *each) for each in folders)
    below = [path for inbox in config.inbox for path in inbox.path.glob("[!.@]*/")]
    checks = (_folder(config, "folder", path) for path in (*below, *config.departments.glob("[!.@]*/")))
    yield from (check for check in checks if check.level != "ok")
    if config.file_group:
        with tempfile.NamedTemporaryFile(dir=config.root, prefix=".") as probe:
            try:
                posix.grant(Path(probe.name), config.file_mode, config.file_group)
            except KeyError, OSError:
                fix = "Create the group, and add the user that runs Sortroom to it."
                yield Check("FAIL", "file_group", f"Files cannot be given to {config.file_group}.", fix)


def _folder(config: Config, subject: str, folder: Path) -> Check:
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    try:
        Mounts(config).require(folder)
        tempfile.NamedTemporaryFile(dir=nearest, prefix=".").close()
    except SortroomError as error:
        return Check("FAIL", subject, f"{error}.")
    except OSError as error:
        fix = "Mount it, or let the user that runs Sortroom write there."
        return Check("FAIL", subject, f"{nearest} cannot be written: {error.strerror}.", fix)
    free = shutil.disk_usage(nearest).free
    finding = (
        f"{folder} {'is writable' if nearest == folder else 'will be made'}, with {free / 1e9:.1f} GB free."
    )
    return (
        Check("note", subject, finding, "Free some space.")
        if free < LOW_DISK_BYTES
        else Check("ok", subject, finding)
    )


def _database(config: Config) -> Iterator[Check]:
    with Index(config) as index:
        database = index.database
        with database.write():
            pass
        with database.read() as connection:
            verdict = (
                connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() if database.is_sqlite else "ok"
            )
        if verdict != "ok":
            yield Check("FAIL", "database", f"{database.name} is damaged: {verdict}.", "Restore a backup.")
        elif database.is_sqlite and posix.on_network(os.stat(database.name).st_dev):
            yield Check("FAIL", "database", f"{database.name} is on a share.", "Put it on a local disk.")
        else:
            yield Check("ok", "database", f"{database.name} holds {sum(index.counts().values())} documents.")


def _mailboxes(config: Config) -> Iterator[Check]:
    for name, settings in ((inbox.name, inbox.imap) for inbox in config.inbox if inbox.imap):
        try:
            with imap.opened(settings, config.root, readonly=True) as folder:
                count = len(folder.uids())
            yield Check("ok", "mail", f"{name}: {settings.folder} on {settings.host} holds {count} messages.")
        except SortroomError as error:
            yield Check("FAIL", "mail", f"{name}: {error}.", "Only this inbox waits, and nothing is lost.")


def _plugins(config: Config) -> Iterator[Check]:
    with closing(Pool(config)) as pool:
        reports = pool.call(tasks.report)
    for report in reports:
        if report.problem:
            yield Check(
                "FAIL", "plugins", f"{report.name}: {report.problem}.", f"Mend or remove {report.source}."
            )
    yield Check("ok", "plugins", ", ".join(report.name for report in reports if not report.problem))


def _rules(config: Config) -> Iterator[Check]:
    directory = senders.read(config.logos)
    for number, rule in enumerate(config.rules, 1):
        for name in (n for key, each in rule.when.every if key == "sender" for n in each.equals):
            if not (sender := directory.named(name)):
                fix = "Mend its spelling, teach it, or add it with `sortroom senders add`."
                yield Check("FAIL", "rules", f"Rule {number} names {name!r}, which is no sender.", fix)
            elif name_key(sender.name) != name_key(name):
                finding = f"Rule {number} names {name!r}, and still applies to it as {sender.name!r}."
                yield Check("note", "rules", finding, "Write the new name.")


def _daemon(config: Config) -> Iterator[Check]:
    if not pulse.is_running(config):
        yield Check("note", "daemon", "It is not running.", "Start `sortroom run`.")
        return
    pauses = [Check("FAIL", "daemon", f"Paused: {reason}.") for reason in pulse.published_pauses(config)]
    yield from pauses or [Check("ok", "daemon", "It is running.")]


def _reading(config: Config) -> Iterator[Check]:
    if program := shutil.which("tesseract"):
        yield Check("ok", "OCR", f"Tesseract is {program}.")
    else:
        yield Check(
            "note",
            "OCR",
            "Full text is read by PP-OCR.",
            "Install Tesseract (tesseract-ocr), which reads letters faster.",
        )
    if not config.date_order:
        yield Check(
            "note", "dates", "A date such as 03/04/2024 may stay unread.", "Set date_order in config.yaml."
        )
    if names := senders.read(config.logos).senders:
        yield Check("ok", "senders", f"{len(names)} taught.")
    else:
        yield Check(
            "note", "senders", "None is taught, so scans go to review.", "Run `sortroom discover` or `learn`."
        )
