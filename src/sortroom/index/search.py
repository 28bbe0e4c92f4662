"""Filtered and full-text search."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import batched, islice, product
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, false, func, select

from sortroom.index.documents import SELECT_DOCUMENTS, Document, to_document
from sortroom.index.filters import Filter
from sortroom.index.fulltext import matching, ranking, vocabulary
from sortroom.index.fulltext.indexing import own_keywords
from sortroom.index.fulltext.query import MOST_CHARACTERS, Term, Wanted, exactly, loosely, parse
from sortroom.index.hints import Unindexed
from sortroom.index.schema import documents, findings
from sortroom.quantities import number
from sortroom.status import Status
from sortroom.words import fold, name_key, storable

WINDOW = 500  # matches are ranked among this many at a time, newest first, to bound a common word's cost
RANKED_CHARACTERS = 10_000  # of each text
FEW_FINDINGS = 15_000  # up to here it is quicker to start from the findings than from the documents
FOLDED_LENGTH = 200  # characters of a finding's value that are indexed
MOST_SUGGESTIONS, TRIED_SUGGESTIONS, MOST_MENDED_WORDS = 3, 8, 6  # each word and each try costs a search

MOST_COUNTED = 10_000  # matches, so that a count costs no more than a page of results

Names = Mapping[str, Sequence[str]]
_d, _f = documents.c, findings.c
_TOTAL = select(func.max(_f.number)).where(
    _f.document_id == _d.id, Unindexed(_f.key) == "total", ~_f.overruled
)
SORTS: dict[str, tuple[ColumnElement[Any], ...]] = {
    "newest": (_d.date.desc(), _d.id.desc()),
    "oldest": (_d.date, _d.id),
    "arrival": (_d.id.desc(),),
    "sender": (_d.sender.nulls_last(), _d.date.desc(), _d.id.desc()),
    "total": (_TOTAL.scalar_subquery().desc().nulls_last(), _d.id.desc()),
}


@dataclass(frozen=True)
class Query:
    text: str = ""
    names: Mapping[str, str] = field(default_factory=dict)
    """By column: sender, department, status."""
    since: str | None = None
    until: str | None = None
    findings: Sequence[Filter] = ()
    ids: Sequence[int] | None = None
    """Only these, and in this order unless there are words to rank by."""
    date_source: str | None = None
    within: Sequence[str] | None = None
    """Only the filed documents of these departments, whatever else is asked for."""
    sort: str = ""
    """A key of SORTS. Without one, the best match comes first, or else the latest."""


def as_filter(value: str) -> str:
    return fold(storable(value)).strip()[:FOLDED_LENGTH]


def distinct(connection: Connection, name: str, within: Sequence[str] | None = None) -> list[str]:
    """The values of an indexed column, by hopping through the index, not reading it."""
    column = documents.c[name]
    hops = select(func.min(column).label("value")).cte(recursive=True)
    following = select(func.min(column)).where(column > hops.c.value).scalar_subquery()
    hops = hops.union_all(select(following).where(hops.c.value.is_not(None)))
    values = select(hops.c.value)
    if within is not None:
        names = _stored_names(connection, Query(within=within))
        allowed = (Unindexed(documents.c[key]).in_(each) for key, each in names.items())
        values = values.where(select(_d.id).where(column == hops.c.value, *allowed).exists())
    return [value for value in connection.scalars(values) if value is not None]


def _has_finding(
    connection: Connection, wanted: Filter, ids: Callable[[int], ColumnElement[int]]
) -> ColumnElement[bool]:
    holder, key = findings.c.document_id, storable(wanted.key)
    tests = [~findings.c.overruled, *_value_tests(wanted)]
    holders = select(holder).where(findings.c.key == key, *tests)
    count = connection.execute(
        select(func.count()).select_from(holders.limit(FEW_FINDINGS).subquery())
    ).scalar_one()
    if count < FEW_FINDINGS:
        return documents.c.id.not_in(holders) if wanted.is_negated else ids(count).in_(holders)
    if wanted.sign != "=":  # the index of keys is not by document
        holders = select(holder).where(Unindexed(findings.c.key) == key, *tests)
    exists = holders.where(holder == documents.c.id).exists()
    return ~exists if wanted.is_negated else exists


def _value_tests(wanted: Filter) -> list[ColumnElement[bool]]:
    folded, value = findings.c.folded, wanted.value
    if isinstance(value, float):
        return [findings.c.number.bool_op(wanted.sign)(value)]
    if wanted.key == "total" and (amount := number(value)) is not None:
        return [folded.in_((as_filter(value), f"{amount:.2f}"))]
    if wanted.sign in ("", "="):
        return [folded == as_filter(value)] if wanted.sign else []
    return [folded.like("____-__-__%"), func.substr(folded, 1, len(value)).bool_op(wanted.sign)(value)]


def _date_range(connection: Connection, query: Query) -> tuple[str, str] | None:
    if not (query.since or query.until):
        return None
    first, last = (connection.scalar(select(end(documents.c.date))) or "2000" for end in (func.min, func.max))
    return max(query.since or first, first), min(query.until or last, last)


def _filters(
    connection: Connection, query: Query, names: Names, wanted: Wanted | None
) -> list[ColumnElement[bool]]:
    id_column = partial(matching.id_column, connection, wanted)
    # Nearly all are filed, so a department's index is the better one.
    columns = {**documents.c, **({"status": Unindexed(_d.status)} if "department" in names else {})}
    filters: list[ColumnElement[bool]] = [columns[key].in_(values) for key, values in names.items()]
    filters += [] if "status" in names else [Unindexed(documents.c.status) != Status.DELETED]
    filters += [documents.c.date >= query.since] if query.since else []
    filters += [documents.c.date <= query.until] if query.until else []
    filters += [documents.c.date_source == query.date_source] if query.date_source else []
    filters += [_has_finding(connection, each, id_column) for each in query.findings]
    return filters + ([] if query.ids is None else [id_column(len(query.ids)).in_(query.ids)])


def _stored_names(connection: Connection, query: Query) -> Names:
    wanted = {key: {name_key(name)} for key, name in query.names.items()}
    if query.within is not None:
        for key, allowed in (
            ("department", {*map(name_key, query.within)}),
            ("status", {Status.FILED.value}),
        ):
            wanted[key] = wanted.get(key, allowed) & allowed
    return {
        key: [s for s in distinct(connection, key) if name_key(s) in keys] for key, keys in wanted.items()
    }


def _unranked(connection: Connection, query: Query, names: Names) -> tuple[Select[Any], Wanted | None]:
    """The ids of all that match, exactly or not."""
    if not query.text.strip():
        return select(_d.id).where(*_filters(connection, query, names, None)), None
    if not (terms := parse(query.text)):
        return select(_d.id).where(false()), None
    wanted = loosely(connection, terms)
    found = matching.matches(connection, wanted, matching.facets(names, _date_range(connection, query)))[0]
    return found.where(*_filters(connection, query, names, wanted)), wanted


def total(connection: Connection, query: Query) -> int:
    found = _unranked(connection, query, _stored_names(connection, query))[0]
    return connection.execute(
        select(func.count()).select_from(found.limit(MOST_COUNTED).subquery())
    ).scalar_one()


def run(
    connection: Connection, root: Path, query: Query, offset: int, limit: int | None
) -> Iterator[Document]:
    names, end = _stored_names(connection, query), None if limit is None else offset + limit
    if query.text.strip() and not query.sort:
        for ids, wanted in _by_words(connection, query, names, offset, end):
            yield from _with_snippets(connection, root, ids, wanted)
        return
    found, loose = _unranked(connection, query, names)
    if query.ids is not None and not query.sort:
        matched = set(connection.scalars(found))
        ids = [each for each in query.ids if each in matched][offset:end]
    else:
        ids = list(
            connection.scalars(found.order_by(*SORTS[query.sort or "newest"]).offset(offset).limit(limit))
        )
    for batch in batched(ids, WINDOW, strict=False):
        yield from _with_snippets(connection, root, [*batch], loose)


def _by_words(
    connection: Connection, query: Query, names: Names, start: int, end: int | None
) -> Iterator[tuple[list[int], Wanted]]:
    """Exact matches by rank, and then the others from the newest. A full page never pays for those."""

    def matches(wanted: Wanted) -> tuple[Select[Any], ColumnElement[Any]]:
        found, order = matching.matches(connection, wanted, facets)
        return found.where(*_filters(connection, query, names, wanted)), order

    if not (terms := parse(query.text)):  # only punctuation
        return
    facets, exact, given = matching.facets(names, _date_range(connection, query)), exactly(terms), set[int]()
    found, order = matches(exact)
    for ids in _ranked(connection, found, order, terms, start, end):
        given.update(ids)
        yield ids, exact
    if start + len(given) == end or (loose := loosely(connection, terms)) == exact:
        return
    before = set(connection.scalars(found)) if start else given
    found, order = matches(loose)
    most = end and matching.limit_for(connection, end)
    others = [id for id in connection.scalars(found.order_by(order.desc()).limit(most)) if id not in before]
    page = others[max(start - len(before), 0) : None if end is None else end - len(before)]
    yield from (([*ids], loose) for ids in batched(page, WINDOW, strict=False))


def _ranked(
    connection: Connection,
    matches: Select[Any],
    order: ColumnElement[Any],
    terms: list[Term],
    start: int,
    end: int | None,
) -> Iterator[list[int]]:
    d, score = documents.c, ranking.scorer(terms)
    keywords, opening = (func.substr(each, 1, RANKED_CHARACTERS) for each in (d.keywords, d.text))
    window = (
        matches.add_columns(d.original_name, d.sender, keywords, opening).order_by(order.desc()).limit(WINDOW)
    )
    position = start - start % WINDOW
    rows = connection.execute(window.offset(position)).all()
    while rows:
        scores = {
            id: score(f"{name} {sender or ''} {own_keywords(keywords)}", text or "")
            for id, name, sender, keywords, text in rows
        }
        best_first = sorted(scores, key=scores.__getitem__, reverse=True)
        yield best_first[max(start - position, 0) : None if end is None else end - position]
        position += WINDOW
        if len(rows) < WINDOW or (end is not None and position >= end):
            return
        rows = connection.execute(window.where(order < rows[-1][0])).all()


def _with_snippets(
    connection: Connection, root: Path, ids: list[int], wanted: Wanted | None
) -> list[Document]:
    found = {
        row.id: to_document(row, root) for row in connection.execute(SELECT_DOCUMENTS.where(_d.id.in_(ids)))
    }
    if wanted:
        snippet, texts = (
            ranking.snipper(wanted),
            connection.execute(select(_d.id, _d.text).where(_d.id.in_(ids))),
        )
        found = {id: replace(found[id], snippet=snippet(text or "")) for id, text in texts}
    return [found[each] for each in ids]


def suggestions(connection: Connection, query: Query) -> list[str]:
    """The query with indexed words in place of those that no document has. Each one finds something."""

    def finds(text: str) -> bool:
        return any(ids for ids, _ in _by_words(connection, replace(query, text=text), names, 0, 1))

    def choices(word: str) -> list[str]:
        return [word] if finds(word) else vocabulary.nearest(connection, word)[:TRIED_SUGGESTIONS]

    names, typed = _stored_names(connection, query), storable(query.text[:MOST_CHARACTERS])
    pieces = re.split(r"([^\W_]+)", typed)  # every second is a word
    if len(pieces) // 2 > MOST_MENDED_WORDS:
        return []
    options = [choices(piece) if index % 2 else [piece] for index, piece in enumerate(pieces)]
    mended = ("".join(each) for each in islice(product(*options), TRIED_SUGGESTIONS))
    return list(islice((text for text in mended if text != typed and finds(text)), MOST_SUGGESTIONS))
