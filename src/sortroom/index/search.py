"""Filtered and full-text search."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from sortroom.index import fulltext
from sortroom.index.documents import SELECT_DOCUMENTS, Document, to_document
from sortroom.index.schema import documents, findings
from sortroom.status import Status
from sortroom.words import fold, name_key, storable

WINDOW = 500  # matches are ranked among this many at a time, newest first, to bound a common word's cost
RANKED_CHARACTERS = 10_000  # of each text
FEW_FINDINGS = 15_000  # up to here it is quicker to start from the findings than from the documents
FOLDED_LENGTH = 200  # characters of a finding's value that are indexed


@dataclass(frozen=True)
class Query:
    text: str = ""
    names: Mapping[str, str] = field(default_factory=dict)
    """By column: sender, department, status."""
    since: str | None = None
    until: str | None = None
    findings: Mapping[str, str | None] = field(default_factory=dict)
    ids: Sequence[int] | None = None
    """Only these, and in this order unless there are words to rank by."""


def folded(value: str) -> str:
    return fold(storable(value)).strip()[:FOLDED_LENGTH]


def finding_filters(typed: Iterable[str]) -> dict[str, str | None]:
    """From texts of the form KEY or KEY=VALUE."""
    parts = (text.partition("=") for text in typed if text.strip())
    return {key.strip(): value if equals else None for key, equals, value in parts}


def distinct(connection: Connection, name: str) -> list[str]:
    """The values of an indexed column, by hopping through the index, not reading it."""
    column = documents.c[name]
    hops = select(func.min(column).label("value")).cte(recursive=True)
    following = select(func.min(column)).where(column > hops.c.value).scalar_subquery()
    hops = hops.union_all(select(following).where(hops.c.value.is_not(None)))
    return [value for value in connection.scalars(select(hops.c.value)) if value is not None]


def _has_finding(
    connection: Connection, key: str, value: str | None, ids: Callable[[int], ColumnElement[int]]
) -> ColumnElement[bool]:
    holder = findings.c.document_id
    holders = select(holder).where(findings.c.key == storable(key), ~findings.c.overruled)
    if value is not None:
        holders = holders.where(findings.c.folded == folded(value))
    count = connection.execute(
        select(func.count()).select_from(holders.limit(FEW_FINDINGS).subquery())
    ).scalar_one()
    if count < FEW_FINDINGS:
        return ids(count).in_(holders)
    if value is None:  # the sum keeps the planner off the index of keys, which is not by document
        holders = select(holder).where(findings.c.key + "" == storable(key), ~findings.c.overruled)
    return holders.where(holder == documents.c.id).exists()


def _date_range(connection: Connection, query: Query) -> tuple[str, str] | None:
    if not (query.since or query.until):
        return None
    first, last = (connection.scalar(select(end(documents.c.date))) or "2000" for end in (func.min, func.max))
    return max(query.since or first, first), min(query.until or last, last)


def run(
    connection: Connection, root: Path, query: Query, offset: int, limit: int | None
) -> Iterator[Document]:
    names = {
        key: [stored for stored in distinct(connection, key) if name_key(stored) == name_key(wanted)]
        for key, wanted in query.names.items()
    }
    filters: list[ColumnElement[bool]] = [documents.c[key].in_(values) for key, values in names.items()]
    filters += [] if "status" in names else [documents.c.status + "" != Status.DELETED]
    filters += [documents.c.date >= query.since] if query.since else []
    filters += [documents.c.date <= query.until] if query.until else []
    terms, end = fulltext.parse(query.text), None if limit is None else offset + limit
    in_fts5 = bool(terms) and connection.dialect.name == "sqlite"

    def id_column(count: int) -> ColumnElement[int]:
        return fulltext.sqlite_id(terms, count) if in_fts5 else documents.c.id

    filters += [_has_finding(connection, key, value, id_column) for key, value in query.findings.items()]
    filters += [] if query.ids is None else [id_column(len(query.ids)).in_(query.ids)]
    if terms:
        if in_fts5:
            matches, order = fulltext.sqlite_matches(terms, names, _date_range(connection, query))
        else:
            matches, order = fulltext.postgresql_matches(terms)
        for ids in _ranked(connection, matches.where(*filters), order, terms, offset, end):
            yield from _with_snippets(connection, root, ids, terms)
        return
    if query.text.strip():  # only punctuation
        return
    if query.ids is not None:
        found = {row.id: row for row in connection.execute(SELECT_DOCUMENTS.where(*filters))}
        yield from [to_document(found[each], root) for each in query.ids if each in found][offset:end]
    else:
        newest = SELECT_DOCUMENTS.where(*filters).order_by(documents.c.date.desc(), documents.c.id.desc())
        rows = connection.execute(newest.offset(offset).limit(limit), execution_options={"yield_per": 1000})
        yield from (to_document(row, root) for row in rows)


def _ranked(
    connection: Connection,
    matches: Select[Any],
    order: ColumnElement[Any],
    terms: list[fulltext.Term],
    start: int,
    end: int | None,
) -> Iterator[list[int]]:
    d = documents.c
    opening = func.substr(d.text, 1, RANKED_CHARACTERS)
    window = (
        matches.add_columns(d.original_name, d.sender, d.keywords, opening)
        .order_by(order.desc())
        .limit(WINDOW)
    )
    position = start - start % WINDOW
    rows = connection.execute(window.offset(position)).all()
    while rows:
        scores = {
            row[0]: fulltext.score(terms, " ".join(filter(None, row[1:4])), row[4] or "") for row in rows
        }
        best_first = sorted(scores, key=scores.__getitem__, reverse=True)
        yield best_first[max(start - position, 0) : None if end is None else end - position]
        position += WINDOW
        if len(rows) < WINDOW or (end is not None and position >= end):
            return
        rows = connection.execute(window.where(order < rows[-1][0])).all()


def _with_snippets(
    connection: Connection, root: Path, ids: list[int], terms: list[fulltext.Term]
) -> list[Document]:
    texts = connection.execute(select(documents.c.id, documents.c.text).where(documents.c.id.in_(ids)))
    snippets = {row.id: fulltext.snippet(terms, row.text or "") for row in texts}
    found = {row.id: row for row in connection.execute(SELECT_DOCUMENTS.where(documents.c.id.in_(ids)))}
    return [replace(to_document(found[each], root), snippet=snippets[each]) for each in ids]
