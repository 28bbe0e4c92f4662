"""The one routine that moves a scan.

1. Commit the intent to the journal, and begin a hidden draft beside the target.
2. Claim the source by renaming it to a hidden name, so that a new file of the same name is safe.
3. Check that its bytes are still the ones that were analysed.
4. Publish it by filling the draft and renaming that to the target, never overwriting.
5. Commit the outcome.
6. Drop the claim, or keep it if its writer may not be done. Then drop the journal's entry.

Whatever stops this half-way, `_settle` finishes or undoes it from the entry and the files' hashes.
"""

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sqlalchemy import bindparam, delete, insert, select, update

from sortroom import posix
from sortroom.errors import SortroomError, Unavailable
from sortroom.filing import CLAIM_PREFIX, disk, keeping
from sortroom.filing.mounts import Mounts
from sortroom.hashing import holds, sha256
from sortroom.index import Index, recording
from sortroom.index.recording import Outcome
from sortroom.index.schema import documents, moves
from sortroom.jobs import Analysis
from sortroom.names import free_path
from sortroom.status import By, Status

_THIS = moves.c.token == bindparam("this")
_UNFINISHED = select(moves, documents.c.sha256).join(documents).order_by(moves.c.id)
_CHANGE, _FORGET = update(moves).where(_THIS), delete(moves).where(_THIS)


class Changed(SortroomError):
    """The file is gone, or no longer holds the bytes that were analysed. Nothing was moved."""


@dataclass(frozen=True)
class _Entry:
    document: int
    source: Path
    target: Path
    token: str
    sha256: str
    outcome: Outcome

    @property
    def claim(self) -> Path:
        return self.source.with_name(CLAIM_PREFIX + self.token)

    @property
    def draft(self) -> Path:
        return self.target.with_name(f".sortroom-draft-{self.token}")


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


class Filer:
    def __init__(self, index: Index) -> None:
        self._index, self._config, self._database = index, index.config, index.database
        self.mounts = Mounts(index.config)
        self.stuck: dict[int, str] = {}
        """Documents whose interrupted move cannot yet be settled, and why."""

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Hold the filing lock, with interrupted moves settled. A disk's errors become Unavailable."""
        try:
            with posix.locked(self._config.private / "filing.lock"):
                self._recover()
                yield
        except OSError as error:
            raise Unavailable(_explain(error)) from error

    def move(
        self,
        source: Path,
        digest: str,
        wanted: Path,
        outcome: Outcome,
        document: int | Mapping[str, Any],
        analysis: Analysis | None = None,
    ) -> int:
        """During a turn, move a file and record it. `document` is an id, or the columns of a new one."""
        if isinstance(document, int) and document in self.stuck:
            raise Unavailable(self.stuck[document])
        target = self._free(wanted, document if isinstance(document, int) else None)
        entry = self._intend(source, digest, target, outcome, document, analysis)
        try:
            disk.begin(entry.draft, self._config)
            self._claim(entry)
            self._publish(entry)
        except BaseException as error:
            with suppress(OSError, Unavailable):  # then a later turn does it
                self._settle(entry, committed=False)
            if isinstance(error, OSError) and not error.filename:
                error.filename = str(entry.target.parent)
            raise
        self._commit(entry)
        self._release(entry)
        return entry.document

    def _free(self, wanted: Path, document: int | None) -> Path:
        """A path with no file, and with no other record: that one's file may only have been taken out."""
        self.mounts.require(wanted.parent)
        disk.make_folders(wanted.parent, self._config)
        return free_path(wanted, lambda path: any(held.id != document for held in self._index.at_path(path)))

    def _intend(
        self,
        source: Path,
        digest: str,
        target: Path,
        outcome: Outcome,
        document: int | Mapping[str, Any],
        analysis: Analysis | None,
    ) -> _Entry:
        relative = self._config.relative
        with self._database.write() as connection:
            id = document if isinstance(document, int) else recording.add_document(connection, document)
            if analysis:
                recording.store_analysis(connection, id, analysis)
            entry = _Entry(id, source, target, uuid.uuid4().hex, digest, outcome)
            row = {"source": Path(relative(source)), "target": relative(target), "outcome": vars(outcome)}
            connection.execute(
                insert(moves), {**row, "document_id": id, "token": entry.token, "committed": False}
            )
        return entry

    def _claim(self, entry: _Entry) -> None:
        try:
            os.rename(entry.source, entry.claim)
        except FileNotFoundError:
            raise Changed(f"{entry.source} is no longer there.") from None

    def _publish(self, entry: _Entry) -> None:
        changed = Changed(f"{entry.source} has changed since it was read.")
        if entry.claim.is_symlink() or not entry.claim.is_file():
            raise changed
        closed, version = self._is_closed(entry), _version(entry.claim)
        if sha256(entry.claim) != entry.sha256:
            raise changed
        disk.publish(entry.claim, entry.draft, entry.target, entry.sha256, self._config, link=closed)
        if _version(entry.claim) != version:  # its writer was not done after all
            os.rename(entry.target, entry.draft)
            raise changed

    def _is_closed(self, entry: _Entry) -> bool:
        """Whether no writer can reach the claim any more. Only in an inbox is there reason to doubt it."""
        arriving = any(entry.source.is_relative_to(inbox.path) for inbox in self._config.inbox)
        return not arriving or posix.has_writer(entry.claim) is False

    def _commit(self, entry: _Entry) -> None:
        with self._database.write() as connection:
            recording.conclude(connection, entry.document, self._config.relative(entry.target), entry.outcome)
            connection.execute(_CHANGE, {"this": entry.token, "committed": True})

    def _release(self, entry: _Entry) -> None:
        kept = keeping.place_for(entry.source, entry.token)
        if os.path.lexists(entry.claim):
            if entry.target.exists() and entry.claim.samefile(entry.target):
                os.unlink(entry.claim)
            elif not self._is_closed(entry):
                keeping.hide(entry.claim, kept)
            elif sha256(entry.claim) == entry.sha256:
                os.unlink(entry.claim)
            else:  # written to since it was copied: these bytes are a new scan
                disk.put_back(entry.claim, entry.source)
            posix.sync(entry.source.parent)
        if os.path.lexists(kept):
            keeping.watch(self._config, self._database, entry.document, kept, entry.source, entry.sha256)
        with self._database.write(durable=False) as connection:
            connection.execute(_FORGET, {"this": entry.token})

    def _settle(self, entry: _Entry, *, committed: bool) -> None:
        if not committed:
            for folder in (entry.source.parent, entry.target.parent):
                self.mounts.require(folder)
            if holds(entry.target, entry.sha256):
                disk.abandon(entry.draft)
            elif self._may_be_delivered(entry):
                entry = self._divert(entry)
            else:
                return self._undo(entry)
            self._commit(entry)
        return self._release(entry)

    def _may_be_delivered(self, entry: _Entry) -> bool:
        """With neither draft nor target, it was published and taken out, or a power cut lost the draft."""
        published = entry.target.is_relative_to(self._config.departments) and not os.path.lexists(entry.draft)
        return (published or entry.outcome.actor == By.RECOVERY) and holds(entry.claim, entry.sha256)

    def _divert(self, entry: _Entry) -> _Entry:
        """Publish it in review instead, since filing it again could give the department a second copy."""
        if entry.outcome.actor != By.RECOVERY:
            department = entry.target.relative_to(self._config.departments).parts[0]
            reason = f"its move to {department} was interrupted, and {department} may have taken it already"
            columns = {
                "status": Status.REVIEW,
                "department": None,
                "decided_by": By.RECOVERY,
                "reason": reason,
            }
            outcome = replace(entry.outcome, event=Status.REVIEW, actor=By.RECOVERY, undoes=None)
            entry = replace(entry, outcome=replace(outcome, columns=outcome.columns | columns))
        disk.abandon(entry.draft)
        entry = replace(entry, target=self._free(self._config.review / entry.target.name, entry.document))
        with self._database.write() as connection:
            row = {"target": self._config.relative(entry.target), "outcome": vars(entry.outcome)}
            connection.execute(_CHANGE, {"this": entry.token, **row})
        disk.begin(entry.draft, self._config)
        disk.publish(entry.claim, entry.draft, entry.target, entry.sha256, self._config, link=False)
        return entry

    def _undo(self, entry: _Entry) -> None:
        if os.path.lexists(entry.claim):
            if entry.target.exists() and entry.target.samefile(entry.claim):  # published, then written to
                os.unlink(entry.target)
            disk.put_back(entry.claim, entry.source)
        disk.abandon(entry.draft)
        with self._database.write() as connection:
            connection.execute(_FORGET, {"this": entry.token})
            recording.withdraw(connection, entry.document)

    def has_unfinished(self) -> bool:
        """Whether the next turn has anything to settle."""
        with self._database.read() as connection:
            return bool(self.stuck or connection.execute(_UNFINISHED).first())

    def _recover(self) -> None:
        with self._database.read() as connection:
            rows = connection.execute(_UNFINISHED).all()
        root, stuck = self._config.root, {}
        for row in rows:
            source, target, outcome = root / row.source, root / row.target, Outcome(**row.outcome)
            try:
                entry = _Entry(row.document_id, source, target, row.token, row.sha256, outcome)
                self._settle(entry, committed=row.committed)
            except (OSError, Unavailable) as error:
                stuck[row.document_id] = _explain(error)
        self.stuck = stuck

    def return_strays(self, claims: Iterable[Path]) -> None:
        """During a turn, put back the claims that the journal does not know, as after a restore."""
        with self._database.read() as connection:
            tokens = set(connection.scalars(select(moves.c.token)))
        for claim in claims:
            token = claim.name.removeprefix(CLAIM_PREFIX)
            if token not in tokens and claim.exists():
                disk.put_back(claim, claim.with_name(f"recovered-{token[:8]}"))


def _explain(error: OSError | Unavailable) -> str:
    if not (isinstance(error, OSError) and error.filename):
        return str(error)
    path = Path(os.fsdecode(error.filename))
    return f"{path.parent if path.name.startswith('.sortroom-') else path}: {error.strerror}"
