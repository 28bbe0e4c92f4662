"""Who acts, and the record of each change."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from sortroom import posix
from sortroom.errors import SortroomError
from sortroom.index import Document, changes
from sortroom.index.changes import Kind
from sortroom.index.documents import as_json
from sortroom.mailroom import Mailroom
from sortroom.names import require_folder_name, safe_name
from sortroom.words import storable

NAMED_DOCUMENTS = 5  # in a summary; more are counted

Watch = Callable[[Iterable[Any], int], Iterable[Any]]
"""Is given results as they come, and their number: to show progress, or to stop waiting."""


def unwatched(results: Iterable[Any], total: int) -> Iterable[Any]:
    return results


@dataclass(frozen=True)
class User:
    name: str
    departments: tuple[str, ...] | None = None
    """A member's. None for whoever sees them all."""
    is_owner: bool = True
    """Whether they manage the accounts, as anyone does who can open the workspace itself."""

    @property
    def is_clerk(self) -> bool:
        return self.departments is None

    @classmethod
    def local(cls) -> Self:
        """Whoever runs this process."""
        return cls(storable(posix.login_name()))


OWNER = User("owner")
"""Whoever has the desk's secret."""


@dataclass(frozen=True)
class Change:
    id: int | None
    """None if there was nothing to change."""
    summary: str
    documents: list[Document]
    """As they are afterwards."""
    new_department: str | None = None
    errors: tuple[str, ...] = ()
    """Why some of the documents were left as they were."""

    def as_json(self) -> list[dict[str, Any]]:
        about = {"change": self.id, "summary": self.summary, "new_department": self.new_department}
        return [as_json(document) | about for document in self.documents]


@contextmanager
def recorded(
    room: Mailroom, user: User, kind: Kind, sender_id: str | None = None, **details: Any
) -> Iterator[int]:
    """The id for the events of one change. A change that comes to nothing leaves no record."""
    with room.index.database.write() as connection:
        id = changes.add(connection, user.name, kind, sender_id, details)
    succeeded = False
    try:
        yield id
        succeeded = True
    finally:
        with room.index.database.write() as connection:
            if not (changes.documents_of(connection, id) or (succeeded and sender_id)):
                changes.remove(connection, id)


def summary(room: Mailroom, entry: changes.ChangeRow) -> str:
    """Such as "change 7, ada's move of document 3"."""
    with room.index.database.read() as connection:
        ids = entry.details.get("documents") or changes.documents_of(connection, entry.id)
    if entry.sender_id and entry.kind not in changes.OF_DOCUMENTS:
        sender = room.directory.by_id(entry.sender_id)
        subject = sender.name if sender else "a sender"
    elif len(ids) > NAMED_DOCUMENTS:
        subject = f"{len(ids)} documents"
    else:
        subject = f"document{'s' * (len(ids) > 1)} {', '.join(map(str, ids))}"
    subject = f"{entry.details['key']} in {subject}" if "key" in entry.details else subject
    link = "on" if entry.kind == Kind.LESSON else "of"
    return f"change {entry.id}, {entry.actor}'s {entry.kind} {link} {subject}"


def report(room: Mailroom, id: int, documents: Sequence[Document] = (), **more: Any) -> Change:
    with room.index.database.read() as connection:
        entry = changes.get(connection, id)
    return Change(entry.id if entry else None, summary(room, entry) if entry else "", [*documents], **more)


def chosen(room: Mailroom, ids: int | Iterable[int], allowed: Sequence[str]) -> list[Document]:
    """Each document once. If any cannot be changed, none is."""
    documents = [room.index.document(id) for id in dict.fromkeys([ids] if isinstance(ids, int) else ids)]
    for document in documents:
        if document.status not in allowed:
            raise SortroomError(
                f"Document {document.id} is {document.status}, and cannot be changed in this way."
            )
    return documents


def department_named(room: Mailroom, name: str) -> tuple[str, str | None]:
    """The department as it is spelled, and its name again if it is a new one."""
    known = room.department(name := require_folder_name(name))
    return (known, None) if known else (safe_name(name), safe_name(name))
