"""Keeping a document's extra tokens, and the vocabulary, in step with its words."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from sqlalchemy import (
    ARRAY,
    Connection,
    Text,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    select,
    update,
)

from sortroom.index.fulltext import matching, spelling, vocabulary
from sortroom.index.fulltext.matching import POSTGRESQL
from sortroom.index.fulltext.query import LONGEST_TOKEN, Tokens
from sortroom.index.schema import documents

SEARCHED = ("original_name", "sender", "keywords", "text")
EXTRAS = "\f"
"""Parts `keywords` into the findings' values, the extra tokens of the names and values, and the text's."""
TSVECTOR_BYTES = 1_000_000  # PostgreSQL's limit, which is some 100,000 distinct words
DOCUMENTS_AT_ONCE = 1000

_WORDS = select(documents.c.id, *(documents.c[name] for name in SEARCHED))
_ONE = _WORDS.where(documents.c.id == bindparam("document"))
_SET_KEYWORDS = update(documents).where(documents.c.id == bindparam("document"))
_ENTER = insert(POSTGRESQL).values(words=func.array_to_tsvector(bindparam("distinct", type_=ARRAY(Text))))


def own_keywords(keywords: str | None) -> str:
    return (keywords or "").partition(EXTRAS)[0]


def _about(row: Mapping[Any, Any]) -> str:
    parts = (row.get("original_name"), row.get("sender"), own_keywords(row.get("keywords")))
    return "\n".join(filter(None, parts))


def _text(row: Mapping[Any, Any]) -> str:
    return f"{_about(row)}\n{row.get('text') or ''}"


def _keywords(row: Mapping[Any, Any], same_text_as: Mapping[Any, Any] | None = None) -> str:
    if same_text_as is None:
        of_text = spelling.extra_tokens(row.get("text") or "")
    else:
        of_text = "".join((same_text_as.get("keywords") or "").split(EXTRAS)[2:])
    return EXTRAS.join(
        [own_keywords(row.get("keywords")), spelling.extra_tokens(_about(row)), of_text]
    ).rstrip(EXTRAS)


def _stream(id: int, row: Mapping[Any, Any]) -> dict[str, Any]:
    """A phrase cannot run from the name into the text, as it cannot in FTS5's columns."""
    about = " ".join(row.get(name) or "" for name in SEARCHED[:3])
    columns = [
        [token[:LONGEST_TOKEN] for token in spelling.tokens(each)] for each in (about, row.get("text") or "")
    ]
    distinct = list(dict.fromkeys([*columns[1], *columns[0]]))
    sizes = accumulate(len(token.encode()) for token in distinct)
    fitting = [token for token, size in zip(distinct, sizes, strict=True) if size < TSVECTOR_BYTES]
    return {"document_id": id, "distinct": fitting, "stream": f" {' | '.join(map(' '.join, columns))} "}


@contextmanager
def changing(connection: Connection, id: int, columns: Mapping[str, Any] | None) -> Iterator[dict[str, Any]]:
    """Around the statement that sets these columns, or with None deletes the row. Yields what to write."""
    if columns is not None and columns.keys().isdisjoint(SEARCHED):
        yield dict(columns)
        return
    before = dict(connection.execute(_ONE, {"document": id}).mappings().first() or {})
    after = {} if columns is None else before | dict(columns)
    same_text = before.get("text") == after.get("text")
    if same_text and _about(before) == _about(after) and columns is not None:
        yield {name: value for name, value in columns.items() if name != "keywords"}
        return
    after["keywords"] = _keywords(after, before if same_text else None)
    yield {**(columns or {}), "keywords": after["keywords"]}
    if connection.dialect.name != "sqlite" and columns is not None:
        connection.execute(delete(POSTGRESQL).where(POSTGRESQL.c.document_id == id))
        connection.execute(_ENTER, _stream(id, after))
    old, new = (vocabulary.printed_words(_about(row) if same_text else _text(row)) for row in (before, after))
    if added := vocabulary.entries(new - old):
        vocabulary.add(connection, added)
    # An erased document's words must not outlive it there, not even those that it had only at first.
    dropped = vocabulary.entries(old - new)
    vocabulary.remove(connection, [entry for entry in dropped if not _is_indexed(connection, entry[1])])


def _is_indexed(connection: Connection, token: str) -> bool:
    found = matching.matches(connection, Tokens((token,)))[0]
    return connection.execute(found.with_only_columns(literal_column("1")).limit(1)).first() is not None


def rebuild(connection: Connection) -> None:
    """For all documents, after a migration or a copy."""
    is_sqlite, last, words = connection.dialect.name == "sqlite", 0, set[str]()
    if not is_sqlite:
        connection.execute(delete(POSTGRESQL))
    batch = _WORDS.where(documents.c.id > bindparam("last")).order_by(documents.c.id).limit(DOCUMENTS_AT_ONCE)
    while rows := connection.execute(batch, {"last": last}).mappings().all():
        last, fresh = rows[-1]["id"], [{**row, "keywords": _keywords(row)} for row in rows]
        pairs = zip(rows, fresh, strict=True)
        if stale := [new for old, new in pairs if (old["keywords"] or "") != new["keywords"]]:
            connection.execute(
                _SET_KEYWORDS, [{"document": r["id"], "keywords": r["keywords"]} for r in stale]
            )
        if not is_sqlite:
            connection.execute(_ENTER, [_stream(row["id"], row) for row in fresh])
        seen = vocabulary.printed_words("\n".join(map(_text, rows)))
        vocabulary.add(connection, vocabulary.entries(seen - words))
        words = seen  # most of the next batch's words are these again
