"""Backing up the index and the senders."""

import shutil
from contextlib import closing
from pathlib import Path

from sortroom import posix
from sortroom.errors import SortroomError
from sortroom.index import copying
from sortroom.index.database import Database
from sortroom.mailroom.room import Mailroom


def backup(room: Mailroom, folder: Path) -> None:
    """Write `sortroom.db` and `logos/` into a new folder, which appears only once it is whole."""
    folder, config, database = folder.absolute(), room.config, room.index.database
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SortroomError(f"{folder} is not empty. Name a new folder.")
    if any(folder.is_relative_to(p) for p in (config.logos, *(inbox.path for inbox in config.inbox))):
        raise SortroomError(f"{folder} lies in a folder that Sortroom watches. Name another.")
    draft = folder.with_name(f".{folder.name}.unfinished")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(0o700, parents=True)
    if database.is_sqlite:
        database.snapshot(draft / "sortroom.db")
    else:
        with closing(Database(config, f"sqlite:///{draft / 'sortroom.db'}")) as target:
            copying.copy(database, target)
    if config.logos.is_dir():
        shutil.copytree(config.logos, draft / "logos")
    (draft / "logos").mkdir(exist_ok=True)
    for path in (draft / "sortroom.db", draft):
        posix.grant(path, *config.database_rights)
    draft.replace(folder)
