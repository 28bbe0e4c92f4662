"""Arrivals, files, links, readings, changes, senders and counters; corrections become findings."""

import os
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# History may now leave with its document, and in no other way.
STILL_THERE = "EXISTS (SELECT 1 FROM documents WHERE id = old.document_id)"
SQLITE = [
    "DROP TRIGGER history_delete",
    f"""CREATE TRIGGER history_delete BEFORE DELETE ON history WHEN {STILL_THERE}
        BEGIN SELECT RAISE(ABORT, 'history is append-only'); END""",
]
POSTGRESQL = [
    f"""CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF TG_OP = 'UPDATE' OR {STILL_THERE} THEN RAISE EXCEPTION 'history is append-only'; END IF;
        RETURN old; END $$""",
]
ARRIVALS = """INSERT INTO arrivals (document_id, at, inbox, subfolder, name, first_page)
    SELECT id, received_at, inbox, subfolder, original_name, '' FROM documents
    WHERE id NOT IN (SELECT document_id FROM links WHERE kind = 'stack') ORDER BY id"""
FIRST_COPIES = """INSERT INTO links (document_id, kind, target_id)
    SELECT d.id, 'first_copy', o.id FROM documents d JOIN documents o ON o.id = d.original_id
    WHERE o.sha256 = d.sha256 ORDER BY d.id"""
# A part that was also a duplicate had only its name and its history left to show its stack.
PARTS = """SELECT d.id, d.original_name, d.inbox, d.subfolder, CASE WHEN o.sha256 != d.sha256 THEN o.id END
    FROM documents d JOIN documents o ON o.id = d.original_id
    WHERE o.sha256 != d.sha256 OR EXISTS (SELECT 1 FROM history h WHERE h.document_id = d.id
        AND CAST(h.previous AS TEXT) LIKE '%"status": "waiting"%') ORDER BY d.id"""
STACKS = (
    "SELECT id, original_name, inbox, subfolder, reason FROM documents WHERE status = 'split' ORDER BY id"
)
DATED = """SELECT id, date, keywords, (SELECT max(at) FROM history h WHERE h.document_id = d.id
    AND event = 'dated') FROM documents d WHERE date_source = 'person'"""
CORRECTION = """INSERT INTO findings
    (document_id, key, value, folded, confidence, analyzer, version, details, data, overruled)
    VALUES (:id, 'document_date', :day, :day, 1, 'person', '', :details, :data, false)"""
OVERRULED = "FROM findings WHERE document_id = :id AND key = 'document_date' AND value != :day"


def _table(name: str, *columns: sa.Column[Any], **options: Any) -> sa.Table:
    return op.create_table(name, sa.Column("id", sa.Integer, primary_key=True), *columns, **options)


def _required(kind: type[sa.types.TypeEngine[Any]], names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names.split()]


def _document(name: str = "document_id") -> sa.Column[Any]:
    parent = sa.ForeignKey("documents.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, parent, nullable=False, index=True)


def upgrade() -> None:
    at = (sa.DateTime, "at")
    _table("arrivals", _document(), *_required(*at), *_required(sa.Text, "inbox subfolder name first_page"))
    op.create_index("ix_arrivals_name", "arrivals", ["name", "inbox", "subfolder", "id"])
    _table(
        "files",
        _document(),
        *_required(*at),
        *_required(sa.Text, "role sha256"),
        *_required(sa.LargeBinary, "path name"),
        *_required(sa.BigInteger, "size modified"),
    )
    pages = sa.Column("pages", sa.JSON(none_as_null=True))
    links = _table("links", _document(), *_required(sa.Text, "kind"), _document("target_id"), pages)
    _table("readings", _document(), *_required(sa.Integer, "page"), *_required(sa.LargeBinary, "data"))
    _table(
        "changes",
        *_required(*at),
        *_required(sa.Text, "actor kind"),
        sa.Column("sender_id", sa.Text, index=True),
        *_required(sa.JSON, "details"),
        *_required(sa.Boolean, "undone"),
        sqlite_autoincrement=True,
    )
    op.create_table("senders", sa.Column("id", sa.Text, primary_key=True), *_required(sa.Text, "name"))
    op.create_table("counters", sa.Column("name", sa.Text, primary_key=True), *_required(sa.Integer, "value"))

    op.create_index("ix_documents_path", "documents", ["path"])
    op.add_column("history", sa.Column("change_id", sa.Integer))
    op.create_index("ix_history_change_id", "history", ["change_id"])
    op.add_column("findings", sa.Column("overruled", sa.Boolean, nullable=False, server_default=sa.false()))
    op.drop_index("ix_findings_value", "findings")
    op.create_index("ix_findings_value", "findings", ["key", "folded", "document_id", "overruled"])

    connection = op.get_bind()
    for statement in SQLITE if connection.dialect.name == "sqlite" else POSTGRESQL:
        connection.exec_driver_sql(statement)
    op.execute(FIRST_COPIES)
    op.bulk_insert(links, _stack_links(connection))
    op.execute(ARRIVALS)
    _enter_dates(connection)


def _stack_links(connection: sa.Connection) -> list[dict[str, Any]]:
    """Each part's stack and, from the stack's reason, its pages."""
    cuts: dict[tuple[str, str, str], dict[int, list[int]]] = {}
    for stack, name, inbox, subfolder, reason in connection.execute(sa.text(STACKS)):
        stem, suffix = os.path.splitext(name)
        listed = reason.removeprefix("split into pages ").partition(";")[0]
        for number, part in enumerate(listed.split("|"), 1):
            runs = re.findall(r"(\d+)(?:-(\d+))?", part)
            pages = [page for first, last in runs for page in range(int(first), int(last or first) + 1)]
            for part_name in (f"{stem}-part{number}{suffix}", f"{name}-part{number}"):
                cuts.setdefault((part_name, inbox, subfolder), {})[stack] = pages
    rows = []
    for part, name, inbox, subfolder, stack in connection.execute(sa.text(PARTS)):
        candidates = cuts.get((name, inbox, subfolder), {})
        if stack := stack or max((each for each in candidates if each < part), default=None):
            rows.append(
                {"document_id": part, "kind": "stack", "target_id": stack, "pages": candidates.get(stack)}
            )
    return rows


def _enter_dates(connection: sa.Connection) -> None:
    """A date that a person entered was only a column."""
    correction = sa.text(CORRECTION).bindparams(sa.bindparam("details", type_=sa.JSON))
    for id, day, keywords, at in connection.execute(sa.text(DATED)).all():
        this = {"id": id, "day": day}
        old = set(connection.scalars(sa.text(f"SELECT value {OVERRULED}"), this))
        details = {"by": "person", "at": at and f"{str(at)[:19].replace(' ', 'T')}+00:00"}
        connection.execute(
            sa.text(f"UPDATE findings SET overruled = true WHERE id IN (SELECT id {OVERRULED})"), this
        )
        connection.execute(correction, {**this, "details": details, "data": b""})
        words = " ".join([day, *(word for word in (keywords or "").split() if word not in old)])
        connection.execute(
            sa.text("UPDATE documents SET keywords = :words WHERE id = :id"), {"id": id, "words": words}
        )
