"""The records that the index gives out."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Row, select

from sortroom.findings import Box, Finding
from sortroom.index.schema import documents


@dataclass(frozen=True)
class Document:
    """A row of `documents`, without its text, and with `path` made absolute."""

    id: int
    original_name: str
    path: Path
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
    received_at: datetime
    inbox: str
    subfolder: str
    original_id: int | None
    snippet: tuple[str, ...] = field(default=(), compare=False)
    """After a search for words: text around them, in pieces of which every second is a match."""


@dataclass(frozen=True)
class Event:
    """A row of `history`."""

    id: int
    at: datetime
    event: str
    actor: str | None
    path: str
    reason: str | None
    previous: dict[str, Any] | None
    undoes: int | None


SELECT_DOCUMENTS = select(*(documents.c[f.name] for f in fields(Document) if f.name != "snippet"))


def to_document(row: Row[Any], root: Path) -> Document:
    return Document(**{**row._asdict(), "path": root / row.path})


def to_finding(row: Row[Any]) -> Finding:
    box = None if row.x is None else Box(row.x, row.y, row.width, row.height)
    return Finding(
        row.key, row.value, row.confidence, row.page, box, row.details, row.data, row.analyzer, row.version
    )


def as_json(record: Document | Event | Finding) -> dict[str, Any]:
    """A record in JSON's types."""

    def plain(value: Any) -> Any:
        if isinstance(value, datetime):
            return value.isoformat(timespec="seconds")
        return str(value) if isinstance(value, Path) else list(value) if isinstance(value, Box) else value

    values = {f.name: plain(getattr(record, f.name)) for f in fields(record) if f.name != "data"}
    return {**values, "snippet": "".join(record.snippet)} if isinstance(record, Document) else values
