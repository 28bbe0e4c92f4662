"""Bringing each message of an IMAP folder into its inbox, exactly once.

1. Download it to a hidden draft in the inbox, and sync that.
2. Commit its UID, its hash and the draft's name.
3. Rename the draft, so that it arrives like any other file.
4. Mark it on the server, or move it there.

After a kill, a draft with a record goes on from step 3, and one without is removed. A message whose UID has
changed is downloaded again, and known by its hash.
"""

import hashlib
import os
import uuid
from collections.abc import Callable
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING

from sortroom import posix
from sortroom.config import Inbox
from sortroom.filing import MAIL_PREFIX, disk
from sortroom.filing.mounts import Mounts
from sortroom.index import Index, mailboxes
from sortroom.names import free_path

if TYPE_CHECKING:
    from sortroom.imap import Folder

BATCH = 50  # messages that are marked at a time


class Fetcher:
    def __init__(self, index: Index, inbox: Inbox) -> None:
        assert inbox.imap
        self._config, self._database, self._folder = index.config, index.database, inbox.path
        self._mailbox = f"{inbox.imap.user}@{inbox.imap.host.lower()}/{inbox.imap.folder}"

    def settle(self) -> None:
        """Finish what a kill has left. This needs no server."""
        for draft in self._folder.glob(f"{MAIL_PREFIX}*"):
            with self._database.read() as connection:
                is_recorded = mailboxes.has_draft(connection, draft.name)
            if is_recorded:
                self._deliver(draft)
            else:
                draft.unlink()

    def fetch(self, folder: Folder, should_stop: Callable[[], bool]) -> list[int]:
        """Take all that is new. Returns the UIDs of the messages that are too large, and stay."""
        Mounts(self._config).require(self._folder)
        with self._database.read() as connection:
            known = mailboxes.fetched(connection, self._mailbox, folder.validity)
        too_large = []
        for batch in batched((uid for uid in folder.uids() if not known.get(uid)), BATCH, strict=False):
            safe = [uid for uid in batch if uid in known]
            for uid, size in folder.sizes([uid for uid in batch if uid not in known]).items():
                if size > self._config.limits.megabytes * 1e6:
                    too_large.append(uid)
                elif not should_stop() and self._download(folder, uid):
                    safe.append(uid)
            if safe:
                folder.mark(safe)
                with self._database.write(durable=False) as connection:
                    mailboxes.mark(connection, self._mailbox, folder.validity, safe)
            if should_stop():
                break
        return too_large

    def _download(self, folder: Folder, uid: int) -> bool:
        """False if somebody has removed it from the folder meanwhile."""
        draft, digest = self._folder / f"{MAIL_PREFIX}{uuid.uuid4().hex}", hashlib.sha256()
        try:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                for block in folder.blocks(uid):
                    file.write(block)
                    digest.update(block)
        except LookupError:
            draft.unlink()
            return False
        posix.sync(draft)
        posix.sync(self._folder)
        with self._database.write() as connection:
            is_new = not mailboxes.has_bytes(connection, self._mailbox, digest.hexdigest())
            name = draft.name if is_new else None
            mailboxes.add(connection, self._mailbox, folder.validity, uid, digest.hexdigest(), name)
        if is_new:
            self._deliver(draft)
        else:
            draft.unlink()
        return True

    def _deliver(self, draft: Path) -> None:
        disk.rename_new(draft, free_path(draft.with_name(f"message-{draft.name[-12:]}.eml")))
