"""The records that the index gives out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, TypeAdapter
from sqlalchemy import Row, select

from sortroom.findings import Box, Finding
from sortroom.index.schema import documents
from sortroom.status import Status

Moment = Annotated[datetime, PlainSerializer(lambda at: at.isoformat(timespec="seconds"))]


@dataclass(frozen=True)
class Document:
    """A row of `documents`, without its text, and with `path` made absolute."""

    id: int
    original_name: str
    path: Annotated[Path, PlainSerializer(str)]
    sha256: str
    size: int | None
    status: str
    reason: str | None
    decided_by: str | None
    sender: str | None
    department: str | None
    confidence: float | None
    pages: int | None
    document_date: str | None
    stamp_date: str | None
    stamp_time: str | None
    date: str
    date_source: str
    received_at: Moment
    inbox: str
    subfolder: str
    original_id: int | None
    snippet: Annotated[tuple[str, ...], PlainSerializer("".join)] = field(default=(), compare=False)
    """After a search for words: text around them, in pieces of which every second is a match."""


@dataclass(frozen=True)
class Event:
    """A row of `history`."""

    id: int
    at: Moment
    event: str
    actor: str | None
    path: str
    reason: str | None
    previous: dict[str, Any] | None
    undoes: int | None
    change_id: int | None
    """The user's change that it is a part of."""

    @property
    def by_person(self) -> bool:
        """Sortroom's own events are named after the status that it chose."""
        return self.event == Status.DELETED or self.event not in Status


def in_force(history: Sequence[Event]) -> list[Event]:
    """The events that neither undo another nor have been undone."""
    undone = {event.undoes for event in history}
    return [event for event in history if event.id not in undone and not event.undoes]


@dataclass(frozen=True)
class Arrival:
    """One time that a document came in."""

    at: Moment
    inbox: str
    subfolder: str
    name: str


class LinkKind(StrEnum):
    STACK = "stack"
    CONTAINER = "container"
    """The e-mail or zip that it came in."""
    SOURCE = "source"
    """A document whose pages were rearranged into it."""
    FIRST_COPY = "first_copy"
    FIRST_SCAN = "first_scan"
    """Of a document that seems to be the same paper, scanned again."""


PARENTS = (LinkKind.STACK, LinkKind.CONTAINER, LinkKind.SOURCE)
REARRANGED = "rearranged"
"""The event by which a document becomes a source."""


@dataclass(frozen=True)
class Link:
    document_id: int
    kind: str
    target_id: int
    pages: list[int] | None = None
    """For a part: the pages of its stack or source that it holds."""


class FileRole(StrEnum):
    SOURCE = "source"
    """The file that arrived, kept for a while since its writer may still have it open."""
    SEARCHABLE = "searchable"
    """Its copy in the folder of searchable copies."""


@dataclass(frozen=True)
class File:
    """A file that belongs to a document, besides the one at its `path`."""

    id: int
    document_id: int
    at: Moment
    role: str
    path: Path
    name: Path
    """Where a source was before, or where the scan of a copy lay when that was made."""
    sha256: str
    size: int
    modified: int


SELECT_DOCUMENTS = select(*(documents.c[f.name] for f in fields(Document) if f.name != "snippet"))


def to_document(row: Row[Any], root: Path) -> Document:
    return Document(**{**row._asdict(), "path": root / row.path})


def to_finding(row: Row[Any]) -> Finding:
    box = None if row.x is None else Box(row.x, row.y, row.width, row.height)
    found = (row.key, row.value, row.confidence, row.page, box, row.details, row.data)
    return Finding(*found, row.analyzer, row.version, row.overruled)


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def as_json(record: Document | Event | Finding | Arrival | Link) -> dict[str, Any]:
    """A record in JSON's types."""
    return dict(_adapter(type(record)).dump_python(record, mode="json", exclude={"data"}))
