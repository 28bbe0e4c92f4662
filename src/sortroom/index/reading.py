"""The Python API for asking the index."""

import calendar
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self

from sqlalchemy import ColumnElement, Select, bindparam, func, select, union_all

from sortroom import configfile
from sortroom.config import ONLY_ASKING, Config
from sortroom.errors import NotFound, SortroomError
from sortroom.findings import Finding
from sortroom.index import schema, search
from sortroom.index.database import Database
from sortroom.index.documents import SELECT_DOCUMENTS, Document, Event, as_json, to_document, to_finding
from sortroom.index.schema import documents

LARGEST_ID = 2**31 - 1
# Built once, since every scan needs them. The sum keeps the planner on the index of hashes.
_BY_ID = SELECT_DOCUMENTS.where(documents.c.id == bindparam("id"))
_TWINS = SELECT_DOCUMENTS.where(
    documents.c.sha256 == bindparam("sha256"), documents.c.status + "" != "duplicate"
).order_by(documents.c.id)


def iso_day(value: str | date, *, last: bool = False) -> str:
    """A day as YYYY-MM-DD. A year or a month stands for its first day, or its last."""
    parts = re.fullmatch(
        r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?",
        str(value.date() if isinstance(value, datetime) else value).strip(),
    )
    try:
        if parts:
            year, month = int(parts[1]), int(parts[2] or (12 if last else 1))
            return date(
                year, month, int(parts[3] or (calendar.monthrange(year, month)[1] if last else 1))
            ).isoformat()
    except ValueError:
        pass
    raise SortroomError(f"{str(value)!r} is not a date. Write it as 2024-03-14, 2024-03 or 2024.")


class Index:
    """Reads the index of a workspace, given its config file or folder. Safe beside a running daemon."""

    def __init__(self, config: Config | str | Path = "config.yaml") -> None:
        self.config = config if isinstance(config, Config) else configfile.load(config, context=ONLY_ASKING)
        self.database = Database(self.config)

    def search(
        self,
        text: str = "",
        *,
        sender: str | None = None,
        department: str | None = None,
        status: str | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        findings: Mapping[str, str | None] | None = None,
        ids: Sequence[int] | None = None,
        limit: int | None = 50,
        offset: int = 0,
    ) -> list[Document]:
        """Documents with all these words, best first; with no words, the latest `date` first.

        `since` and `until` include their own day, month or year. `findings` maps a key to its value,
        or to None for any value. `limit=None` gives every result.
        """
        names = {"sender": sender, "department": department, "status": status}
        query = search.Query(
            text,
            {key: name for key, name in names.items() if name},
            iso_day(since) if since else None,
            iso_day(until, last=True) if until else None,
            findings or {},
            ids,
        )
        with self.database.read() as connection:
            return list(search.run(connection, self.config.root, query, offset, limit))

    def document(self, id: int) -> Document:
        """Raises NotFound."""
        found = self._documents(_BY_ID, id=id) if 0 < id <= LARGEST_ID else []
        if not found:
            raise NotFound(f"There is no document {id}.")
        return found[0]

    def where(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Document]:
        """The documents that meet SQLAlchemy conditions on `schema.documents`, in no set order."""
        return self._documents(SELECT_DOCUMENTS.where(*conditions).limit(limit))

    def twins(self, sha256: str) -> list[Document]:
        """The documents with these bytes, oldest first, without those set aside as duplicates."""
        return self._documents(_TWINS, sha256=sha256)

    def _documents(self, query: Select[Any], **values: object) -> list[Document]:
        with self.database.read() as connection:
            return [to_document(row, self.config.root) for row in connection.execute(query, values)]

    def text(self, id: int) -> str | None:
        """The full text, with a form feed between pages. None until the document has been indexed."""
        with self.database.read() as connection:
            text: str | None = connection.scalar(select(documents.c.text).where(documents.c.id == id))
        return text

    def findings(self, id: int) -> list[Finding]:
        table = schema.findings
        with self.database.read() as connection:
            rows = connection.execute(select(table).where(table.c.document_id == id).order_by(table.c.id))
            return [to_finding(row) for row in rows]

    def history(self, id: int) -> list[Event]:
        """Oldest first."""
        table = schema.history
        events = select(*(table.c[f.name] for f in fields(Event))).where(table.c.document_id == id)
        with self.database.read() as connection:
            return [Event(*row) for row in connection.execute(events.order_by(table.c.id))]

    def describe(self, id: int) -> dict[str, Any]:
        """Everything about a document, in JSON's types."""
        record = as_json(self.document(id))
        del record["snippet"]
        findings, history = [*map(as_json, self.findings(id))], [*map(as_json, self.history(id))]
        return {**record, "findings": findings, "history": history, "text": self.text(id)}

    def ids(self, *conditions: ColumnElement[bool]) -> set[int]:
        """The ids of the documents that `where` would give."""
        with self.database.read() as connection:
            return set(connection.scalars(select(documents.c.id).where(*conditions)))

    def count(self, status: str) -> int:
        with self.database.read() as connection:
            return connection.execute(select(func.count()).where(documents.c.status == status)).scalar_one()

    def counts(self, by: str = "status") -> dict[str, int]:
        """How many documents there are of each status, sender or department."""
        column = documents.c[by]
        groups = select(column, func.count()).group_by(column)
        with self.database.read() as connection:
            if by != "status":
                return {row[0]: row[1] for row in connection.execute(groups.where(column.is_not(None)))}
            # Nearly all are filed, and SQLite counts a whole table ten times as fast as a part of it.
            others = union_all(groups.where(column < "filed"), groups.where(column > "filed"))
            counts = {row[0]: row[1] for row in connection.execute(others)}
            total = connection.execute(select(func.count()).select_from(documents)).scalar_one()
        counts["filed"] = total - sum(counts.values())
        return {status: count for status, count in sorted(counts.items()) if count}

    def last_id(self) -> int:
        with self.database.read() as connection:
            return connection.scalar(select(func.max(documents.c.id))) or 0

    def logos(self, *conditions: ColumnElement[bool]) -> Iterator[tuple[int, Path, Finding]]:
        """The `logo` findings of the documents that `where` would give, with their ids and paths."""
        table = schema.findings
        is_logo = table.c.key + "" == "logo"  # the sum keeps the planner off the index of keys
        marks = select(table, documents.c.path).join(documents).where(is_logo, *conditions)
        with self.database.read() as connection:
            rows = connection.execute(marks.order_by(table.c.id), execution_options={"yield_per": 1000})
            yield from ((row.document_id, self.config.root / row.path, to_finding(row)) for row in rows)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
