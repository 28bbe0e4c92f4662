"""The Python API for asking the index."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from datetime import date
from itertools import batched
from pathlib import Path
from typing import Any, Self

from sqlalchemy import ColumnElement, Select, Table, bindparam, func, select, union_all

from sortroom import configfile
from sortroom.config import ONLY_ASKING, Config
from sortroom.errors import NotFound, SortroomError
from sortroom.findings import FIELDS, PERSON, Finding
from sortroom.index import counters, filters, schema, search
from sortroom.index.database import Database
from sortroom.index.documents import (
    PARENTS,
    SELECT_DOCUMENTS,
    Arrival,
    Document,
    Event,
    File,
    FileRole,
    Link,
    as_json,
    to_document,
    to_finding,
)
from sortroom.index.fulltext import ranking, spelling
from sortroom.index.fulltext.query import loosely, parse
from sortroom.index.hints import Unindexed
from sortroom.index.schema import LARGEST_ID, documents
from sortroom.status import DATE_SOURCES, Status
from sortroom.words import iso_day, storable

# Built once, since every scan needs them.
_BY_ID = SELECT_DOCUMENTS.where(documents.c.id == bindparam("id"))
_COPIES = SELECT_DOCUMENTS.where(
    documents.c.sha256 == bindparam("sha256"),
    Unindexed(documents.c.status).not_in((Status.DUPLICATE, Status.DELETED)),
).order_by(documents.c.id)
_AT_PATH = SELECT_DOCUMENTS.where(documents.c.path == bindparam("path")).order_by(documents.c.id)


def _query(
    text: str,
    sender: str | None = None,
    department: str | None = None,
    status: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    findings: filters.Filters | None = None,
    ids: Sequence[int] | None = None,
    date_source: str | None = None,
    within: Sequence[str] | None = None,
    sort: str = "",
) -> search.Query:
    if sort and sort not in search.SORTS:
        raise SortroomError(f"{sort!r} is no order. They are {', '.join(search.SORTS)}.")
    if date_source and date_source not in DATE_SOURCES:
        raise SortroomError(f"{date_source!r} is no source of a date. They are {', '.join(DATE_SOURCES)}.")
    names = {"sender": sender, "department": department, "status": status}
    return search.Query(
        text,
        {key: name for key, name in names.items() if name},
        iso_day(since) if since else None,
        iso_day(until, last=True) if until else None,
        filters.parse(findings or ()),
        ids,
        date_source or None,
        within,
        sort,
    )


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
        findings: filters.Filters | None = None,
        date_source: str | None = None,
        ids: Sequence[int] | None = None,
        within: Sequence[str] | None = None,
        sort: str = "",
        limit: int | None = 50,
        offset: int = 0,
    ) -> list[Document]:
        """Documents with all these words, exact matches first; with no words, the latest `date` first.

        `since` and `until` include their own day, month or year. `findings` maps a key to its value,
        or to None for any value; or it lists filters such as "total>100" and "!paid".
        `limit=None` gives every result. The trash is searched only by its status.
        `within` allows only the filed documents of some departments.
        """
        query = _query(
            text, sender, department, status, since, until, findings, ids, date_source, within, sort
        )
        with self.database.read() as connection:
            return list(search.run(connection, self.config.root, query, offset, limit))

    def total(self, text: str = "", **filters: Any) -> int:
        """How many documents `search` would give, up to 10,000."""
        with self.database.read() as connection:
            return search.total(connection, _query(text, **filters))

    def hits(self, query: str, texts: Sequence[str]) -> list[list[tuple[int, int]]]:
        """For each text, where it has the words of a query."""
        with self.database.read() as connection:
            spans = ranking.finder(loosely(connection, terms)) if (terms := parse(query)) else None
        return [[*spans(spelling.folded(text))] if spans else [] for text in texts]

    def suggest(self, text: str, **filters: Any) -> list[str]:
        """For a search that found nothing: its words as the nearest ones that do find something."""
        with self.database.read() as connection:
            return search.suggestions(connection, _query(text, **filters))

    def document(self, id: int) -> Document:
        """Raises NotFound."""
        for document in self.find(id):
            return document
        raise NotFound(f"There is no document {id}.")

    def find(self, id: int) -> list[Document]:
        """The document, or none if it has been erased."""
        return self._documents(_BY_ID, id=id) if 0 < id <= LARGEST_ID else []

    def where(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Document]:
        """The documents that meet SQLAlchemy conditions on `schema.documents`, in no set order."""
        return self._documents(SELECT_DOCUMENTS.where(*conditions).limit(limit))

    def copies(self, sha256: str) -> list[Document]:
        """The documents with these bytes, oldest first, without duplicates and those in the trash."""
        return self._documents(_COPIES, sha256=sha256)

    def at_path(self, path: Path) -> list[Document]:
        """The documents recorded at a path, whether or not their files are still there."""
        return self._documents(_AT_PATH, path=storable(self.config.relative(path)))

    def with_status(self, *statuses: Status) -> list[Document]:
        return sorted(self.where(documents.c.status.in_(statuses)), key=lambda document: document.id)

    def _documents(self, query: Select[Any], **values: object) -> list[Document]:
        with self.database.read() as connection:
            return [to_document(row, self.config.root) for row in connection.execute(query, values)]

    def text(self, id: int) -> str | None:
        """The full text, with a form feed between pages. None until the document has been indexed."""
        with self.database.read() as connection:
            text: str | None = connection.scalar(select(documents.c.text).where(documents.c.id == id))
        return text

    def findings(self, id: int) -> list[Finding]:
        """The corrections first, and last what they have overruled."""
        f = schema.findings.c
        rows = (
            select(schema.findings)
            .where(f.document_id == id)
            .order_by(f.overruled, f.analyzer != PERSON, f.id)
        )
        with self.database.read() as connection:
            return [to_finding(row) for row in connection.execute(rows)]

    def values(self, ids: Sequence[int], keys: Sequence[str]) -> dict[int, dict[str, str | None]]:
        """For each document, the correction or else the most confident finding of each key."""
        found: dict[int, dict[str, str | None]] = {id: dict.fromkeys(keys) for id in ids}
        f = schema.findings.c
        rows = select(f.document_id, f.key, f.value).where(
            Unindexed(f.key).in_([*map(storable, keys)]), ~f.overruled
        )
        best_last = rows.order_by(f.analyzer == PERSON, f.confidence, f.id.desc())
        with self.database.read() as connection:
            for batch in batched(ids, 500, strict=False):
                for id, key, value in connection.execute(best_last.where(f.document_id.in_(batch))):
                    found[id][key] = value
        return found

    def records(self, found: Sequence[Document], keys: Sequence[str] = ()) -> list[dict[str, Any]]:
        """Documents in JSON's types, with their fields and the findings with these keys."""
        values = self.values([document.id for document in found], [*FIELDS, *keys])
        return [(own := as_json(d)) | {k: v for k, v in values[d.id].items() if k not in own} for d in found]

    def _records[Record: (Event, Arrival, Link, File)](
        self, kind: type[Record], table: Table, *conditions: ColumnElement[bool]
    ) -> list[Record]:
        rows = select(*(table.c[f.name] for f in fields(kind))).where(*conditions).order_by(table.c.id)
        with self.database.read() as connection:
            return [kind(*row) for row in connection.execute(rows)]

    def history(self, id: int) -> list[Event]:
        """Oldest first."""
        return self._records(Event, schema.history, schema.history.c.document_id == id)

    def last_events(self, ids: Sequence[int]) -> dict[int, int]:
        """By document, the id of its latest event: it differs once anyone has changed the document."""
        h = schema.history.c
        latest = select(h.document_id, func.max(h.id)).where(h.document_id.in_(ids)).group_by(h.document_id)
        with self.database.read() as connection:
            return dict.fromkeys(ids, 0) | {row[0]: row[1] for row in connection.execute(latest)}

    def arrivals(self, id: int) -> list[Arrival]:
        """Oldest first. A part has none: its stack arrived."""
        return self._records(Arrival, schema.arrivals, schema.arrivals.c.document_id == id)

    def links(self, id: int) -> list[Link]:
        """Those from the document, and those to it."""
        link = schema.links.c
        return self._records(Link, schema.links, (link.document_id == id) | (link.target_id == id))

    def parts(self, id: int) -> list[Link]:
        """From the documents that were cut, unpacked or rearranged from this one."""
        return [link for link in self.links(id) if link.kind in PARENTS and link.target_id == id]

    def parents(self, id: int) -> list[Link]:
        """To the documents that this one was made from."""
        return [link for link in self.links(id) if link.kind in PARENTS and link.document_id == id]

    def files(self, role: FileRole, id: int | None = None) -> list[File]:
        """The files with a role, of one document or of all."""
        f = schema.files.c
        found = self._records(File, schema.files, f.role == role, *([f.document_id == id] if id else []))
        root = self.config.root
        return [replace(file, path=root / file.path, name=root / file.name) for file in found]

    def describe(self, id: int) -> dict[str, Any]:
        """Everything about a document, in JSON's types."""
        record = as_json(self.document(id))
        del record["snippet"]
        return {
            **record,
            "findings": [*map(as_json, self.findings(id))],
            "history": [*map(as_json, self.history(id))],
            "arrivals": [*map(as_json, self.arrivals(id))],
            "links": [*map(as_json, self.links(id))],
            "text": self.text(id),
        }

    def ids(self, status: Status, sender: str | None = None) -> set[int]:
        wanted = select(documents.c.id).where(documents.c.status == status)
        with self.database.read() as connection:
            return set(connection.scalars(wanted.where(documents.c.sender == sender) if sender else wanted))

    def names(self, column: str, *, within: Sequence[str] | None = None) -> list[str]:
        """Every sender, or department, that a document has."""
        with self.database.read() as connection:
            return search.distinct(connection, column, within)

    def count(self, status: str) -> int:
        with self.database.read() as connection:
            return connection.execute(select(func.count()).where(documents.c.status == status)).scalar_one()

    def counts(self, by: str = "status") -> dict[str, int]:
        """How many documents there are of each status, sender or department."""
        column = documents.c[by]
        groups = select(column, func.count()).group_by(column)
        with self.database.read() as connection:
            if by != "status":
                named = groups.where(column.is_not(None), Unindexed(documents.c.status) != Status.DELETED)
                return {row[0]: row[1] for row in connection.execute(named)}
            # Nearly all are filed, and SQLite counts a whole table ten times as fast as a part of it.
            others = union_all(groups.where(column < Status.FILED), groups.where(column > Status.FILED))
            counts = {row[0]: row[1] for row in connection.execute(others)}
            total = connection.execute(select(func.count()).select_from(documents)).scalar_one()
        counts[Status.FILED.value] = total - sum(counts.values())
        return {status: count for status, count in sorted(counts.items()) if count}

    def last_id(self) -> int:
        with self.database.read() as connection:
            return counters.last_id(connection)

    def marks(self, keys: list[str], *conditions: ColumnElement[bool]) -> Iterator[tuple[int, Path, Finding]]:
        """Some findings of the documents that `where` would give, with their ids and paths."""
        table = schema.findings
        is_wanted = Unindexed(table.c.key).in_(keys)
        marks = select(table, documents.c.path).join(documents).where(is_wanted, *conditions)
        with self.database.read() as connection:
            rows = connection.execute(marks.order_by(table.c.id), execution_options={"yield_per": 1000})
            yield from ((row.document_id, self.config.root / row.path, to_finding(row)) for row in rows)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
