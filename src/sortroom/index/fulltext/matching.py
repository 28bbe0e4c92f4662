"""Asking either database for the documents that have some tokens."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Text, and_, column, func, or_, select, table

from sortroom.index.fulltext.query import LONGEST_TOKEN, Tokens, Wanted, phrases
from sortroom.index.schema import documents

MOST_SEEKS = 400  # FTS5 seeks this many ids in the time that it takes to pass over a million
LEAST_LIMIT = 500  # asked for fewer, PostgreSQL walks all ids in the hope of meeting them soon

FTS5 = table("search", column("rowid"), column("search"))
POSTGRESQL = table("search", column("document_id"), column("words"), column("stream", Text))
"""Each document's distinct tokens, and all of them in order, since a tsvector drops late positions."""


def _periods(since: str, until: str) -> list[str]:
    """The fewest year and month facets that cover a range of dates."""
    facets = []
    for year in range(int(since[:4]), int(until[:4]) + 1):
        months = [f"m{year:04}{m:02}" for m in range(1, 13) if since[:7] <= f"{year:04}-{m:02}" <= until[:7]]
        facets += [f"y{year:04}"] if len(months) == 12 else months
    return facets


def facets(names: Mapping[str, Sequence[str]], dates: tuple[str, str] | None) -> list[list[str]]:
    """The filters again, as tokens, so that FTS5 passes over a common word's other documents itself."""
    letters = {"sender": "s", "department": "d", "status": "t"}
    named = [[letters[key] + name.encode().hex() for name in values] for key, values in names.items()]
    return [*named, _periods(*dates)] if dates else named


def matches(
    connection: Connection, wanted: Wanted, among: Sequence[list[str]] = ()
) -> tuple[Select[Any], ColumnElement[Any]]:
    """The ids that match, and the column to order them by. `among` are facets."""
    if connection.dialect.name != "sqlite":
        id = POSTGRESQL.c.document_id
        found = select(documents.c.id).join(POSTGRESQL, documents.c.id == id).where(_holds(wanted))
        return found, id
    expression = f"{{about text}}: {_fts5(wanted)}"
    expression += "".join(f" AND facets: ({' OR '.join(each) or 'none'})" for each in among)
    # The sum hides the rowid from the planner, which would otherwise run the match once for each document.
    joined = FTS5.join(documents, documents.c.id == FTS5.c.rowid + 0)
    return select(documents.c.id).select_from(joined).where(
        FTS5.c.search.op("MATCH")(expression)
    ), FTS5.c.rowid


def id_column(connection: Connection, wanted: Wanted | None, count: int) -> ColumnElement[int]:
    """What to test against a list of `count` ids: FTS5 seeks a few, and passes over its matches for many."""
    if wanted is None or connection.dialect.name != "sqlite":
        return documents.c.id
    every = list(phrases(wanted))  # each seek looks up every phrase, and expands a prefix, anew
    is_cheap = count * len(every) <= 4 * MOST_SEEKS and not any(phrase.is_prefix for phrase in every)
    return FTS5.c.rowid if is_cheap and count <= MOST_SEEKS else FTS5.c.rowid + 0


def limit_for(connection: Connection, count: int) -> int:
    """How many matches to ask for, in order of id, to get the first `count`."""
    return count if connection.dialect.name == "sqlite" else max(count, LEAST_LIMIT)


def _fts5(wanted: Wanted) -> str:
    if isinstance(wanted, Tokens):
        return f'("{" ".join(wanted.tokens)}"{"*" * wanted.is_prefix})'
    return f"({(' AND ' if wanted.needs_all else ' OR ').join(map(_fts5, wanted.members))})"


def _tsquery(wanted: Wanted) -> str:
    if isinstance(wanted, Tokens):
        quoted = (f"'{token[:LONGEST_TOKEN]}'" for token in wanted.tokens)
        return f"({' & '.join(quoted)}{':*' * wanted.is_prefix})"
    return f"({(' & ' if wanted.needs_all else ' | ').join(map(_tsquery, wanted.members))})"


def _holds(wanted: Wanted) -> ColumnElement[bool]:
    has_words = POSTGRESQL.c.words.bool_op("@@")(func.tsquery(_tsquery(wanted)))
    return has_words & _in_order(wanted) if _has_order(wanted) else has_words


def _has_order(wanted: Wanted) -> bool:
    return any(len(phrase.tokens) > 1 for phrase in phrases(wanted))


def _in_order(wanted: Wanted) -> ColumnElement[bool]:
    if not _has_order(wanted):
        return _holds(wanted)
    if isinstance(wanted, Tokens):
        row = " ".join(token[:LONGEST_TOKEN] for token in wanted.tokens)
        return POSTGRESQL.c.stream.contains(f" {row}{'' if wanted.is_prefix else ' '}")
    return (and_ if wanted.needs_all else or_)(*map(_in_order, wanted.members))
