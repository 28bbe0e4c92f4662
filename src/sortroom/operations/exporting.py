"""Handing documents out: as they are, or as searchable PDFs. Nothing changes, so there is nothing to undo."""

import logging
import os
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from sortroom import posix
from sortroom.errors import NotFound, SortroomError, Unavailable
from sortroom.filing import disk
from sortroom.hashing import sha256
from sortroom.mailroom import Mailroom, audit, copies
from sortroom.names import free_path, pdf_name
from sortroom.operations.acting import User, Watch, unwatched
from sortroom.operations.rights import Sight

log = logging.getLogger("sortroom")


@dataclass(frozen=True)
class Exported:
    id: int
    path: Path | None = None
    error: str | None = None
    """Why nothing was written."""


def export(
    room: Mailroom,
    user: User,
    ids: int | Iterable[int],
    folder: Path | str,
    *,
    searchable: bool = False,
    watch: Watch = unwatched,
) -> list[Exported]:
    """A name that is taken gets a counter. One document's error does not stop the others."""

    def attempt(id: int) -> Exported:
        try:
            return Exported(id, _export(room, user, id, Path(folder), searchable))
        except OSError as error:
            return Exported(id, error=f"Document {id} was not written to {folder}: {error.strerror}.")
        except SortroomError as error:
            return Exported(id, error=str(error))

    _check(room, Path(folder))
    each = [*dict.fromkeys([ids] if isinstance(ids, int) else ids)]
    return list(watch(room.each(attempt, each), len(each)))


def open_searchable(room: Mailroom, user: User, id: int) -> tuple[str, BinaryIO]:
    """A name for a document's searchable copy, and the copy, which is gone once it is closed."""
    document = Sight(room.index, user).document(id)
    try:
        copy = copies.make(room, document, room.workers)
    except NotFound:
        raise
    except SortroomError as error:
        kind = Unavailable if isinstance(error, Unavailable) else SortroomError
        raise kind(f"Document {id} ({document.path.name}) cannot be made searchable: {error}") from None
    log.info("%s took a searchable copy of document %d", user.name, id)
    return pdf_name(document.path.name), copy


def _check(room: Mailroom, folder: Path) -> None:
    config = room.config
    inboxes = (inbox.path for inbox in config.inbox)
    for own in (*inboxes, *audit.output_folders(config), *config.folders.values()):
        if folder.resolve().is_relative_to(own.resolve()):
            raise SortroomError(
                f"{folder} lies in {own}, where exports would be taken for scans. Choose another folder."
            )


def _export(room: Mailroom, user: User, id: int, folder: Path, searchable: bool) -> Path:
    document = Sight(room.index, user).document(id)
    mode = room.file_of(document).stat().st_mode & 0o666 | 0o600  # as `cp` does: no more open than the scan
    name, content = open_searchable(room, user, id) if searchable else (document.path.name, None)
    draft = folder / f".sortroom-draft-{uuid.uuid4().hex}"
    try:
        with content or document.path.open("rb") as source:
            folder.mkdir(parents=True, exist_ok=True)
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
                shutil.copyfileobj(source, file)
        posix.sync(draft)
        if not searchable and sha256(draft) != document.sha256:
            raise NotFound(f"The file of document {id} changed while it was exported. Run `sortroom verify`.")
        while True:
            with suppress(FileExistsError):  # another thread or program was quicker
                disk.rename_new(draft, target := free_path(folder / name))
                return target
    finally:
        with suppress(FileNotFoundError, NotADirectoryError):
            draft.unlink()
