"""Findings as numbers; the vocabulary and PostgreSQL's tokens, which opening the index then fills."""

import sqlalchemy as sa
from alembic import op

from sortroom.quantities import number

revision = "0003"
down_revision = "0002"

POSTGRESQL = [
    "ALTER TABLE documents DROP COLUMN words",
    "DROP FUNCTION plain_words",
    """CREATE TABLE search (document_id integer PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
        words tsvector NOT NULL, stream text NOT NULL)""",
    "CREATE INDEX search_words ON search USING gin (words)",
]


# The last three scans that a person filed for each sender can teach its letterhead.
LESSONS = """INSERT INTO chores (document_id, action, attempts, due_at)
    SELECT id, 'a lesson', 0, received_at FROM (
        SELECT id, received_at, row_number() OVER (PARTITION BY sender, department ORDER BY id DESC) AS age
        FROM documents WHERE status = 'filed' AND decided_by = 'person' AND sender IS NOT NULL
    ) AS confirmed WHERE age <= 3"""


def _add_numbers() -> None:
    op.add_column("findings", sa.Column("number", sa.Float))
    connection, last = op.get_bind(), 0
    batch = sa.text("SELECT id, value FROM findings WHERE id > :last ORDER BY id LIMIT 50000")
    while rows := connection.execute(batch, {"last": last}).all():
        last = rows[-1].id
        if found := [{"id": id, "number": n} for id, value in rows if (n := number(value)) is not None]:
            connection.execute(sa.text("UPDATE findings SET number = :number WHERE id = :id"), found)
    op.create_index("ix_findings_number", "findings", ["key", "number", "document_id", "overruled"])


def upgrade() -> None:
    bytewise = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    op.create_table(
        "vocabulary",
        sa.Column("key", bytewise, primary_key=True),
        sa.Column("word", bytewise, primary_key=True),
        sa.Column("start", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_files_role", "files", ["role"])
    op.execute(LESSONS)
    _add_numbers()
    for statement in POSTGRESQL if op.get_bind().dialect.name == "postgresql" else ():
        op.execute(statement)
