"""The tables. They are SQLAlchemy Core, since importing the ORM would slow every command's start."""

import os
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
)

LARGEST_ID = 2**31 - 1
REVISION = "0005"
"""The newest migration. Alembic is loaded only for a database at any other."""


class Moment(TypeDecorator[datetime]):
    """Stored as UTC without an offset, which SQLite would drop without converting."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class AnyPath(TypeDecorator[Path]):
    """Stored as bytes, since a scanner's names need not be UTF-8."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Path | None, dialect: Dialect) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Path | None:
        return None if value is None else Path(os.fsdecode(value))


def _document_id(name: str = "document_id") -> Column[int]:
    return Column(name, Integer, ForeignKey("documents.id", ondelete="CASCADE"), nullable=False, index=True)


metadata = MetaData()

documents = Table(
    "documents",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("original_name", Text, nullable=False),
    Column("path", Text, nullable=False, index=True),
    Column("sha256", Text, nullable=False, index=True),
    Column("size", BigInteger),
    Column("status", Text, nullable=False),
    Column("reason", Text),
    Column("decided_by", Text),
    Column("sender", Text),
    Column("department", Text),
    Column("confidence", Float),
    Column("pages", Integer),
    Column("document_date", Text),
    Column("stamp_date", Text),
    Column("stamp_time", Text),
    Column("date", Text, nullable=False),
    Column("date_source", Text, nullable=False),
    Column("received_at", Moment, nullable=False),
    Column("inbox", Text, nullable=False),
    Column("subfolder", Text, nullable=False),
    Column("original_id", Integer, ForeignKey("documents.id"), index=True),
    Column("senders_seen", Text),
    Column("analyzed", JSON, nullable=False),
    Column("keywords", Text),
    Column("text", Text),  # last, so that reading the other columns never reads past it
    # Each of these gives search results in order and answers the other filters without the table.
    Index("ix_documents_date", "date", "id"),
    Index("ix_documents_sender", "sender", "date", "id", "status", "department"),
    Index("ix_documents_department", "department", "date", "id", "status", "sender"),
    Index("ix_documents_status", "status", "date", "id", "department", "sender"),
    Index("ix_documents_senders_seen", "status", "senders_seen"),
    Index("ix_documents_received", "received_at", "status", "department", "decided_by"),
)

findings = Table(
    "findings",
    metadata,
    Column("id", Integer, primary_key=True),
    _document_id(),
    Column("key", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("folded", Text, nullable=False),
    Column("confidence", Float, nullable=False),
    Column("page", Integer),
    Column("x", Float),
    Column("y", Float),
    Column("width", Float),
    Column("height", Float),
    Column("analyzer", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Column("overruled", Boolean, nullable=False, server_default=false()),
    Column("number", Float),
    Index("ix_findings_value", "key", "folded", "document_id", "overruled"),
    Index("ix_findings_number", "key", "number", "document_id", "overruled"),
)

history = Table(
    "history",
    metadata,
    Column("id", Integer, primary_key=True),
    _document_id(),
    Column("at", Moment, nullable=False),
    Column("event", Text, nullable=False),
    Column("actor", Text),
    Column("path", Text, nullable=False),
    Column("reason", Text),
    Column("previous", JSON(none_as_null=True)),
    Column("undoes", Integer),
    Column("change_id", Integer, index=True),
)

changes = Table(
    "changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("actor", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("sender_id", Text, index=True),
    Column("details", JSON, nullable=False),  # nothing from a document's contents, which may be erased
    Column("undone", Boolean, nullable=False, default=False),
    sqlite_autoincrement=True,
)

arrivals = Table(
    "arrivals",
    metadata,
    Column("id", Integer, primary_key=True),
    _document_id(),
    Column("at", Moment, nullable=False),
    Column("inbox", Text, nullable=False),
    Column("subfolder", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("first_page", Text, nullable=False),
    Index("ix_arrivals_name", "name", "inbox", "subfolder", "id"),
)

files = Table(
    "files",
    metadata,
    Column("id", Integer, primary_key=True),
    _document_id(),
    Column("at", Moment, nullable=False),
    Column("role", Text, nullable=False, index=True),
    Column("sha256", Text, nullable=False),
    Column("path", AnyPath, nullable=False),
    Column("name", AnyPath, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("modified", BigInteger, nullable=False),
)

links = Table(
    "links",
    metadata,
    Column("id", Integer, primary_key=True),
    _document_id(),
    Column("kind", Text, nullable=False),
    _document_id("target_id"),
    Column("pages", JSON(none_as_null=True)),
)

readings = Table(
    "readings",
    metadata,
    Column("id", Integer, primary_key=True),
    _document_id(),
    Column("page", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

_BYTEWISE = Text().with_variant(Text(collation="C"), "postgresql")  # so that a range is a prefix
vocabulary = Table(
    "vocabulary",
    metadata,
    Column("key", _BYTEWISE, primary_key=True),  # a spelling of the word, from its letter `start` on
    Column("word", _BYTEWISE, primary_key=True),
    Column("start", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The name under which each sender stands in the other tables. The record itself is its folder of logos.
senders = Table(
    "senders", metadata, Column("id", Text, primary_key=True), Column("name", Text, nullable=False)
)

messages = Table(
    "messages",
    metadata,
    Column("mailbox", Text, primary_key=True),
    Column("validity", BigInteger, primary_key=True),
    Column("uid", BigInteger, primary_key=True),
    Column("sha256", Text, nullable=False, index=True),
    Column("draft", Text),  # its hidden name in the inbox, unless the same bytes had been fetched before
    Column("marked", Boolean, nullable=False),
)

users = Table(
    "users",
    metadata,
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("departments", JSON(none_as_null=True)),
    Column("password", Text),
)

tokens = Table(
    "tokens",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("user_key", Text, ForeignKey("users.key", ondelete="CASCADE")),
    Column("kind", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("at", Moment, nullable=False),
)

counters = Table(
    "counters", metadata, Column("name", Text, primary_key=True), Column("value", Integer, nullable=False)
)

moves = Table(
    "moves",
    metadata,
    Column("id", Integer, primary_key=True),
    _document_id(),
    Column("source", AnyPath, nullable=False),
    Column("target", Text, nullable=False),
    Column("token", Text, nullable=False),
    Column("outcome", JSON, nullable=False),
    Column("committed", Boolean, nullable=False),
)

chores = Table(
    "chores",
    metadata,
    Column("id", Integer, primary_key=True),
    _document_id(),
    Column("action", Text),  # none: index the document
    Column("attempts", Integer, nullable=False, default=0),
    Column("due_at", Moment, nullable=False, index=True),
    sqlite_autoincrement=True,  # a finished chore is known by its id, which must not come back
)
